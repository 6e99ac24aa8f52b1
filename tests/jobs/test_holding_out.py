import pytest
from samples import holding, made_up_rows, texts, write, write_job

import unigraphy

ROWS = made_up_rows(200, 0)


def job_with(folder, share=0.2):
    models = {"model": "word2vec", "recipe": "plain", "dim": 8, "min_count": 1}
    return write_job(folder, sources=["rows"], benchmarks=[], hold_out=share, models=models)


def write_parallel(folder, count=200, key="GEN {}"):
    for variety, rows in {"a": ROWS, "b": made_up_rows(200, 1)}.items():
        lines = [f"{key.format(at)}\t{row}\tfrase {ROWS[at][::-1]}" for at, row in enumerate(rows[:count])]
        write(folder / f"rows/{variety}.tsv", ["key\ttext\ttranslation", *lines])


def test_held_out_rows_are_scored_and_never_trained_on(tmp_path):
    write_parallel(tmp_path)
    outcome = unigraphy.run(job_with(tmp_path), workers=1)
    ours = {one.benchmark: one for one in outcome.scores if not one.baseline}
    assert [*ours] == ["held-out translations", "held-out keys"]
    removed = outcome.corpus.table("removed")
    assert {(one.n, one.trained_on) for one in ours.values()} == {(len(removed) / 2, 0)}
    assert 50 < len(removed) < 110
    for column in ("key", "translation"):
        assert not {*removed[column].to_pylist()} & {*outcome.corpus.table()[column].to_pylist()}


def test_what_is_held_out_stays_so_as_the_corpus_grows(tmp_path):
    write_parallel(tmp_path, 120)
    before = {*texts(unigraphy.refresh(job_with(tmp_path), workers=1).outcome.corpus, "removed")}
    write_parallel(tmp_path)
    refreshed = unigraphy.refresh(job_with(tmp_path), workers=1)
    assert before < {*texts(refreshed.outcome.corpus, "removed")}
    assert len(refreshed.release.manifest.differences) == 2


def test_files_that_only_count_their_rows_share_no_keys(tmp_path):
    write_parallel(tmp_path, key="{}")
    assert {one.benchmark for one in unigraphy.run(job_with(tmp_path), workers=1).scores} == {
        "held-out translations"
    }


def test_a_withdrawn_file_leaves_no_held_out_copy(tmp_path):
    write_parallel(tmp_path)
    secrets = {*texts(unigraphy.run(job_with(tmp_path), workers=1).corpus, "removed")} & {*ROWS}
    (tmp_path / "rows/a.tsv").unlink()
    unigraphy.run(job_with(tmp_path), workers=1)
    assert secrets and not holding(tmp_path / "output", *secrets)


def test_a_corpus_with_nothing_to_hold_out_is_told_so(tmp_path):
    write(tmp_path / "rows/a.txt", ROWS)
    with pytest.raises(unigraphy.UserError, match="give the sources a `translation`"):
        unigraphy.run(job_with(tmp_path), workers=1)

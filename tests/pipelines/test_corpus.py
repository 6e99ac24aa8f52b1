import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import contents, made_up_rows, stamps, texts, write

from unigraphy import UserError, build_corpus
from unigraphy.formats import text as text_reader
from unigraphy.pipelines.corpus import partitioning, shards
from unigraphy.schemas.tables import KEPT, REMOVED


def build(folder, *files, **options):
    paths = [write(folder / f"{number}.txt", rows) for number, rows in enumerate(files)]
    return build_corpus(paths, folder / "out", **{"workers": 1} | options)


def test_short_texts_are_matched_exactly(tmp_path):
    assert texts(build(tmp_path, ["atl", "tletl", "atl"])) == ["atl", "tletl"]


def test_the_earlier_source_wins_across_spellings_and_spacing(tmp_path):
    corpus = build(tmp_path, ["In cihuatl, quihtoa."], ["insiwatl kijtoa", "in siuatl quijtoa"])
    (kept,) = corpus.table().to_pylist()
    assert (kept["id"], kept["source"], kept["normalized"]) == ("0.txt:1", "0.txt", "In siwatl, kihtoa.")
    removed = corpus.table("removed", ["reason", "kept_id", "similarity"]).to_pylist()
    assert removed == [{"reason": "duplicate", "kept_id": "0.txt:1", "similarity": 1}] * 2


def test_numbers_tell_rows_apart_and_an_empty_key_matches_nothing(tmp_path):
    rows = ["xihuitl 1519", "xihuitl 1520", "1 23", "12 3", "***", "¿?", "***"]
    assert texts(build(tmp_path, rows)) == rows


def test_duplicates_can_be_kept(tmp_path):
    assert texts(build(tmp_path, ["atl", "atl"], duplicates="none")) == ["atl", "atl"]


def test_the_schema_holds_with_no_duplicates_an_empty_file_and_null_columns(tmp_path):
    files = [write(tmp_path / "a.txt", []), write(tmp_path / "b.csv", ["text,variety", "atl,"])]
    build_corpus(files, tmp_path / "out")
    assert pq.read_table(tmp_path / "out/kept").schema == KEPT
    assert pq.read_table(tmp_path / "out/removed").schema == REMOVED


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from(["atl", "Atl.", "tletl", "metl"]), min_size=1), min_size=1, max_size=3)
)
def test_every_row_is_kept_or_points_to_an_earlier_one_that_is(tmp_path_factory, files):
    rows = contents(build(tmp_path_factory.mktemp("corpus"), *files))
    assert sorted(row["text"] for fate in rows.values() for row in fate) == sorted(sum(files, []))  # noqa: RUF017
    kept = {row["id"]: row for row in rows["kept"]}
    assert len({row["fingerprint"] for row in kept.values()}) == len(kept)
    for row in rows["removed"]:
        first = kept[row["kept_id"]]
        assert first["fingerprint"] == row["fingerprint"]
        assert (first["file"], first["line"]) < (row["file"], row["line"])


def test_shards_and_partitions_change_no_row(tmp_path, monkeypatch):
    files = [made_up_rows(60, seed % 3) + made_up_rows(40, 10 + seed) for seed in range(5)]
    whole = build(tmp_path / "whole", *files)
    monkeypatch.setattr(shards, "SHARD_BYTES", 9000)
    monkeypatch.setattr(partitioning, "PARTITION_ROWS", 70)
    cut = build(tmp_path / "cut", *files)
    assert len(cut.parts()) > 3
    assert contents(cut) == contents(whole)


def test_a_second_run_writes_nothing(tmp_path):
    build(tmp_path, ["atl"], ["tletl"])
    before = stamps(tmp_path / "out")
    build(tmp_path, ["atl"], ["tletl"])
    assert stamps(tmp_path / "out") == before


@pytest.mark.parametrize(
    "changed", [[["atl"], ["tletl", "metl"], ["metl"]], [["tetl"], ["tletl", "metl"]], [["tletl", "metl"]]]
)
def test_after_a_change_only_new_text_is_read(tmp_path, monkeypatch, changed):
    first = [["atl", "metl"], ["tletl", "metl"]]
    build(tmp_path / "again", *first)
    fresh, opened, read = build(tmp_path / "fresh", *changed), [], text_reader.read
    monkeypatch.setattr(text_reader, "read", lambda file, options: opened.append(file) or read(file, options))
    again = build(tmp_path / "again", *changed)
    assert contents(again) == contents(fresh)
    assert len(opened) == sum(rows not in first for rows in changed)
    assert pq.read_table(tmp_path / "again/out/kept") == again.table()


def test_a_changed_rule_leaves_nothing_stale(tmp_path):
    write(
        tmp_path / "mine/profile.yaml", ["name: mine", "targets: {unigraphy: {rules: a}, fold: {rules: a}}"]
    )
    for rule, expected in [("c > k", ["kalli", "kalle"]), ("c e > k i", ["kalli"])]:
        write(tmp_path / "mine/rules/a.txt", [rule])
        build(tmp_path, ["calli", "calle"], profile=tmp_path / "mine")
        assert pq.read_table(tmp_path / "out/kept")["normalized"].to_pylist() == expected


def test_the_users_own_files_in_the_output_are_untouched(tmp_path):
    own = [write(tmp_path / "out" / name, ["mine"]) for name in ("notes.txt", "kept/mine.txt")]
    build(tmp_path, ["atl"])
    build(tmp_path, ["tletl"])
    assert [file.read_text() for file in own] == ["mine\n"] * 2
    manifest = write(tmp_path / "other/out/manifest.json", ["{}"])
    with pytest.raises(UserError, match="would be overwritten"):
        build(tmp_path / "other", ["atl"])
    assert manifest.read_text() == "{}\n"


def test_bad_input_loses_nothing_already_written(tmp_path):
    corpus = build(tmp_path, ["atl"])
    with pytest.raises(UserError, match="unknown column 'text'"):
        build_corpus(write(tmp_path / "a.csv", ["a,b", "1,2"]), tmp_path / "out")
    assert texts(type(corpus).open(tmp_path / "out")) == ["atl"]

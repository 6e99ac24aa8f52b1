import pytest
from samples import write

from unigraphy.jobs.plan import read_job


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["sorces: a.txt"], "line 1, sorces: unknown key 'sorces'. Did you mean 'sources'?"),
        (["sources:", "  - path: a.txt", "    varety: x"], "line 3, sources[0].varety: unknown key 'varety'"),
        (["sources: a.txt", "models:", "  - model: fastext"], "line 3, models[0].model: unknown value"),
        (["sources: a.txt", "models: {dim: [10, -1]}"], "line 2, models.dim: should be greater"),
        (["sources: a.txt", "sources: b.txt"], "line 2: 'sources' is given twice"),
        (["sources: [a.txt"], "not valid YAML"),
        (["sources: {path: a.txt, spelling: akc}"], "Did you mean 'ack'?"),
        (["sources: a.txt", "profile: nawatl"], "Did you mean 'nahuatl'?"),
        (["sources: a.txt", "benchmarks: none.tsv"], "none.tsv does not exist"),
        (["sources: missing.txt"], "missing.txt does not exist"),
        (
            [
                "a: &a [1]",
                *(f"{b}: &{b} [{f'*{a},' * 9}]" for a, b in zip("abcdefgh", "bcdefghi", strict=True)),
            ],
            "more than",
        ),
    ],
)
def test_a_fault_is_told_in_one_line_before_any_work(cli, tmp_path, lines, message):
    write(tmp_path / "a.txt", ["atl"])
    result = cli("run", write(tmp_path / "job.yaml", lines))
    assert result.status == 2
    assert message in result.err and result.err.count("\n") == 1
    assert not (tmp_path / "output").exists()


def test_lists_are_the_axes_of_a_grid(tmp_path):
    lines = ["sources: a.txt", "models: {model: [word2vec, glove], arch: [skipgram, cbow], dim: [50, 100]}"]
    job, _ = read_job(write(tmp_path / "job.yaml", lines))
    assert len(job.grid()) == 6
    assert job.grid()["glove-50-fold-best"].epochs == 20


def test_a_file_as_people_type_it(tmp_path):
    lines = ["Sources:", "  - Path: náhuatl.txt", "    variety: no", "Models: {Model: GloVe, min-count: 2}"]
    job, _ = read_job(write(tmp_path / "job.yaml", lines, "cp1252", "\r\n"))
    assert (job.sources[0].path, job.sources[0].variety) == ("náhuatl.txt", "no")
    assert list(job.grid()) == ["glove-300-fold-best-min_count=2"]

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from samples import ranking_lines, stamps, texts, topical_rows, write, write_job

import unigraphy
from unigraphy.jobs.plan import read_job

PAPER = Path(__file__).parents[2] / "examples/paper.yaml"


def test_a_job_ends_with_its_scores_and_a_second_run_does_nothing(cli, tmp_path):
    first = cli("run", write_job(tmp_path))
    assert first.status == 0 and "word2vec-skipgram-16" in first.out and "chance" in first.out
    before = stamps(tmp_path / "output")
    second = cli("run", "job.yaml")
    assert second.out == first.out and second.err.count("up to date") == 4
    assert stamps(tmp_path / "output") == before


def test_one_stage_at_a_time(cli, tmp_path):
    job = write_job(tmp_path)
    for command, made, not_yet in [("corpus", "corpus", "models"), ("train", "models", "scores.json")]:
        assert cli(command, job).status == 0
        assert (tmp_path / "output" / made).exists() and not (tmp_path / "output" / not_yet).exists()
    assert json.loads(cli("eval", job, "--json").out) == json.loads(
        Path("output/scores.json").read_text("utf-8")
    )


def test_stages_without_a_job_file(cli, tmp_path):
    write_job(tmp_path)
    assert "600 rows read" in cli("corpus", "texts", "--out", "c", "--exclude", "ranking.tsv").out
    assert cli("train", "c", "--out", "m", "--model", "lsa", "--dim", "4").status == 0
    score = json.loads(cli("eval", "m", "--benchmark", "ranking.tsv", "--json").out)[0]
    assert (
        score.items()
        >= {"model": "m", "benchmark": "ranking.tsv", "metric": "tau", "score": 1, "n": 4}.items()
    )
    assert len(cli("similar", "m", "siwatl", "--count", "3").out.splitlines()) == 3


def test_benchmark_sentences_are_kept_out(tmp_path):
    job = write_job(tmp_path)
    write(tmp_path / "texts/c.txt", ["Siwatl, okichtli, konetl."])
    outcome = unigraphy.run(job)
    assert "Siwatl, okichtli, konetl." in texts(outcome.corpus, "removed")
    assert not any(score.trained_on for score in outcome.scores)


def test_one_model_fails_and_the_grid_goes_on(cli, tmp_path):
    result = cli("run", write_job(tmp_path, models={"model": "word2vec", "dim": 8, "rate": [0.025, 1e6]}))
    assert result.status == 2 and "diverged" in result.err
    assert "word2vec-skipgram-8-fold-best " in result.out
    assert "diverged" in (tmp_path / "output/report.html").read_text("utf-8")


def test_init_writes_a_job_that_runs_and_overwrites_nothing(cli, tmp_path):
    write(tmp_path / "texts/a.txt", topical_rows(100, random.Random(0)))
    assert [cli("init").status, cli("run", "job.yaml").status, cli("init").status] == [0, 0, 2]


def test_the_papers_grid_shrunk(tmp_path):
    assert len(read_job(PAPER)[0].grid()) >= 55
    job = yaml.safe_load(PAPER.read_text("utf-8"))
    for entry in job["models"]:
        entry |= {"dim": 4} | ({"epochs": 1} if "epochs" in entry else {})
    write(tmp_path / job["sources"][0]["path"] / "a.txt", topical_rows(100, random.Random(0)))
    for benchmark in job["benchmarks"]:
        write(tmp_path / benchmark["path"], ranking_lines())
    outcome = unigraphy.run(write(tmp_path / "job.yaml", [yaml.safe_dump(job)]), workers=1)
    assert not outcome.failures
    assert {name.split("-")[0] for name in outcome.models} == {"word2vec", "fasttext", "glove", "lsa"}
    assert len(outcome.scores) == 2 * (len(outcome.models) + 2)


def test_the_demo(tmp_path):
    subprocess.run([sys.executable, "-m", "unigraphy", "demo", "--out", tmp_path], check=True)
    scores = json.loads((tmp_path / "scores.json").read_text("utf-8"))
    assert max(scores, key=lambda one: one["score"])["low"] > scores[-1]["high"]
    assert not any(one["trained_on"] for one in scores)
    assert "no speaker rated" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda job: unigraphy.run(job, until="trian"), "Did you mean 'train'"),
        (lambda job: unigraphy.run(job, until="corpus").corpus.table("remved"), "Did you mean 'removed'"),
        (lambda job: unigraphy.normalize("atl", "inali", profile="none"), "unknown target 'inali'"),
        (lambda job: unigraphy.schedule(job, "0 3 * * *", engine="rai"), "Did you mean 'ray'"),
        (lambda job: unigraphy.publish(job, "me/m", columns="speaker"), "`columns` for a corpus"),
        (lambda job: unigraphy.export(job, "text", job.with_name("t"), benchmarks="b"), "has no score"),
    ],
)
def test_every_choice_is_checked(tmp_path, call, message):
    with pytest.raises(unigraphy.UserError, match=message):
        call(write_job(tmp_path))


def test_lsa_on_a_tasks_own_words(tmp_path):
    models = {"model": "lsa", "recipe": "plain", "dim": 4, "task": "ranking.tsv"}
    outcome = unigraphy.run(write_job(tmp_path, models=models), workers=1)
    ((name, folder),) = outcome.models.items()
    model = unigraphy.load(folder)
    assert model.name == name and outcome.scores[0].score == 1
    assert model.encode("siwatl").any() and not model.encode("colli").any()
    with pytest.raises(unigraphy.UserError, match=r"Did you mean 'ranking\.tsv'"):
        unigraphy.run(write_job(tmp_path, models=models | {"task": "ranking"}))


def test_a_tiny_job_starts_no_workers(tmp_path):
    job = write_job(tmp_path, models={"model": "word2vec", "dim": [8, 16]})
    script = "import sys, unigraphy; unigraphy.run(sys.argv[1], workers=2); print('loky' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, job], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False"]

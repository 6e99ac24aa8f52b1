import os
import random
import threading
import time
from functools import partial

import pytest
from samples import contents, overlapping_files, start, write, write_job

import unigraphy
from unigraphy import UserError, build_corpus
from unigraphy.pipelines.corpus import shards
from unigraphy.pipelines.engines import Task, local, open_engine


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return overlapping_files(tmp_path_factory.mktemp("texts"))


@pytest.fixture(scope="module")
def expected(files, tmp_path_factory):
    return contents(build_corpus(files, tmp_path_factory.mktemp("expected"), workers=1))


@pytest.fixture
def many_shards(monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 5000)
    monkeypatch.setattr(local, "WORTH_A_POOL", 0)


def test_a_ray_of_our_own_gives_the_same_corpus(files, expected, tmp_path):
    unset = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    process = start("corpus", *files, "--out", tmp_path, "--engine", "ray", "--workers", 1, env=unset)
    assert process.wait(300) == 0, process.stderr.read()
    assert contents(build_corpus(files, tmp_path)) == expected


@pytest.mark.parametrize(
    ("engine", "workers"), [("local", 2), ("beam", 1), ("beam", 3), ("ray", 1), ("ray", None)]
)
def test_every_engine_gives_the_same_corpus(files, expected, tmp_path, cluster, many_shards, engine, workers):
    corpus = build_corpus(files, tmp_path, engine=engine, workers=workers)
    assert len(corpus.parts()) > 2
    assert contents(corpus) == expected


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_tasks_changes_nothing(files, expected, tmp_path, many_shards, monkeypatch, seed):
    def shuffled(self, name, tasks):
        return [task.work() for task in random.Random(seed).sample(tasks, len(tasks))]

    monkeypatch.setattr(local.LocalEngine, "map", shuffled)
    assert contents(build_corpus(files, tmp_path)) == expected


@pytest.mark.parametrize("engine", ["local", "ray", "beam"])
def test_a_fault_in_a_task_is_one_message(cli, files, tmp_path, cluster, many_shards, engine):
    result = cli(
        "corpus", *files, write(tmp_path / "b.csv", ["a,b", "1,2"] * 900), "--out", "o", "--engine", engine
    )
    assert result.status == 2
    assert (
        result.err.startswith(f"error: {tmp_path}/b.csv: unknown column 'text'")
        and result.err.count("\n") == 1
    )


def test_beam_takes_its_own_options(cli, files):
    corpus = partial(cli, "corpus", *files, "--out", "out")
    assert "unknown option --runer" in corpus("--engine", "beam", "--runer=FnApiRunner").err
    assert "need --engine beam" in corpus("--runner=FnApiRunner").err
    assert "Beam refuses" in corpus("--engine", "beam", "--runner=Nothing").err
    assert corpus("--engine", "beam", "--runner", "FnApiRunner", "--job_name=mine").status == 0


def test_normalization_in_a_users_pipeline():
    import apache_beam as beam
    from apache_beam.testing.util import assert_that, equal_to

    from unigraphy.pipelines.engines.beam import IN_MEMORY
    from unigraphy.pipelines.transforms import Normalize

    with beam.Pipeline(IN_MEMORY, argv=[]) as pipeline:
        texts = pipeline | beam.Create(["Cihuatl", "hasta moztla"])
        assert_that(texts | Normalize("sep"), equal_to(["Siuatl", "hasta mostla"]))
        rows = pipeline | "rows" >> beam.Create([{"t": "huel"}]) | "column" >> Normalize(column="t")
        assert_that(rows, equal_to([{"t": "huel", "normalized": "wel"}]), label="with a column")


@pytest.mark.parametrize("needs", [{"cpus": 2}, {"gpus": 1}, {"memory": 1 << 40}])
def test_a_task_that_no_node_can_meet_is_refused(cluster, needs):
    with open_engine("ray") as engine, pytest.raises(UserError, match="neither has nor can add"):
        engine.map("train", [Task(os.getpid, **needs)])


def test_workers_that_cannot_see_the_output(files, cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match="cannot see the output folder"):
        build_corpus(files, "/proc/self/cwd/out", engine="ray")  # another folder for each process
    assert not (tmp_path / "out/.unigraphy/shards").exists()


def test_a_node_is_killed_in_the_middle_of_a_job(cluster, tmp_path, many_shards):
    import ray

    models = {"model": "word2vec", "dim": 16, "seed": [1, 2, 3], "epochs": 20, "subsample": 0, "threads": 1}
    job = write_job(tmp_path, models=models)

    def kill():
        while not (tmp_path / "output/.unigraphy/tokens").exists() or ray.available_resources().get("CPU"):
            time.sleep(0.02)
        cluster.remove_node(next(iter(cluster.worker_nodes)), allow_graceful=False)

    killer = threading.Thread(target=kill, daemon=True)
    killer.start()
    disturbed = unigraphy.run(job, engine="ray")
    killer.join(10)
    assert len(cluster.worker_nodes) == 1
    cluster.add_worker()
    calm = unigraphy.run(job, out=tmp_path / "calm", workers=1)
    assert contents(disturbed.corpus) == contents(calm.corpus)
    assert disturbed.scores == calm.scores

"""Kills, a full disk, a failing store and two runs at once."""

import itertools
import json
import os
import random
import resource
import shutil
import signal
import threading
import time

import pytest
from samples import contents, start, topical_rows, write, write_job

import unigraphy
from unigraphy import Releases, UserError, refresh
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.storage import Location, locks
from unigraphy.storage.output import claim


@pytest.fixture
def changed(tmp_path):
    """A job with one release and a new file, and the corpus that an undisturbed run makes of it."""
    job = write_job(tmp_path)
    refresh(job)
    write(tmp_path / "texts/c.txt", topical_rows(300, random.Random(3)))
    return job, contents(unigraphy.run(job, out=tmp_path / "calm", until="corpus").corpus)


def assert_latest_opens(out):
    assert unigraphy.load(f"{out}/latest").most_similar("cihuatl")
    assert len(Corpus.open(f"{out}/latest").table()) > 500


def assert_a_rerun_finishes(job, expected, out):
    assert_latest_opens(out)
    assert refresh(job, out=out, workers=1).latest == 2
    assert contents(Corpus.open(f"{out}/latest")) == expected
    corpus = Corpus.open(f"{out}/corpus")
    assert corpus.folder.files().keys() == {*corpus.manifest.files, "manifest.json", ".huggingface.yaml"}


def refresh_in_a_fork(job, seconds):
    """Whether it was killed. A fork spares the imports, so that every moment is one of work."""
    if not (child := os.fork()):
        threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGKILL)).start()
        try:
            refresh(job, workers=1)
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] == signal.SIGKILL


def test_sigkill_at_twenty_random_moments(changed, tmp_path):
    out, before = tmp_path / "output", shutil.copytree(tmp_path / "output", tmp_path / "before")
    began = time.perf_counter()
    assert not refresh_in_a_fork(changed[0], 60)
    whole, draw, kills = time.perf_counter() - began, random.Random(0), 0
    while kills < 20:
        shutil.rmtree(out)
        shutil.copytree(before, out)
        kills += refresh_in_a_fork(changed[0], draw.uniform(0.001, whole))
        assert_a_rerun_finishes(*changed, out)


@pytest.mark.parametrize("largest_file", [300, 40_000, 150_000])
def test_a_full_disk(changed, tmp_path, largest_file):
    process = start(
        "refresh",
        changed[0],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file,) * 2),
    )
    errors = process.communicate()[1]
    assert process.returncode == 1 and "File too large" in errors and "Traceback" not in errors
    assert_a_rerun_finishes(*changed, tmp_path / "output")


def test_s3_fails_for_a_while(store, tmp_path):
    job, out = write_job(tmp_path), f"{store.bucket()}/out"
    requests = itertools.count(1)
    store.fails = lambda request: next(requests) % 10 == 0 and 503  # these are tried again
    refresh(job, out=out, workers=1)
    write(tmp_path / "texts/c.txt", topical_rows(300, random.Random(3)))
    expected = contents(unigraphy.run(job, until="corpus").corpus)
    for writes in (4, 12, 12):  # each run gets further
        count = itertools.count()
        store.fails = lambda request, count=count, writes=writes: (
            request["REQUEST_METHOD"] == "PUT" and next(count) >= writes and 403
        )
        with pytest.raises(OSError):
            refresh(job, out=out, workers=1)
        store.fails = lambda request: False
        assert Releases(out).latest == 1
    assert_a_rerun_finishes(job, expected, out)


@pytest.mark.parametrize("on_s3", [False, True])
def test_a_second_run_on_one_output_is_refused(store, tmp_path, on_s3):
    job, out = write_job(tmp_path), store.bucket() + "/out" if on_s3 else tmp_path / "out"
    with claim(Location.parse(out), "job"):
        process = start("corpus", job, "--out", out)
        assert process.wait() == 2 and "another run is writing" in process.stderr.read()
    assert unigraphy.run(job, out=out, until="corpus").corpus.manifest.total("kept")


def test_the_lease_of_a_run_that_died_elsewhere_runs_out(store, monkeypatch):
    lock = Location.parse(store.bucket()) / "lock"
    (lock / "other").write_bytes(json.dumps(["another machine", 1]).encode())
    with pytest.raises(UserError, match="another run"), locks.hold(lock, "out"):
        pass
    monkeypatch.setattr(locks, "LEASE_SECONDS", 0.9)
    time.sleep(1)
    with locks.hold(lock, "out"):
        assert "other" not in lock.files()
    assert not lock.files()

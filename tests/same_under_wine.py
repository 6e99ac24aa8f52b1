"""The main commands give on Windows what they give here. `make test-windows` runs this."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from samples import contents, write

import unigraphy

PYTHONS = {"linux": sys.executable, "windows": Path(__file__).parents[1] / "scripts/wine.sh"}
JOB = ["sources: Mis textos", "models: {dim: 20, epochs: 1, threads: 1}"]


def session(python, home):
    """What each command prints, without this folder's path and the time of day."""

    def run(*arguments):
        command = [python, "-m", "unigraphy", *arguments]
        done = subprocess.run(command, cwd=home, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return re.sub(rf"(Z:)?{re.escape(str(home))}|\d{{4}}-\d\d-\d\d \d\d:\d\d", "", done.stdout)

    write(home / "job.yaml", JOB)
    run("demo")
    rows = unigraphy.Corpus.open(home / "demo").table()["text"].to_pylist()
    write(home / "Mis textos/La niña.txt", rows[:2000] + rows[:50], end="\r\n")
    printed = [
        run("corpus", "Mis textos", "--out", "corpus"),
        run("search", "corpus", "cihua*"),
        run("train", "corpus", "--out", "model", "--dim", "20", "--threads", "1"),
        run("refresh", "job.yaml"),
    ]
    write(home / "Mis textos/Más.txt", rows[2000:2500], end="\r\n")
    return [*printed, run("refresh", "job.yaml"), run("releases", "job.yaml", "--prune", "1")]


def test_the_same_results(tmp_path):
    here, there = (tmp_path / f"{system} ñ" for system in PYTHONS)
    assert session(PYTHONS["linux"], here) == session(PYTHONS["windows"], there)
    for corpus in ("demo", "corpus", "output/latest"):
        assert contents(unigraphy.Corpus.open(here / corpus)) == contents(
            unigraphy.Corpus.open(there / corpus)
        )
    for model in ("model", "output/latest"):
        first, second = (unigraphy.load(home / model) for home in (here, there))
        cosines = [one.encode(first.words[:300]) @ one.encode(first.words[:300]).T for one in (first, second)]
        np.testing.assert_allclose(*cosines, atol=0.01)
    scores = [json.loads((home / "demo/scores.json").read_bytes()) for home in (here, there)]
    assert [one["score"] for one in scores[0]] == pytest.approx([one["score"] for one in scores[1]], abs=0.02)

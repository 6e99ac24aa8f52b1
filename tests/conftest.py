import logging
import random
import sys

import pytest
from chat import chat  # noqa: F401
from hypothesis import HealthCheck, settings
from samples import Result, topical_rows, write
from services import cluster, store, t5_small  # noqa: F401

import unigraphy
from unigraphy.cli import main
from unigraphy.progress import log

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

STARTS_RAY = {"test_autoscaling", "test_cluster", "test_engines", "test_learned_steps"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Run in parallel, a file's tests stay together, and no two files start Ray at once."""
    for item in items if config.pluginmanager.hasplugin("xdist") else []:
        item.add_marker(pytest.mark.xdist_group("ray" if item.path.stem in STARTS_RAY else item.path.stem))


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command in this process, from the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["unigraphy", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(stop.value.code, *capsys.readouterr())

    yield run
    log.handlers, log.propagate = [], True
    log.setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    text = write(folder / "topics.txt", topical_rows(1500, random.Random(0)))
    return unigraphy.build_corpus(text, folder / "out", workers=1)


@pytest.fixture(scope="session")
def model_folder(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    unigraphy.train(corpus, folder, dim=24, subsample=0, threads=1)
    return folder


@pytest.fixture(scope="session")
def model(model_folder):
    return unigraphy.load(model_folder)

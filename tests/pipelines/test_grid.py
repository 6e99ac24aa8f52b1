from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import write_job

import unigraphy
from unigraphy.embeddings import cache, cooccurrence, vocabulary
from unigraphy.embeddings.trainers import glove, lsa, predictive
from unigraphy.pipelines import training


def test_a_grid_does_its_shared_work_once(tmp_path, monkeypatch):
    calls = Counter()
    for module, name in [
        (training, "write_tokens"),
        (vocabulary, "_choose_words"),
        (glove, "count_cooccurrences"),
        (lsa, "_decompose"),
    ]:
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *given, name=name, real=real: calls.update([name]) or real(*given)
        )
    job = write_job(
        tmp_path, models={"model": ["glove", "lsa", "word2vec"], "dim": [4, 8, 40], "recipe": "plain"}
    )
    outcome = unigraphy.run(job, workers=1, until="train")
    assert list(calls.values()) == [1, 1, 1, 1]
    assert list(outcome.failures) == ["lsa-40-unigraphy-plain"]
    alone = unigraphy.train(
        outcome.corpus, tmp_path / "alone", model="glove", dim=8, recipe="plain", threads=1
    )
    assert np.array_equal(alone.vectors, unigraphy.load(outcome.models["glove-8-unigraphy-plain"]).vectors)


@pytest.mark.parametrize(("name", "trainer"), [("fasttext", predictive), ("glove", glove)])
def test_a_killed_training_goes_on_from_its_last_epoch(corpus, tmp_path, monkeypatch, name, trainer):
    settings = {"model": name, "dim": 8, "epochs": 5, "threads": 1, "recipe": "plain"}
    calm, epochs, run = unigraphy.train(corpus, tmp_path / "calm", **settings), [], trainer.OnCpu.run

    def run_until_killed(self, epoch, advance):
        run(self, epoch, advance)
        epochs.append(epoch)
        if len(epochs) == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(cache.Checkpoint, "is_due", lambda self: True)
    monkeypatch.setattr(trainer.OnCpu, "run", run_until_killed)
    with pytest.raises(KeyboardInterrupt):
        unigraphy.train(corpus, tmp_path / "killed", **settings)
    assert np.array_equal(unigraphy.train(corpus, tmp_path / "killed", **settings).vectors, calm.vectors)
    assert epochs == [0, 1, 2, 3, 3, 4]


@given(st.lists(st.integers(-1, 3), max_size=30), st.integers(1, 3), st.integers(1, 60))
def test_cooccurrences_counted_in_stretches_are_those_of_the_whole(words, window, at_once):
    ids, expected = np.array([-1, *words, -1], np.int32), np.zeros((4, 4))
    for at in range(len(ids)):
        for distance in range(1, min(window, at) + 1):
            if -1 not in ids[at - distance : at + 1]:
                expected[ids[at], ids[at - distance]] += 1 / distance
    corpus = SimpleNamespace(
        words="abcd", tokens=SimpleNamespace(ids=ids), stream=lambda start, stop: ids[start:stop]
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cooccurrence, "PAIRS_AT_ONCE", at_once)
        found = cooccurrence.count_cooccurrences(corpus, window)
    counted = np.zeros((4, 4))
    counted[found["words"], found["contexts"]] = found["counts"]
    assert np.allclose(counted, expected + expected.T)

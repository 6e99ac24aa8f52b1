import logging
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import made_up_rows, separation, write, write_job

import unigraphy
from unigraphy.embeddings.recipe.alignment import in_steps

WORDS = [made_up_rows(1, seed, words=60)[0].split() for seed in range(3)]
"""Three languages with no word in common. Words at one place mean the same."""


def say(meanings, language):
    return " ".join(WORDS[language][meaning] for meaning in meanings)


def verses(seed):
    draw = random.Random(seed)
    return [draw.sample(range(60), 6) for _ in range(600)]


def translates(model):
    """The share of the first language's words whose nearest in the second is the right one."""
    return np.mean((model.encode(WORDS[0]) @ model.encode(WORDS[1]).T).argmax(axis=1) == np.arange(60))


def trained(folder, sources, **settings):
    job = write_job(folder, sources=sources, models={"dim": 64, "threads": 1} | settings)
    return unigraphy.load(*unigraphy.run(job, until="train").models.values())


def keyed(folder, name, rows):
    return write(folder / name, ["key,text", *(f"{key},{row}" for key, row in enumerate(rows))]).name


@pytest.mark.parametrize("model", ["fasttext", "glove"])
def test_declared_keys_align_two_varieties(tmp_path, model):
    files = [keyed(tmp_path, f"{n}.csv", [say(verse, n) for verse in verses(0)]) for n in (0, 1)]
    assert (
        translates(trained(tmp_path, [{"path": file, "keys": "verses"} for file in files], model=model)) > 0.9
    )
    assert translates(trained(tmp_path, files, model=model)) < 0.2


def test_translations_align_two_varieties(tmp_path):
    rows = [f"{say(verse, n)},{say(verse, 2)}" for n in (0, 1) for verse in verses(n)]
    model = trained(tmp_path, write(tmp_path / "a.csv", ["text,translation", *rows]).name)
    assert translates(model) > 0.9
    assert not set(WORDS[2]) & set(model.words)


def test_bare_files_share_keys_only_if_their_rows_are_alike(tmp_path, caplog):
    caplog.set_level(logging.INFO, "unigraphy")
    texts = [
        [say(v, 0) for v in verses(0)],
        [f"{say(v[:3], 0)} {say(v[3:], 1)}" for v in verses(0)],
        [say(v, 0) for v in verses(1)],
    ]
    trained(tmp_path, [keyed(tmp_path, f"{n}.csv", rows) for n, rows in enumerate(texts)])
    assert "keys (1,200 rows)" in caplog.text


def test_removed_duplicates_still_link_rows(tmp_path):
    first = write(tmp_path / "first.txt", [say(verse, 0) for verse in verses(0)]).name
    files = [keyed(tmp_path, f"{n}.csv", [say(verse, n) for verse in verses(0)]) for n in (0, 1)]
    assert translates(trained(tmp_path, [first, *({"path": file, "keys": "verses"} for file in files)])) > 0.9


def test_a_wide_window_does_not_diverge(corpus, tmp_path):
    text = write(
        tmp_path / "a.txt", [" ".join([row] * 6) for row in corpus.table()["text"].to_pylist()[:300]]
    )
    assert (
        separation(unigraphy.train(text, tmp_path / "out", window=40, dim=20, subsample=0, recipe="plain"))
        > 0.95
    )


@given(st.integers(0, 7000), st.integers(1, 64))
def test_every_batch_is_in_one_step_and_steps_grow_within_their_limits(batches, threads):
    steps = [step.tolist() for step in in_steps(np.arange(batches), threads)]
    assert [turn for step in steps for turn in step] == [*range(batches)]
    sizes = [*map(len, steps)]
    assert set(sizes[:100]) <= {1} and sizes[:-1] == sorted(sizes[:-1])
    assert all(size == 1 or (size <= 16 and size * threads <= 32) for size in sizes)
    assert batches < 2000 or threads > 2 or max(sizes) == 16

import random
import tracemalloc

import numpy as np
import pytest
from samples import made_up_rows, separation, topical_rows, write

from unigraphy import UserError, build_corpus, train
from unigraphy.schemas.settings import Settings

MODELS = [
    {"model": "word2vec", "arch": "skipgram", "subsample": 0},
    {"model": "word2vec", "arch": "cbow", "subsample": 0},
    {"model": "fasttext", "arch": "skipgram", "subsample": 0},
    {"model": "fasttext", "arch": "cbow", "subsample": 0},
    {"model": "glove"},
    {"model": "lsa", "dim": 4},
]
every_model = pytest.mark.parametrize("settings", MODELS, ids=lambda s: s["model"] + s.get("arch", ""))


def skip_without_its_library(settings):
    if library := Settings(**settings).reference:
        pytest.importorskip(library)


@every_model
@pytest.mark.parametrize(("backend", "threads"), [("native", 1), ("native", 2), ("reference", 1)])
def test_words_of_one_topic_end_up_together(corpus, tmp_path, settings, backend, threads):
    settings = {"dim": 20, "recipe": "plain", "backend": backend, "threads": threads} | settings
    skip_without_its_library(settings)
    assert separation(train(corpus, tmp_path, **settings)) > 0.95


@every_model
def test_a_seed_repeats_bit_for_bit(corpus, tmp_path, settings):
    first, again, other = (
        train(corpus, tmp_path / str(run), **{"dim": 20} | settings, threads=1, seed=seed).vectors
        for run, seed in enumerate([1, 1, 2])
    )
    assert first.tobytes() == again.tobytes() != other.tobytes()


@pytest.mark.parametrize("settings", [MODELS[0], MODELS[3], MODELS[4], MODELS[0] | {"backend": "reference"}])
def test_the_end_of_a_long_row_is_trained(tmp_path, settings):
    skip_without_its_library(settings)
    start = " ".join(made_up_rows(1, 0, words=50) * 1000)
    text = write(tmp_path / "a.txt", [" ".join([start, *topical_rows(1500, random.Random(0))])])
    assert separation(train(text, tmp_path / "out", dim=20, recipe="plain", threads=1, **settings)) > 0.9


def test_a_minimum_count_above_every_count(tmp_path):
    with pytest.raises(UserError, match=r"min_count is 9, but the highest count of any word is 2\b"):
        train(write(tmp_path / "a.txt", ["atl atl tletl"]), tmp_path / "out", min_count=9)


@pytest.mark.parametrize("name", ["word2vec", "fasttext", "glove"])
def test_a_rate_that_diverges_saves_nothing(corpus, tmp_path, name):
    with pytest.raises(UserError, match="diverged at rate 1e"):
        train(corpus, tmp_path, model=name, dim=20, rate=1e6)
    assert not list(tmp_path.glob("*.safetensors"))


def test_ten_lines_take_memory_to_match(tmp_path, model):
    corpus = build_corpus(write(tmp_path / "a.txt", made_up_rows(10, 0)), tmp_path / "corpus")
    train(corpus, tmp_path / "warm", min_count=1)
    tracemalloc.start()
    train(corpus, tmp_path / "out", min_count=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 << 20


def test_lsa_says_how_many_dimensions_it_can_have(corpus, tmp_path):
    with pytest.raises(UserError, match="the most possible is 32"):
        train(corpus, tmp_path, model="lsa", dim=300)


def test_a_setting_of_another_model_is_refused(corpus, tmp_path):
    with pytest.raises(UserError, match="glove has no setting 'negatives'"):
        train(corpus, tmp_path, model="glove", negatives=3)


def test_the_form_decides_which_spellings_are_one_word(tmp_path):
    text = write(tmp_path / "a.txt", ["Cihuatl siwatl siuat ihuan"])
    words = {
        form: train(text, tmp_path / form, form=form, min_count=1, dim=4, stop_words=["iwan"]).words
        for form in ("none", "unigraphy", "fold")
    }
    assert words["none"] == ["cihuatl", "ihuan", "siuat", "siwatl"]
    assert words["unigraphy"] == ["siwatl", "siwat"]
    assert len(words["fold"]) == 1


def test_best_is_centred_and_plain_is_not(corpus, tmp_path):
    best, plain = (train(corpus, tmp_path / name, dim=8, recipe=name).vectors for name in ("best", "plain"))
    share = [np.linalg.norm(rows.mean(0)) / np.linalg.norm(rows, axis=1).mean() for rows in (best, plain)]
    assert share[0] < 0.2 < share[1]


def test_rows_from_one_template_do_not_fill_the_vocabularys_top():
    years = [f"{year} itoca ce xihuitl ipan macuilpohualxihuitl {year // 100}" for year in range(1000, 3000)]
    texts = topical_rows(600, random.Random(0))
    dated = [f"{number} {row}" for number, row in enumerate(made_up_rows(200, 0))]
    model = train(years + texts + dated, model="word2vec", recipe="plain", dim=4, epochs=1, min_count=1)
    assert model.counts[model.words.index("xihuitl")] == 50
    assert all(row.split()[1] in model.words for row in dated)

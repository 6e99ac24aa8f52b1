from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import separation

from unigraphy import train
from unigraphy.embeddings import recipe
from unigraphy.embeddings.problems import PredictiveProblem
from unigraphy.embeddings.subwords import ngram_hashes
from unigraphy.embeddings.trainers import predictive
from unigraphy.embeddings.trainers.common import random_rows, zero_rows
from unigraphy.embeddings.trainers.whole_words import WholeWords
from unigraphy.schemas.settings import Settings

DIM = 20
WORDS = [f"{start}{end}tl" for start in ("ka", "mi", "to") for end in ("ki", "la", "ne")]
stretches = st.lists(st.integers(-1, len(WORDS) - 1), max_size=12).map(
    lambda words: np.array(words, np.int32)
)


def started(words=WORDS, uses=1):
    """The trainer, its rows, and which rows each word has: in what shares, and whether at all."""
    draw = np.random.default_rng(0)
    bags, _, merged = predictive._bags(len(words), *ngram_hashes(words, 3, 6), draw)
    rows, shares = random_rows(len(merged), DIM, 1, draw), np.zeros((len(words), len(merged)))
    shares[np.repeat(range(len(words)), np.diff(bags.starts)), bags.rows] = bags.shares
    vocabulary = SimpleNamespace(words=words, counts=np.full(len(words), uses))
    outputs, kept = zero_rows(len(words), DIM), np.ones(len(words) + 1)
    problem = PredictiveProblem(Settings(dim=DIM, threads=1), vocabulary, bags, rows, outputs, kept, None)
    return WholeWords(problem, pieces=1), rows, shares, shares > 0


@settings(max_examples=30)
@given(st.lists(stretches, min_size=1, max_size=4))
def test_a_word_starts_as_its_bag_and_each_row_gets_what_it_learned(pieces):
    whole, rows, shares, has = started()
    expected = rows.astype(float)
    for number, words in enumerate(pieces, 1):
        used = np.unique(words[words >= 0])
        with whole.learning(words) as (vectors, _):
            np.testing.assert_allclose(vectors[used], (shares @ expected)[used], atol=1e-4)
            vectors[used] += number
        expected += number * has[used].sum(0)[:, None]
    np.testing.assert_allclose(rows, expected, atol=1e-4)


def test_the_rows_alone_decide_the_vectors_so_a_checkpoint_needs_no_more():
    whole, rows, _, _ = started()
    every = np.arange(len(WORDS), dtype=np.int32)
    with whole.learning(every) as (vectors, _):
        vectors *= 1000.1
    resumed, restored, _, _ = started()
    restored[:] = rows
    with whole.learning(every) as (vectors, _), resumed.learning(every) as (again, _):
        assert vectors.tobytes() == again.tobytes()


def test_two_threads_in_one_word_pass_each_step_on_once():
    whole, rows, _, has = started()
    before, word = rows.copy(), np.array([4], np.int32)
    with whole.learning(word) as (first, _):
        first[4] += 1
        with whole.learning(word) as (second, _):
            second[4] += 2
        first[4] += 4
    np.testing.assert_allclose(rows - before, np.broadcast_to(7 * has[4, :, None], rows.shape), atol=1e-5)


def test_a_family_of_common_words_does_not_multiply_a_step_by_its_size():
    family = [f"tlahtoa{first}{second}" for first in "aeiokmnpst" for second in "aeiokmnpst"]
    whole, rows, shares, _ = started(family, uses=1000)
    before = rows.copy()
    with whole.learning(np.arange(len(family), dtype=np.int32)) as (vectors, _):
        vectors += 1
    assert 1 <= (shares @ (rows - before)).max() <= 6.01


@pytest.mark.parametrize(("arch", "threads"), [("skipgram", 1), ("cbow", 1), ("skipgram", 16)])
def test_topics_are_learned_before_any_alignment(corpus, monkeypatch, arch, threads):
    monkeypatch.setattr(recipe, "improve", lambda model, vocabulary: model)
    assert separation(train(corpus, dim=DIM, arch=arch, subsample=0, epochs=1, threads=threads)) > 0.95

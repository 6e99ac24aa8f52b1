"""LSA: the leading singular vectors of a TF-IDF matrix of the corpus's rows."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from unigraphy.embeddings.cache import Arrays, TrainingCache
from unigraphy.embeddings.tokens import END
from unigraphy.embeddings.trainers.common import Trained
from unigraphy.embeddings.vocabulary import Vocabulary
from unigraphy.errors import UserError
from unigraphy.schemas.settings import Settings


def train(vocabulary: Vocabulary, settings: Settings, cache: TrainingCache) -> Trained:
    if settings.task and not settings.vocabulary:
        raise UserError("`task` names a benchmark of a job file. Without a job, give the `vocabulary`.")
    found = prepare(vocabulary, settings, cache)
    rows, words = found["shape"]
    if settings.dim > min(rows, words):
        raise UserError(
            f"LSA cannot have {settings.dim} dimensions: with {rows} rows and {words} words, "
            f"the most possible is {min(rows, words)}."
        )
    return Trained(found["vectors"][:, : settings.dim])


def prepare(vocabulary: Vocabulary, settings: Settings, cache: TrainingCache) -> Arrays:
    return cache.shared("lsa", partial(_decompose, vocabulary, settings, cache.rank))


def _decompose(vocabulary: Vocabulary, settings: Settings, rank: int) -> Arrays:
    stream, terms = vocabulary.stream(), _terms(vocabulary, settings)
    is_end = stream == END
    starts = np.unique(np.flatnonzero(is_end) - np.arange(is_end.sum()))  # rows without a word drop out
    words = stream[~is_end]
    counts = csr_array(
        (np.ones(len(words), np.float32), words, starts), (len(starts) - 1, len(vocabulary.words))
    )
    counts.sum_duplicates()
    counts = counts[:, terms]
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    _, strengths, axes = randomized_svd(
        weighted, min(rank, *counts.shape), n_iter=4, random_state=settings.seed
    )
    vectors = np.zeros((len(vocabulary.words), len(strengths)), np.float32)
    vectors[terms] = axes.T * np.sqrt(strengths)
    return {"vectors": vectors, "shape": np.array(counts.shape)}


def _terms(vocabulary: Vocabulary, settings: Settings) -> list[int]:
    """The words that are the matrix's columns. Any other gets a vector of zeros."""
    wanted = {form for text in settings.vocabulary for form in vocabulary.normalizer.tokens(text)}
    terms = [at for at, word in enumerate(vocabulary.words) if word in wanted or not settings.vocabulary]
    if not terms:
        raise UserError(f"no word of the `vocabulary` is in the corpus {settings.min_count} times or more.")
    return terms

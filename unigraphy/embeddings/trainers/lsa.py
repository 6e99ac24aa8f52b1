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
    found = prepare(vocabulary, settings, cache)
    rows, words = found["shape"]
    if settings.dim > min(rows, words):
        raise UserError(
            f"LSA cannot have {settings.dim} dimensions: with {rows} rows and {words} words, "
            f"the most possible is {min(rows, words)}."
        )
    return Trained(found["vectors"][:, : settings.dim])


def prepare(vocabulary: Vocabulary, settings: Settings, cache: TrainingCache) -> Arrays:
    return cache.shared("lsa", partial(_decompose, vocabulary, cache.rank, settings.seed))


def _decompose(vocabulary: Vocabulary, rank: int, seed: int) -> Arrays:
    stream = vocabulary.stream()
    is_end = stream == END
    starts = np.unique(np.flatnonzero(is_end) - np.arange(is_end.sum()))  # rows without a word drop out
    words = stream[~is_end]
    counts = csr_array(
        (np.ones(len(words), np.float32), words, starts), (len(starts) - 1, len(vocabulary.words))
    )
    counts.sum_duplicates()
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    _, strengths, axes = randomized_svd(weighted, min(rank, *counts.shape), n_iter=4, random_state=seed)
    return {"vectors": (axes.T * np.sqrt(strengths)).astype(np.float32), "shape": np.array(counts.shape)}

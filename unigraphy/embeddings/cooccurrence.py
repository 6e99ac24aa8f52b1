"""How often words stand near each other, for GloVe."""

import numpy as np
from scipy.sparse import csr_array

from unigraphy.embeddings.cache import Arrays
from unigraphy.embeddings.kernels.glove import count_pairs
from unigraphy.embeddings.tokens import END
from unigraphy.embeddings.vocabulary import Vocabulary

PAIRS_AT_ONCE = 80_000_000  # so that the corpus need not fit in memory


def count_cooccurrences(vocabulary: Vocabulary, window: int) -> Arrays:
    """The entries of a symmetric matrix. A neighbour at distance d counts 1 / d."""
    words, stretch = len(vocabulary.words), max(window, PAIRS_AT_ONCE // (2 * window))
    total, before = csr_array((words, words), dtype=np.float32), np.full(window, END, np.int32)
    for start in range(0, len(vocabulary.tokens.ids), stretch):
        stream = np.append(before, vocabulary.stream(start, start + stretch))
        centres = stream[window:]  # each word looks back, as far as into the stretch before
        places = window + np.argsort(centres, kind="stable")[np.count_nonzero(centres == END) :]
        ends = np.cumsum(np.bincount(centres[centres != END], minlength=words))
        sizes, contexts, counts = count_pairs(stream, places, ends, window, np.zeros(words))
        total += csr_array((counts, contexts, np.append(0, np.cumsum(sizes))), (words, words))
        before = stream[-window:]
    entries = (total + total.T).tocoo()
    return {
        "words": entries.row.astype(np.int32),
        "contexts": entries.col.astype(np.int32),
        "counts": entries.data,
    }

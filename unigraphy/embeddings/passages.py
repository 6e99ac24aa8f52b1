"""Which runs of five words a model was trained on, so that `eval` can tell that it saw a sentence.

They are kept in a blocked Bloom filter. With a model's vocabulary, that is enough to piece its texts
together again, so the filter is never published or exported.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Self

import numpy as np

from unigraphy.arrays import hashes, numbered

if TYPE_CHECKING:  # the rest is imported on first use too, so that a model loads quickly
    from unigraphy.embeddings.tokens import Tokens

TOKENS_IN_A_BLOCK = 16  # of 512 bits: about three runs in 100,000 are then found though they were not there


@dataclass(frozen=True)
class Passages:
    blocks: np.ndarray
    excluded: np.ndarray
    """The keys of the benchmarks that were kept out of the corpus, as numbers."""

    def __post_init__(self) -> None:
        """Compiled code checks no index."""
        if self.blocks.dtype != np.uint64 or self.blocks.shape[1:] != (8,) or not len(self.blocks):
            raise ValueError("its passages are not blocks of 512 bits")

    @classmethod
    def of(cls, tokens: Tokens, excluded: Sequence[str]) -> Self:
        from unigraphy.embeddings.kernels.bloom import add_runs

        blocks = np.zeros((len(tokens.ids) // TOKENS_IN_A_BLOCK + 1, 8), np.uint64)
        add_runs(tokens.ids, hashes(tokens.folded.to_pylist()), blocks)
        return cls(blocks, np.array([int(key, 16) for key in excluded], np.uint64))

    def excludes(self, benchmark_key: str) -> bool:
        return int(benchmark_key, 16) in self.excluded.tolist()

    def holds(self, texts: Sequence[Sequence[str]]) -> np.ndarray:
        """Whether each text of folded words is five words or more, and every run of five was seen."""
        from unigraphy.embeddings.kernels.bloom import holds_runs
        from unigraphy.embeddings.tokens import END

        words, ids = numbered(chain.from_iterable(texts))
        stream = np.insert(ids, np.cumsum([*map(len, texts)], dtype=np.int64), END).astype(np.int32)
        return holds_runs(stream, hashes(words), self.blocks)

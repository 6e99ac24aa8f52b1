"""Texts' vectors, from a table with a row for each piece between spaces that has been met."""

import math
import threading
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from unigraphy.arrays import sizes_of
from unigraphy.embeddings.vectors import lengths, weighted_sums
from unigraphy.orthography.normalizer import Normalizer
from unigraphy.orthography.tokenizer import mark_quotes

MOST_BYTES = 256 << 20  # of rows; then the table starts afresh
LONGEST_ALONE = 20_000  # letters of a text that is summed in one step
LETTERS_AT_ONCE = 4 << 20
WORTH_ARROW = 1 << 19  # letters; smaller batches gain more from what the table remembers


class Encoder:
    """A piece's row is what its words add to a text. `atl`, `Atl,` and `¿atl?` share one."""

    def __init__(
        self,
        normalizer: Normalizer,
        terms: Callable[[list[str]], np.ndarray],
        add_terms: Callable[[list[str], np.ndarray, np.ndarray, np.ndarray], None],
        dim: int,
    ) -> None:
        """`terms` gives each form's weighted vector, and `add_terms` adds runs of them onto rows."""
        self._normalizer, self._terms, self._add_terms, self._dim = normalizer, terms, add_terms, dim
        self._lock = threading.Lock()  # threads may share a model, and so this table
        self._clear()

    def one(self, text: str) -> np.ndarray:
        if len(text) > LONGEST_ALONE:
            return self.many([text])[0]
        pieces = mark_quotes(text).split()
        with self._lock:
            try:
                rows = [self._pieces[piece] for piece in pieces]
            except KeyError:
                rows = self._rows(pieces)
            total = np.add.reduce(self._table.take(rows, 0))
        total *= 1 / (math.sqrt(total.dot(total)) or 1)
        return total

    def many(self, texts: Sequence[str]) -> np.ndarray:
        sums, start = np.zeros((len(texts), self._dim), np.float32), 0
        ends = np.cumsum([0, *map(len, texts)])
        while start < len(texts):
            end = max(start + 1, int(np.searchsorted(ends, ends[start] + LETTERS_AT_ONCE, "right")) - 1)
            add_up = self._by_columns if ends[end] - ends[start] > WORTH_ARROW else self._by_table
            add_up(texts[start:end], sums[start:end])
            start = end
        sums /= lengths(sums)[:, None]
        return sums

    def _by_table(self, texts: Sequence[str], sums: np.ndarray) -> None:
        by_text = [mark_quotes(text).split() for text in texts]
        with self._lock:
            rows = np.array(self._rows([*chain.from_iterable(by_text)]), np.int64)
            weighted_sums(self._table, rows, np.ones(len(rows)), sizes_of(by_text), sums)

    def _by_columns(self, texts: Sequence[str], sums: np.ndarray) -> None:
        """Python sees each word type once, and no token."""
        import pyarrow as pa

        from unigraphy.orthography.columns import Column

        # Arrow refuses a lone surrogate, which is no letter anyway.
        column = pa.array([text.encode(errors="replace") for text in texts], pa.string())
        words = Column(column, self._normalizer.tokenizer).words
        self._add_terms(self._normalizer.forms(words.types), words.ids, np.diff(words.offsets), sums)

    def _clear(self) -> None:
        self._pieces: dict[str, int] = {}
        self._forms: dict[str, int] = {}
        self._table, self._used = np.zeros((256, self._dim), np.float32), 0

    def _rows(self, pieces: list[str]) -> list[int]:
        if self._used * self._table[0].nbytes + 100 * len(self._pieces) > MOST_BYTES:
            self._clear()
        known = self._pieces
        if new := [piece for piece in dict.fromkeys(pieces) if piece not in known]:
            by_piece = [*map(self._normalizer.tokenizer.words, new)]
            rows = iter(
                self._form_rows(self._normalizer.forms([*map(str.lower, chain.from_iterable(by_piece))]))
            )
            for piece, words in zip(new, by_piece, strict=True):
                known[piece] = next(rows) if len(words) == 1 else self._sum_row([next(rows) for _ in words])
        return [*map(known.__getitem__, pieces)]

    def _form_rows(self, forms: list[str]) -> list[int]:
        if new := [form for form in dict.fromkeys(forms) if form not in self._forms]:
            self._forms.update(zip(new, self._append(self._terms(new)), strict=True))
        return [*map(self._forms.__getitem__, forms)]

    def _sum_row(self, rows: list[int]) -> int:
        total = weighted_sums(
            self._table, np.array(rows, np.int64), np.ones(len(rows)), np.array([len(rows)])
        )
        return self._append(total)[0]

    def _append(self, vectors: np.ndarray) -> range:
        start, end = self._used, self._used + len(vectors)
        if end > len(self._table):
            earlier, self._table = self._table, np.empty((2 * end, self._dim), np.float32)
            self._table[:start] = earlier[:start]
        self._table[start:end], self._used = vectors, end
        return range(start, end)

"""Finding the words that two sources both have, however each spells them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist, cpdist

from unigraphy.orthography.induction.meaning import WORDS, Encode, Meanings, by_keys, by_use
from unigraphy.orthography.induction.sources import Source

LEAST_DICE, LEAST_COSINE = 0.2, 0.1
ALIKE_WITH_KEYS, ALIKE, ALIKE_ANYWAY = 0.4, 0.6, 0.82
"""How alike two words' letters must be: if their keys agree, if their use does, and otherwise."""

Fold = Callable[[Sequence[str]], Sequence[str]]


class Link(NamedTuple):
    """One word, as two sources write it. The two spellings may be the same."""

    first: str
    second: str
    sources: tuple[str, str]
    frequency: int
    """Of the rarer."""
    evidence: str


class Linker:
    """Each source is compared with the standard, which comes first, and with one other."""

    def __init__(self, sources: Sequence[Source], encode: Encode | None) -> None:
        standard, *others = [Meanings(source, encode) for source in sources]
        pairs = [(other, standard) for other in others] + list(zip(others[1:], others, strict=False))
        self._keyed: list[Link] = []
        self._unkeyed: list[tuple[Meanings, Meanings]] = []
        for first, second in pairs:
            if (dice := by_keys(first, second)) is None:
                self._unkeyed.append((first, second))
            else:
                self._keyed += _keyed_links(first, second, dice)

    @property
    def gains_from_a_fold(self) -> bool:
        """Without keys, words are matched by letters, which rules make more alike."""
        return bool(self._unkeyed)

    def links(self, fold: Fold) -> list[Link]:
        forms = {one: fold(one.words) for pair in self._unkeyed for one in pair}
        return self._keyed + [link for pair in self._unkeyed for link in _unkeyed_links(*pair, forms)]


def _keyed_links(first: Meanings, second: Meanings, dice: np.ndarray) -> Iterator[Link]:
    rows, columns = np.nonzero(dice >= LEAST_DICE)
    ours, theirs = [first.words[at] for at in rows], [second.words[at] for at in columns]
    alike = cpdist(ours, theirs, scorer=Levenshtein.normalized_similarity)
    scores = np.where(alike >= ALIKE_WITH_KEYS, alike + dice[rows, columns], 0)
    return _mutually_best(first, second, rows, columns, scores, "keys")


def _unkeyed_links(first: Meanings, second: Meanings, forms: dict[Meanings, Sequence[str]]) -> Iterator[Link]:
    alike = cdist(forms[first], forms[second], scorer=Levenshtein.normalized_similarity, score_cutoff=ALIKE)
    rows, columns = np.nonzero(alike)
    alike = alike[rows, columns]
    is_same = alike == 1  # a word that the other source has as it is needs no other partner
    is_open = is_same | ~(np.isin(rows, rows[is_same]) | np.isin(columns, columns[is_same]))
    rows, columns, alike = rows[is_open], columns[is_open], alike[is_open]
    evidence, cosines = by_use(first, second, forms, rows, columns)
    ours, theirs = (np.log(one.source.counts[:WORDS] / len(one.source.tokens)) for one in (first, second))
    scores = 1 + alike + cosines / 2 - 0.03 * np.abs(ours[rows] - theirs[columns])
    scores[(cosines < LEAST_COSINE) & (alike < ALIKE_ANYWAY)] = 0
    return _mutually_best(first, second, rows, columns, scores, evidence)


def _mutually_best(
    first: Meanings,
    second: Meanings,
    rows: np.ndarray,
    columns: np.ndarray,
    scores: np.ndarray,
    evidence: str,
) -> Iterator[Link]:
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]
    ours, theirs = (order[np.unique(side[order], return_index=True)[1]] for side in (rows, columns))
    best = np.intersect1d(ours, theirs)
    names = first.source.name, second.source.name
    for row, column in zip(rows[best].tolist(), columns[best].tolist(), strict=True):
        count = int(min(first.source.counts[row], second.source.counts[column]))
        yield Link(first.words[row], second.words[column], names, count, evidence)

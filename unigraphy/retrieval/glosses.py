"""Likely translations of words, and their equivalents in other varieties."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.vectors import unit_length
from unigraphy.retrieval.lexicon import Lexicon

MOST_GLOSSES = 3
GLOSS_WORDS = 20_000  # the commonest of the translations' words, among which glosses are chosen
LEAST_GLOSS, NEAR_BEST = 0.4, 0.8
"""A gloss needs this score, and this share of the best one's."""
VARIETY_WORDS, LEAST_USES = 4000, 3  # the commonest words of each variety, which may be equivalents
LEAST_EQUIVALENT = 0.65
RARE = 0.1
"""A variety lacks a word if it uses it less than this share as often as the variety that uses it most."""


def best_glosses(scores: np.ndarray, words: Sequence[str]) -> list[list[str]]:
    """For each row of scores, the few `words` that stand out, the best first. It overwrites the scores."""
    glosses: list[list[str]] = [[] for _ in scores]
    rows, floor = np.arange(len(scores)), np.full(len(scores), LEAST_GLOSS)
    for _ in range(min(MOST_GLOSSES, len(words))):
        places = scores.argmax(axis=1)
        floor = np.maximum(floor, NEAR_BEST * scores[rows, places])
        for row in np.flatnonzero(scores[rows, places] >= floor).tolist():
            glosses[row].append(words[places[row]])
        scores[rows, places] = -np.inf
    return glosses


class Glosser:
    """A gloss is scored by its cosine and by its Dice coefficient over the corpus's translated rows."""

    def __init__(self, lexicon: Lexicon, model: Model | None) -> None:
        self._lexicon, self._side = lexicon, model.translations if model else None
        words, self._ours, theirs = lexicon.translations
        counts = theirs.sum(axis=0)
        chosen = np.argsort(-counts, kind="stable")[:GLOSS_WORDS]
        self._words, self._theirs = [words[at] for at in chosen], theirs[:, chosen]
        self._our_counts, self._their_counts = self._ours.sum(axis=1), counts[chosen]
        if self._side and not words:  # the model learned from another corpus
            self._words = self._side.words[:GLOSS_WORDS]
        self._vectors = self._side.encode(self._words) if self._side else None

    def glosses(self, words: np.ndarray, vectors: np.ndarray | None) -> list[list[str]]:
        if vectors is None or self._vectors is None:
            scores, weight = np.zeros((len(words), len(self._words)), np.float32), 2.0
        else:
            scores, weight = vectors @ self._vectors.T, 0.5
        together = (self._ours[words] @ self._theirs).tocoo()
        rows, columns = together.coords
        # The 2 that is added keeps two rare words, which met once by chance, from seeming a perfect pair.
        sizes = self._our_counts[words][rows] + self._their_counts[columns] + 2
        scores[rows, columns] += weight * 2 * together.data / sizes
        return best_glosses(scores, self._words)


class Equivalents:
    """Where a variety lacks a word, the nearest word that it has and that the word's own variety lacks."""

    def __init__(self, lexicon: Lexicon, model: Model) -> None:
        self._lexicon, self._model, self._usage = lexicon, model, lexicon.groups

    def of(self, words: np.ndarray, vectors: np.ndarray) -> list[dict[str, list[str]]]:
        """For each word, each equivalent with the varieties that write it so."""
        found: list[dict[str, list[str]]] = [defaultdict(list) for _ in words]
        if len(self._usage.names) < 2 or not len(self._candidates[0]):
            return [{} for _ in words]
        others, other_vectors, by_variety = self._candidates
        rates, cosines = self._rates(words), vectors @ other_vectors.T
        homes, lacking = rates.argmax(axis=1), _lacking(rates)
        rows, columns = np.nonzero(cosines >= LEAST_EQUIVALENT)
        order = np.argsort(-cosines[rows, columns], kind="stable")
        rows, columns = rows[order], columns[order]
        is_foreign = self._others_lacking[columns, homes[rows]] & rates.any(axis=1)[rows]
        rows, columns = rows[is_foreign], columns[is_foreign]
        for variety, name in enumerate(self._usage.names):
            fits = np.flatnonzero(by_variety[columns, variety] & lacking[rows, variety])
            for at in fits[np.unique(rows[fits], return_index=True)[1]].tolist():
                found[rows[at]][self._spelling(others[columns[at]], variety)].append(name)
        return [dict(sorted(one.items(), key=lambda item: -len(item[1]))) for one in found]

    def _rates(self, words: np.ndarray) -> np.ndarray:
        return self._usage.words[words].toarray() / np.maximum(self._usage.sizes, 1)

    def _spelling(self, word: int, variety: int) -> str:
        spellings, counts = self._lexicon.spellings(word), self._spellings_by_variety
        own = slice(counts.indptr[variety], counts.indptr[variety + 1])
        places = np.searchsorted(counts.indices[own], spellings).clip(max=own.stop - own.start - 1)
        uses = counts.data[own][places] * (counts.indices[own][places] == spellings)
        return self._lexicon.written[spellings[uses.argmax()]]

    @cached_property
    def _spellings_by_variety(self) -> csr_array:
        return self._usage.spellings.T.tocsr().sorted_indices()

    @cached_property
    def _others_lacking(self) -> np.ndarray:
        return _lacking(self._rates(self._candidates[0]))

    @cached_property
    def _candidates(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Some words, their vectors, and for each variety whether it commonly uses each."""
        counts, chosen = self._usage.words.T.tocsr(), []
        for start, end in zip(counts.indptr, counts.indptr[1:], strict=False):
            best = start + np.argsort(-counts.data[start:end], kind="stable")[:VARIETY_WORDS]
            chosen.append(counts.indices[best[counts.data[best] >= LEAST_USES]])
        words = np.unique(np.concatenate(chosen))
        is_common = np.column_stack([np.isin(words, own) for own in chosen]) & ~_lacking(self._rates(words))
        return words, word_vectors(self._model, [self._lexicon.headwords[at] for at in words]), is_common


def word_vectors(model: Model, words: Sequence[str]) -> np.ndarray:
    return unit_length(model.word_vectors(words)) if words else model.vectors[:0]


def _lacking(rates: np.ndarray) -> np.ndarray:
    return rates < RARE * rates.max(axis=1, keepdims=True)

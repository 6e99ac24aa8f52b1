"""The candidate forms of each word in a sentence, and all that speaks for each."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from unigraphy.arrays import Counts, combine, hashes, numbered, shifted, sizes_of, spans
from unigraphy.orthography.learned.chunks import LONGEST_WORD, Chunk
from unigraphy.orthography.learned.ngrams import FIRST_SYMBOL, Ngrams
from unigraphy.orthography.learned.transducer import Guess, Transducer
from unigraphy.orthography.learned.units import Unit

WELL_KNOWN = 3  # a word that was seen this often has only the forms that it had
MOST_GUESSES = 8
LETTER_ORDER = 5
COMPANY = (-3, -2, -1, 1, 2, 3)  # how these words are written hints at the scribe
FAR_BEHIND = 12  # in log probability


class Choices(NamedTuple):
    """A row for each candidate of each word that has several, in the order of the words."""

    likeliest: list[str]
    """Each word's likeliest standard form, before its context is weighed."""
    words: np.ndarray
    forms: list[str]
    features: np.ndarray
    cues: np.ndarray
    """Hashes of the form with its neighbours."""


@dataclass(frozen=True)
class Evidence:
    memory: dict[str, dict[str, int]]
    lexicon: list[str]
    """Standard forms from outside the pairs."""
    transducer: Transducer
    spelling: Ngrams
    """An n-gram model of the letters of standard forms."""
    neighbours: Counts

    @classmethod
    def gather(
        cls, sentences: Sequence[Sequence[Unit]], aligned: Mapping[Unit, list[Chunk]], lexicon: list[str]
    ) -> Self:
        units = Counter(chain.from_iterable(sentences))
        memory: dict[str, dict[str, int]] = defaultdict(dict)
        for (original, standard), count in units.most_common():
            memory[original][standard] = count
        standard_forms = dict.fromkeys([*(standard for _, standard in units), *lexicon])
        views = _views([standard for sentence in sentences for _, standard in sentence])
        keys = [
            key
            for way, focus, other in _neighbourhoods(views, views, sizes_of(sentences))
            for key in (combine(way, focus, other), combine(way + 1, focus), combine(way + 2, other))
        ]
        return cls(
            dict(memory),
            lexicon,
            Transducer.learn([aligned[unit] for unit in units if unit in aligned]),
            Ngrams.estimate([*map(_symbols, standard_forms)], LETTER_ORDER),
            Counts.of(np.concatenate(keys)),
        )

    def choices(self, sentences: Sequence[Sequence[str]]) -> Choices:
        """A word alone that was seen has its commonest form."""
        types, ids = numbered(chain.from_iterable(sentences))
        forms, counts, features = self._candidates(types)
        starts, sizes = np.cumsum(counts) - counts, sizes_of(sentences)
        has_company = np.repeat(sizes > 1, sizes)
        is_open = has_company | np.array([word not in self.memory for word in types])[ids]
        rows, words = spans(starts[ids], np.where(counts > 1, counts, 0)[ids] * is_open)
        views = _views(forms)
        around = views[:, starts[ids]]
        fits = [
            fit * has_company[words]
            for way in _neighbourhoods(views, around, sizes)
            for fit in self._fit(*way, rows, words)
        ]
        return Choices(
            [forms[row] for row in starts[ids].tolist()],
            words,
            [forms[row] for row in rows.tolist()],
            np.column_stack([features[rows], *fits, has_company[words]]).astype(np.float32),
            _cues(views[:, rows], around, _views(types)[:, ids], sizes, words),
        )

    def _candidates(self, words: list[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The forms of all the words, how many each word has, and the features of each form."""
        rare = [word for word in words if self._is_worth_guessing(word)]
        guesses = dict(zip(rare, self.transducer.guesses(rare), strict=True))
        weighed = [self._weigh(word, guesses.get(word, [])) for word in words]
        forms, counts = [form for candidates in weighed for form in candidates], sizes_of(weighed)
        features = np.array([row for candidates in weighed for row in candidates.values()], np.float32)
        features[:, :2] = np.minimum(features[:, :2], FAR_BEHIND) / 4
        spelt = self.spelling.score([_symbols(form[:LONGEST_WORD]) for form in forms])
        spelt -= np.repeat(spelt[np.cumsum(counts) - counts], counts)
        return forms, counts, np.column_stack([features, np.clip(spelt, -FAR_BEHIND, FAR_BEHIND) / 4])

    def _is_worth_guessing(self, word: str) -> bool:
        is_rare = sum(self.memory.get(word, {}).values()) < WELL_KNOWN
        return is_rare and len(word) <= LONGEST_WORD and any(map(str.isalpha, word))

    def _weigh(self, word: str, guesses: list[Guess]) -> dict[str, list[float]]:
        had = self.memory.get(word, {})
        seen = sum(had.values())
        guesses = sorted(guesses, key=lambda guess: -guess.forward - guess.backward)
        good = {g.form: g for at, g in enumerate(guesses) if at < MOST_GUESSES or g.form in self._standard}
        rows, standard, length = {}, self._standard, min(len(word), 15) / 8
        for form in {**had, **good} or [word]:
            guess, count = good.get(form), had.get(form, 0)
            rows[form] = [
                guesses[0].forward - guess.forward if guess else FAR_BEHIND * bool(good),
                guesses[0].backward - guess.backward if guess else FAR_BEHIND * bool(good),
                math.log1p(count),
                count / (seen + 1),
                math.log1p(seen),
                not seen,
                form in standard,
                math.log1p(standard.get(form, 0)) / 2,
                form in self._listed,
                form == word,
                (len(form) - len(word)) / 2,
                length,
            ]
        return rows

    def _fit(
        self, way: int, focus: np.ndarray, other: np.ndarray, rows: np.ndarray, words: np.ndarray
    ) -> list:
        """How much likelier than chance each form and its word's neighbour were together, and if ever."""
        counts = (
            self.neighbours[combine(way + 1, focus)][rows] * self.neighbours[combine(way + 2, other)][words]
        )
        together, may_be = np.zeros(len(rows), np.float32), np.flatnonzero(counts)
        together[may_be] = self.neighbours[combine(way, focus[rows[may_be]], other[words[may_be]])]
        return [np.log((together + 0.5) / (counts / self._total + 0.5)), together > 0]

    @cached_property
    def _standard(self) -> Counter[str]:
        counts = Counter(dict.fromkeys(self.lexicon, 0))
        for forms in self.memory.values():
            counts.update(forms)
        return counts

    @cached_property
    def _total(self) -> int:
        return self._standard.total()

    @cached_property
    def _listed(self) -> set[str]:
        return set(self.lexicon)


def _symbols(form: str) -> list[int]:
    return [FIRST_SYMBOL + code for code in map(ord, form)]


def _views(forms: Sequence[str]) -> np.ndarray:
    """Hashes of each form: whole, its last two letters, and its last."""
    types, ids = numbered(forms)
    return np.array([hashes(map(itemgetter(slice(start, None)), types))[ids] for start in (0, -2, -1)])


def _cues(
    focus: np.ndarray, around: np.ndarray, written: np.ndarray, sizes: np.ndarray, words: np.ndarray
) -> np.ndarray:
    """From the views of each candidate, of each word's likeliest form, and of each word as written."""
    whole, ending, last = focus
    cues = list(zip(focus, written[:, words], strict=True))
    for by in (-1, 1):
        next_form, next_ending = (shifted(view, sizes, by)[words] for view in around[:2])
        cues += [(whole, next_form), (whole, next_ending), (ending, next_form), (ending, next_ending)]
        cues += [(last, next_form), (whole, shifted(around[0], sizes, 2 * by)[words])]
    respelling = combine(0, whole, written[0, words])
    company = [combine(0, respelling, shifted(written[0], sizes, by)[words]) for by in COMPANY]
    return np.column_stack([combine(template, *parts) for template, parts in enumerate(cues)] + company)


def _neighbourhoods(
    focus: np.ndarray, around: np.ndarray, sizes: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each way to see a form and a neighbour: the first of its three templates, and the two views."""
    ways = [(by, *views) for by in (-1, 1) for views in ((0, 0), (0, 1), (1, 0), (1, 1), (2, 0), (2, 2))]
    for number, (by, mine, theirs) in enumerate(ways):
        yield 3 * number, focus[mine], shifted(around[theirs], sizes, by)

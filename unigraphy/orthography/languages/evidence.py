"""What one row's words say about its language: sums of log-likelihood ratios, in bits.

Each word's ratio is clipped, so that no single word decides, and a name counts for little. A language that
has no model of its own is told by a model of letter pairs, pooled over many languages.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import repeat
from math import sumprod
from pathlib import Path

from unigraphy.orthography.languages.letters import LetterModel, ngrams
from unigraphy.orthography.profile import LETTERS
from unigraphy.schemas.profile import Profile

UNKNOWN = "und"
KNOWN = {"es": "spa", "en": "eng", "pt": "por", "fr": "fra", "it": "ita", "de": "deu", "eu": "eus"}
"""The languages in `known/`, by their two-letter and three-letter codes."""
LENDERS = ("spa", "eng")

CLEAR = 8.0
"""The evidence that decides a row. One word never gives more."""
CERTAIN = 24.0
"""Reading stops at this much evidence that a row is native."""
MOST_BORROWED, MOST_AMONG_LOANS = 5.0, 18.0
"""What a word counts for a lender, and against it. Loans are common, and the lender borrows next to none."""
NAME_WEIGHT, FIRST_WEIGHT = 0.2, 0.7  # of a word with a capital
POOLED_BONUS = 0.33  # for each letter, since the pooled model fits no language well
ODD_PAIR = 7.0
"""A row without a pair of letters that costs this much is well formed, however new its words are."""
LEANING = 6.0
"""What it counts that a source has a word only in its native rows, or only in its foreign ones."""
GLANCE, ENOUGH_SEEN, NATIVE_WORD = 10, 3, 2.0
"""A row is native if three of its first ten words were in native rows, each with this much evidence."""
MOST_WORDS = 30  # that are weighed in a row
MOST_REMEMBERED = 200_000

_NOT_A_WORD = re.compile(r"[\d@]|://|www\.")


@cache
def known_model(code: str) -> LetterModel:
    file = Path(__file__).parent / "known" / f"{code}.txt"
    return LetterModel(file.read_text("utf-8"), file.name)


def words_of(text: str) -> list[str]:
    """Pieces between spaces, from all over the text. Punctuation does not matter to the models."""
    words = (text.lower() if text.isupper() else text).split()
    return words[:: len(words) // MOST_WORDS + 1]


def word_ngrams(word: str) -> list[str]:
    return [] if not word.isalpha() and _NOT_A_WORD.search(word) else ngrams(word.lower())


class Verdict(Enum):
    NATIVE = auto()
    FOREIGN = auto()
    UNCLEAR = auto()
    """Too short, or too mixed."""


class Judge:
    """It remembers each word's evidence, and looks no closer at a row than it must."""

    def __init__(self, profile: Profile) -> None:
        self._own = LetterModel(profile.files[LETTERS], LETTERS)
        own = {*self._own.akin, *(KNOWN.get(code, code) for code in profile.languages)}
        self._others = [UNKNOWN, *(code for code in KNOWN.values() if code not in own)]
        self._lenders = [code for code in LENDERS if code not in own]
        self._margin = cache(lambda gram: known_model(UNKNOWN)[gram] - self._own[gram])
        self._nativeness = lru_cache(MOST_REMEMBERED)(self._weigh_native)
        self._against = lru_cache(MOST_REMEMBERED)(self._weigh_against)
        self._costs = lru_cache(MOST_REMEMBERED)(self._weigh_others)

    def verdicts(self, texts: Sequence[str]) -> list[Verdict]:
        """For the rows of one source. Most are told at a glance, by words that earlier ones had."""
        seen: set[str] = set()
        glanced = map(seen.intersection, map(str.split, texts, repeat(None), repeat(GLANCE)))
        native = Verdict.NATIVE
        return [
            native if len(known) >= ENOUGH_SEEN else self._read(text, seen)
            for text, known in zip(texts, glanced, strict=True)
        ]

    def _read(self, text: str, seen: set[str]) -> Verdict:
        """Wald's sequential test against the pooled model alone. Only a row that fails it meets the rest."""
        words, evidence, native = words_of(text), 0.0, []
        if len(words) < 2:
            return Verdict.UNCLEAR
        for word in words:
            evidence += (bits := self._nativeness(word))
            if bits >= NATIVE_WORD:
                native.append(word)
            if evidence >= CERTAIN:
                break
        if evidence > CLEAR:
            seen.update(native)
            return Verdict.NATIVE
        return Verdict.UNCLEAR if evidence > 0 else self.verdict(text, {})

    def verdict(self, text: str, leanings: Mapping[str, bool]) -> Verdict:
        """`leanings` tells of some words whether the source has them mostly in native rows, or in foreign."""
        pieces = words_of(text)
        against = [
            _leaning(self._against(piece), leanings[piece]) if piece in leanings else self._against(piece)
            for piece in pieces
        ]
        evidence = max(_sums(against, pieces), default=0)
        if evidence > CLEAR and any(map(self._is_odd, pieces)):
            return Verdict.FOREIGN
        return Verdict.NATIVE if evidence < -CLEAR else Verdict.UNCLEAR

    def likeliest(self, text: str, usual: str = UNKNOWN) -> str:
        """A foreign row's language: the `usual` one of its source, unless another is clearly likelier."""
        words = words_of(text)
        costs = dict(zip(self._others, _sums(map(self._costs, words), words), strict=True))
        if usual not in costs:
            return usual
        for code in {usual, *self._lenders}:
            costs[code] -= CLEAR
        return min(costs, key=costs.__getitem__)

    def for_a_lender(self, word: str) -> float:
        """How many bits likelier a word is in the first language that lends to this one."""
        grams = word_ngrams(word)
        return sum(self._own.cost(grams) - known_model(code).cost(grams) for code in self._lenders[:1])

    def _weigh_native(self, word: str) -> float:
        grams = word_ngrams(word)
        bits = _clipped(sum(map(self._margin, grams)) - POOLED_BONUS * len(grams), CLEAR, CLEAR)
        return bits if word == word.lower() else min(0, bits * NAME_WEIGHT)

    def _weigh_against(self, word: str) -> tuple[float, ...]:
        """The evidence against the profile's language: for an unknown one, and then for each lender."""
        grams = word_ngrams(word)
        own, pooled = self._own.cost(grams), _pooled(grams)
        lent = [known_model(code).cost(grams) for code in self._lenders]
        is_loan = min(lent, default=own) < min(own, pooled)
        most_native = MOST_AMONG_LOANS if own < pooled else CLEAR
        for_lenders = [_clipped(own - cost, most_native, MOST_BORROWED) for cost in lent]
        return _clipped(own - pooled, CLEAR, 0 if is_loan else CLEAR), *for_lenders

    def _is_odd(self, word: str) -> bool:
        return any(self._own[gram[-2:]] > ODD_PAIR for gram in word_ngrams(word))

    def _weigh_others(self, word: str) -> tuple[float, ...]:
        grams = word_ngrams(word)
        return tuple(known_model(code).cost(grams) for code in self._others)


def _pooled(grams: Sequence[str]) -> float:
    return known_model(UNKNOWN).cost(grams) - POOLED_BONUS * len(grams)


def _leaning(against: Sequence[float], is_native: bool) -> Sequence[float]:
    """A loan that native rows use is no sign against its lender."""
    if is_native:
        return [min(against[0], -LEANING), *against[1:]]
    return [min(bits + LEANING, CLEAR) for bits in against]


def _clipped(bits: float, below: float, above: float) -> float:
    return above if bits > above else -below if bits < -below else bits


def _sums(rows: Iterable[Sequence[float]], words: Sequence[str]) -> list[float]:
    """Of each column, over a row for each word. A word with a capital may be a name, even the first."""
    weights = [1.0 if word == word.lower() else NAME_WEIGHT for word in words]
    if weights[:2] == [NAME_WEIGHT, 1]:
        weights[0] = FIRST_WEIGHT
    return [sumprod(column, weights) for column in zip(*rows, strict=True)]


judge_of = lru_cache(4)(Judge)

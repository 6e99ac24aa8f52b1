"""How likely a word is in one language: a back-off model of its letters, stored as text.

Each order is interpolated with the next lower, as in Jelinek and Mercer, "Interpolated estimation of Markov
source parameters from sparse data". A line of the file is a cost, in quarters of a bit, and the n-grams
whose last letter costs that much. `abc*` is the cost of backing off from `abc`.
"""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from unigraphy.errors import UserError
from unigraphy.orthography.characters import ANY_APOSTROPHE

ORDER = 4
LONGEST_WORD = 40  # letters that count
EDGE, BACK_OFF, AKIN = "#", "*", "akin"
STEPS_PER_BIT = 4
TRUST = 0.85  # the most weight that a context gets; the rest is for spellings that it has not seen
PRIOR = 20  # a context that was seen this often gets half of that
ALPHABET = 200  # letters, among which a model shares what it has left for those that it has not seen


class _PlainLetters(dict[int, str]):
    """For `str.translate`. Accents are written too unevenly to count; ç and ñ are letters of their own."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        if letter in ANY_APOSTROPHE:
            letter = "'"
        elif letter not in "çñ":
            letter = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", letter))).lower()
        return self.setdefault(code, letter)


_PLAIN = _PlainLetters()
_WINDOWS = [slice(max(0, end - ORDER), end) for end in range(2, LONGEST_WORD)]


def ngrams(word: str) -> list[str]:
    """Each letter of a lower-case word, and its end, after the letters before it. A number has none."""
    if not (letters := unicodedata.normalize("NFC", word).translate(_PLAIN).strip("'")):
        return []
    return [*map(f"{EDGE}{letters}{EDGE}".__getitem__, _WINDOWS[: len(letters) + 1])]


class LetterModel(dict[str, float]):
    """The cost of each n-gram's last letter, in bits."""

    def __init__(self, text: str, file: str) -> None:
        super().__init__({"": math.log2(ALPHABET)})
        self.akin: list[str] = []
        """Known languages that are this one, or too like it to be told from it."""
        for number, line in enumerate(text.splitlines(), 1):
            cost, *listed = line.partition(";")[0].split() or ["0"]
            if cost == AKIN:
                self.akin += listed
            elif cost.isdecimal() and len(cost) < 5:
                self.update(dict.fromkeys(listed, int(cost) / STEPS_PER_BIT))
            else:
                raise UserError(f"{file}, line {number}: a line is a small whole number, and then letters.")

    def __missing__(self, ngram: str) -> float:
        return self.setdefault(ngram, self.get(ngram[:-1] + BACK_OFF, 0) + self[ngram[1:]])

    def cost(self, ngrams: Sequence[str]) -> float:
        return sum(map(self.__getitem__, ngrams))


def estimate(words: Mapping[str, float], order: int = ORDER, most: int = 12_000) -> str:
    """The text of a model of lower-case `words` with their weights. It keeps the `most` common n-grams."""
    counts: defaultdict[str, float] = defaultdict(float)
    for word, weight in words.items():
        for ngram in ngrams(word):
            counts[ngram[-order:]] += weight
    for length in range(order, 1, -1):
        for ngram in [ngram for ngram in counts if len(ngram) == length]:
            counts[ngram[1:]] += counts[ngram]
    totals: defaultdict[str, float] = defaultdict(float)
    for ngram, count in counts.items():
        totals[ngram[:-1]] += count

    commonest = sorted(counts, key=lambda ngram: (-counts[ngram], len(ngram), ngram))[:most]
    shares = {
        ngram: (TRUST if len(ngram) > 1 else 1) * counts[ngram] / (totals[ngram[:-1]] + PRIOR)
        for ngram in commonest
    }
    left: defaultdict[str, float] = defaultdict(lambda: 1)
    for ngram, share in shares.items():
        left[ngram[:-1]] -= share
    chances = {"": 1 / ALPHABET}
    for ngram in sorted(shares, key=len):
        chances[ngram] = shares[ngram] + left[ngram[:-1]] * chances[ngram[1:]]
    del chances[""]
    chances |= {context + BACK_OFF: share for context, share in left.items()}
    costs = sorted((round(-STEPS_PER_BIT * math.log2(chance)), ngram) for ngram, chance in chances.items())
    return "".join(
        f"{cost} {' '.join(ngram for _, ngram in same)}\n" for cost, same in groupby(costs, lambda at: at[0])
    )

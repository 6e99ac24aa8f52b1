"""A profile's `letters.txt`, from texts in its language."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain

from unigraphy.orthography.languages.evidence import CLEAR, KNOWN, UNKNOWN, known_model, word_ngrams, words_of
from unigraphy.orthography.languages.letters import AKIN, estimate

SAMPLE_ROWS = 6000
PROBED_ROWS = 100
HEADER = (
    "; How likely each letter is after those before it. It tells this language's rows from foreign ones.\n"
)


def learn_letters(texts: Sequence[str]) -> str:
    """The text of `letters.txt`, from a sample of rows. Those that are in Spanish, say, are left out.

    A known language that fits most of the rows is this one or its kin, and will not be told from it.
    """

    @cache
    def cost(code: str, word: str) -> float:
        return known_model(code).cost(word_ngrams(word))

    def fits(code: str, row: Sequence[str], margin: float = 0) -> bool:
        return sum(cost(UNKNOWN, word) - cost(code, word) for word in row) > margin

    rows = [row for text in texts[:: len(texts) // SAMPLE_ROWS + 1] if (row := words_of(text.lower()))]
    probed = rows[:: len(rows) // PROBED_ROWS + 1]
    akin = [code for code in KNOWN.values() if 3 * sum(fits(code, row) for row in probed) > 2 * len(probed)]
    present = [
        code for code in KNOWN.values() if code not in akin and any(fits(code, row, CLEAR) for row in probed)
    ]
    own = [row for row in rows if not any(fits(code, row, CLEAR) for code in present)]
    counts = Counter(chain.from_iterable(own or rows))
    model = estimate({word: count**0.5 for word, count in counts.items() if word_ngrams(word)})
    return HEADER + (f"{AKIN} {' '.join(akin)}\n" if akin else "") + model

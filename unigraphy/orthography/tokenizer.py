"""Where words begin and end."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import regex

from unigraphy.orthography.characters import APOSTROPHES, INVISIBLE, UNSPACED_SCRIPTS
from unigraphy.orthography.rules import Span
from unigraphy.schemas.profile import Profile

QUOTES = "'‘"
"""Only a text with one of these can hold a closing quote that looks like an apostrophe."""
CLOSING = "\ufdd0"
"""Stands before a closing quote while a text is in our hands. Unicode reserves it for such use."""
STOPS = ",.;:?!"
"""No word ends in one of these."""

_LETTER = r"[\p{L}\p{M}\p{N}]"
_QUOTATION = regex.compile(
    rf"((?<![\p{{L}}\p{{M}}\p{{N}}\]{APOSTROPHES}])[{QUOTES}](?=[\p{{L}}¿¡])"
    rf"(?:[^'’‘\n]|(?<={_LETTER})['’‘](?={_LETTER})){{1,2000}}+(?:['’](?=['’]))*+)(?=['’](?!{_LETTER}))"
)
_URL_TAIL = r"""[^\s<>"“”«»]*(?<![.,;:!?)\]'’])"""
_ADDRESS = (
    rf"(?:(?<=https?|ftp)://{_URL_TAIL}"
    rf"|(?<=\bwww)\.{_URL_TAIL}"
    r"|[\w.+-]{0,64}@[\w-]+(?:\.[\w-]+)+"
    rf"|(?:[.-]\w{{1,63}}){{0,6}}\.(?:com|org|net|edu|gob|gov|mx)\b(?:/{_URL_TAIL})?)"
)
_NOT_A_WORD = re.compile(
    r"\d|[^.@/]*+[.@/]"
    r"|M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})$"
    r"|(?i:(?!ci$)c{0,3}(x[cl]|l?x{0,3})(i[xv]|v?i{0,3}))$"
)


class Tokenizer:
    """A word is letters and digits, with the marks that writers put inside one, or a URL or address.

    No word holds a space, so a text can be cut at its spaces first, once its quotes are marked.
    """

    def __init__(self, profile: Profile) -> None:
        supplied = rf"\[(?:{_LETTER}|[{APOSTROPHES}])++\]"  # letters that an editor added: ihua[n]
        letters = rf"(?:{_LETTER}++|{supplied}(?={_LETTER}))(?:{_LETTER}++|{supplied})*+"
        joiner, ending = f"[{APOSTROPHES}{INVISIBLE}]+(?<![{UNSPACED_SCRIPTS}]\N{ZERO WIDTH SPACE})", ""
        if profile.colon == "joiner":
            joiner += rf"|(?<!\p{{N}})[{APOSTROPHES}]*:[{APOSTROPHES}]*(?=[\p{{Ll}}\p{{M}}])"
        if profile.apostrophe == "letter":
            ending = rf"(?:(?<!\p{{N}})[{APOSTROPHES}](?![{APOSTROPHES}]))?"
        self._word = regex.compile(
            rf"({letters}(?:(?:{joiner}){letters})*+(?:(?=[.:@_+-]\S){_ADDRESS})?{ending})"
        )

    @property
    def pattern(self) -> str:
        return self._word.pattern

    def split(self, text: str) -> list[str]:
        """Gaps and words by turns, from a gap to a gap. The text's quotes must be marked."""
        return self._word.split(text)

    def split_each(self, texts: Sequence[str]) -> list[list[str]]:
        return [["", text, ""] if text.isalpha() else self._word.split(text) for text in texts]

    def words(self, text: str) -> list[str]:
        return [bare] if (bare := text.rstrip(STOPS)).isalpha() else self._word.findall(mark_quotes(text))

    def words_of_each(self, texts: Iterable[str]) -> list[list[str]]:
        """The `words` of each text. A piece between spaces is read only once."""
        read = cache(lambda piece: [piece] if piece.isalpha() else self._word.findall(piece))
        return [[*chain.from_iterable(map(read, mark_quotes(text).split(" ")))] for text in texts]

    def pieces(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.spans(text)]

    def spans(self, text: str) -> list[Span]:
        """Where the words and the single signs stand, as a treebank would cut the text."""
        found, at = [], 0
        for place, part in enumerate(part.replace(CLOSING, "") for part in self.split(mark_quotes(text))):
            if place % 2:
                found.append((at, at + len(part)))
            elif part != " ":
                found += [(start, start + 1) for start, sign in enumerate(part, at) if not sign.isspace()]
            at += len(part)
        return found


def mark_quotes(text: str) -> str:
    """Tell the quote that closes `'in atl'` from the apostrophe that ends `cihua'`."""
    return _QUOTATION.sub(rf"\1{CLOSING}", text) if "'" in text or "‘" in text else text


def numerals_and_addresses(words: Sequence[str]) -> list[int]:
    """The places, among the words, of Roman numerals and of the parts of web addresses."""
    return [
        at
        for at, word in enumerate(words)
        if not (word.isalpha() and word.strip("ivxlcdmIVXLCDM")) and _NOT_A_WORD.match(word)
    ]

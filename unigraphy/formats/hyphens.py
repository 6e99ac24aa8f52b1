"""Telling a hyphen that breaks a word at the end of a line from one that belongs to the text."""

import re
from collections.abc import Callable

HYPHENS = "-‐¬\N{SOFT HYPHEN}"
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_NEXT_LINE = r"[ \t\r]*\n\s*(?=([^\W\d_]))"

BROKEN_WORD = re.compile(rf"[{HYPHENS}](?<={_LETTER}.){_NEXT_LINE}")
"""A hyphen between a letter and the end of its line, with a letter on the next."""
BROKEN_IN_MANUSCRIPT = re.compile(rf"(?<={_LETTER})(?:=| ?[{HYPHENS}–]){_NEXT_LINE}")
"""Scribes also break a word with a double hyphen, and transcribers with a dash after a space."""

_AFFIX_ENTRY = re.compile(r"\s*(\S+-|\S+\s+\S{1,6}-|.*\t\S+-)\s*")
_LONGEST_ENTRY = 60  # letters


def is_affix_list(previous: str, line: str, following: str) -> bool:
    """Whether `line` ends in a prefix, such as `ni-`: it is short, and so is a neighbour that does too."""
    entries = (
        len(one) < _LONGEST_ENTRY and _AFFIX_ENTRY.fullmatch(one) for one in (line, previous, following)
    )
    return bool(next(entries)) and any(entries)


def broken_words(text: str, pattern: re.Pattern[str], replace: Callable[[str], str]) -> str:
    """Replace what stands between the halves of each broken word."""

    def join(found: re.Match[str]) -> str:
        start, end = found.span()
        *_, previous, line = ("\n" + text[max(0, start - 2 * _LONGEST_ENTRY) : start + 1]).split("\n")
        following = text[end : end + _LONGEST_ENTRY].partition("\n")[0]
        if pattern is BROKEN_WORD and is_affix_list(previous, line, following):
            return found[0]
        if found[1].isupper() and not text[start - 1].isupper():  # Mexico-Tenochtitlan keeps its hyphen
            return found[0][0] + replace(found[0][1:]) if found[0][0] in HYPHENS else found[0]
        return replace(found[0])

    return pattern.sub(join, text)

"""Rewrite rules in the notation of phonology: `hu > w / _ V`. docs/profiles.md describes it.

A rule sees one word. To be quick, words are joined into one text, a word on each line, and each
rule makes one pass over all of them.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Self

import regex

from unigraphy.errors import UserError, unknown
from unigraphy.orthography.characters import (
    ANY_APOSTROPHE,
    INVISIBLE,
    ONE_APOSTROPHE,
    SHAPED_SCRIPTS,
    SHAPING,
)

BOUNDARY = "\n"
NOTHING = {"∅", "0"}
MAX_CONTEXT = 8
MAX_CHOICES, MAX_LETTERS = 2000, 100  # of a class, and of what a rule reads or writes
MAX_GROWTH = 8

_CLASS = re.compile(r"([A-Z]\w*)\s*=(.+)")
_RULE = re.compile(r"([^>/]+)>([^>/]+)(?:/([^/_]*)_([^/_]*))?")
_ITEM = re.compile(r"!?(?:\{[^{}]*\}|[^\s{}]+)")

Span = tuple[int, int]
Classes = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Item:
    """One place in a rule's context: any of these letters, or with `!`, none of them."""

    choices: tuple[str, ...]
    negated: bool


@dataclass(frozen=True)
class Rule:
    letters: str
    replacement: str
    left: tuple[Item, ...]
    right: tuple[Item, ...]
    place: str
    """The file, the line and the rule as it is written there."""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.expression, re.S)

    @property
    def expression(self) -> str:
        """The letters come first, with the left context looked up afterwards: `re` finds literals fastest."""
        behind = ""
        for item in self.left:
            by_width = groupby(sorted(item.choices, key=len), len)  # a look-behind has one width
            if item.negated:
                behind = f"(?<={behind}.)" + "".join(f"(?<!{_any(same)})" for _, same in by_width)
            else:
                behind = "(?:" + "|".join(f"(?<={behind}{_any(same)})" for _, same in by_width) + ")"
        ahead = "".join(
            f"(?!{_any(item.choices)})." if item.negated else _any(item.choices) for item in self.right
        )
        letters = re.escape(self.letters)
        return letters + (f"(?<={behind}{letters})" if behind else "") + (f"(?={ahead})" if ahead else "")

    def apply(self, text: str) -> str:
        if not self.left and not self.right:
            return text.replace(self.letters, self.replacement)
        return self.pattern.sub(self.replacement, text)


_UNSHAPED = Item(tuple(map(chr, SHAPED_SCRIPTS)), negated=True)
PLAIN = [
    *(Rule(kind, "'", (), (), "one apostrophe") for kind in ANY_APOSTROPHE if kind != "'"),
    *(Rule(kind, "", (_UNSHAPED,) * (kind in SHAPING), (), "an invisible character") for kind in INVISIBLE),
]
"""These come before the rules of any profile."""
_NOT_PLAIN = re.compile(f"[{''.join(rule.letters for rule in PLAIN)}]")


def plain(words: Sequence[str]) -> Sequence[str]:
    """Lower-case words with one kind of apostrophe, and without invisible characters."""
    if not _NOT_PLAIN.search("".join(words)):
        return words
    return [new or old for old, new in zip(words, apply(PLAIN, words), strict=True)]


def _any(choices: Iterable[str]) -> str:
    """A context sees hidden letters too."""
    both = sorted(
        {form for choice in choices for form in (choice, choice.upper()) if len(form) == len(choice)}
    )
    if all(len(choice) == 1 for choice in both):
        return f"[{re.escape(''.join(both))}]"
    return "(?:" + "|".join(map(re.escape, both)) + ")"


def hidden(letters: str) -> str:
    """Hide letters from the rules by writing them in capitals, which no rule changes."""
    capitals = letters.upper()
    if capitals.lower() == letters:
        return capitals
    return "".join(letter.upper() if letter.upper().lower() == letter else letter for letter in letters)  # ß


def rewrite(rules: Sequence[Rule], words: Sequence[str]) -> str:
    """The words after the rules, one on each line."""
    text = BOUNDARY + BOUNDARY.join(words) + BOUNDARY
    longest = MAX_GROWTH * len(text) + 200
    for rule in rules:
        if rule.letters in text:
            text = rule.apply(text)
            if len(text) > longest:
                raise UserError(f"the rules make words grow without end: {rule.place}")
    return text[1:-1]


def apply(rules: Sequence[Rule], words: Sequence[str]) -> list[str]:
    """Hidden letters come back in lower case."""
    return unicodedata.normalize("NFC", rewrite(rules, words).lower()).split(BOUNDARY) if words else []


@dataclass(frozen=True)
class Step:
    """What one rule did to a word."""

    rule: str
    marked: str
    """The word before, with the replaced letters in brackets."""
    after: str


@dataclass(frozen=True)
class Trace:
    output: str
    origins: list[Span]
    """For each letter of the output, the letters of the word that it stands for."""
    steps: list[Step]

    @classmethod
    def of(cls, word: str) -> Trace:
        return cls(word, [(at, at + 1) for at in range(len(word))], []).composed()

    def composed(self) -> Self:
        """In lower case, with each letter and its marks as one character where Unicode has one."""
        if self.output.isascii():
            return type(self)(self.output.lower(), self.origins, self.steps)
        output, origins = "", []
        for letter in regex.finditer(r"\X", self.output):
            new = unicodedata.normalize("NFC", letter[0].lower())
            output += new
            origins += [(self.origins[letter.start()][0], self.origins[letter.end() - 1][1])] * len(new)
        return type(self)(output, origins, self.steps)

    def replaced(self, word: str, reason: str) -> Self:
        whole = (self.origins[0][0], self.origins[-1][1])
        return type(self)(word, [whole] * len(word), [*self.steps, Step(reason, f"[{self.output}]", word)])


def trace(rules: Sequence[Rule], word: str, earlier: Trace | None = None) -> Trace:
    """What `apply` does to one word, step by step. The word may be the output of an `earlier` trace."""
    earlier = earlier or Trace.of(word)
    text, origins, steps = BOUNDARY + word + BOUNDARY, list(earlier.origins), list(earlier.steps)
    for rule in rules:
        if rule.letters not in text or (changed := rule.apply(text)) == text:
            continue
        for match in reversed(list(rule.pattern.finditer(text))):
            start, end = match.start() - 1, match.end() - 1
            origins[start:end] = [(origins[start][0], origins[end - 1][1])] * len(rule.replacement)
        steps.append(
            Step(rule.place, rule.pattern.sub(r"[\g<0>]", text)[1:-1].lower(), changed[1:-1].lower())
        )
        text = changed
    found = Trace(text[1:-1], origins, steps).composed()
    return found if found.output not in ("", earlier.output) else earlier


def lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a profile's file, without comments and spare spaces."""
    for number, line in enumerate(unicodedata.normalize("NFC", text).splitlines(), 1):
        if written := " ".join(line.partition(";")[0].replace("→", ">").replace("->", ">").split()):
            yield number, written


def parse(text: str, file: str, classes: Classes) -> list[Rule]:
    """The rules of one file. The classes that it defines are added to `classes`."""
    return [rule for number, line in lines(text) for rule in parse_line(line, file, number, classes)]


def parse_line(line: str, file: str, number: int, classes: Classes) -> list[Rule]:
    try:
        if definition := _CLASS.fullmatch(line):
            classes[definition[1]] = _choices(definition[2], classes)
            return []
        return _rules(line, f"{file}:{number}  {line}", classes)
    except ValueError as error:
        raise UserError(f"{file}, line {number}: {error}") from None


def _rules(written: str, place: str, classes: Classes) -> list[Rule]:
    parts = _RULE.fullmatch(written)
    if not parts or "\\" in written:
        raise ValueError(f"'{written}' is not a rule. Write 'hu > w', or 'hu > w / _ V' with a context.")
    letters, replacements = _read(parts[1], classes), _choices(parts[2], classes)
    if len(replacements) == 1:
        replacements *= len(letters)
    if len(replacements) != len(letters):
        raise ValueError(
            f"{len(letters)} spellings cannot become {len(replacements)}. Give one, or one each."
        )
    if "" in letters or BOUNDARY in letters + replacements:
        raise ValueError("a rule replaces letters with letters. '#' belongs in its context, after '/'.")
    left, right = (_context(side or "", classes) for side in parts.group(3, 4))
    pairs = dict.fromkeys(zip(letters, replacements, strict=True))
    return [Rule(old, new, left, right, place) for old, new in pairs]


def _context(written: str, classes: Classes) -> tuple[Item, ...]:
    items = _ITEM.findall(written)
    if len(items) > MAX_CONTEXT:
        raise ValueError(f"a context has at most {MAX_CONTEXT} parts on each side.")
    return tuple(Item(_read(item.lstrip("!").strip("{}"), classes), item[0] == "!") for item in items)


def _read(written: str, classes: Classes) -> tuple[str, ...]:
    """Letters that a rule looks for. Any apostrophe stands for them all."""
    return tuple(choice.translate(ONE_APOSTROPHE) for choice in _choices(written, classes))


def _choices(written: str, classes: Classes) -> tuple[str, ...]:
    choices: list[str] = []
    for name in written.replace("◌", "").replace(",", " ").split():
        if name in classes:
            choices += classes[name]
        elif name != name.lower():
            raise ValueError(unknown("class", name, classes) + " Write letters in lower case.")
        else:
            choices.append("" if name in NOTHING else name.replace("#", BOUNDARY))
        if len(choices) > MAX_CHOICES or len(name) > MAX_LETTERS:
            raise ValueError(f"a part has at most {MAX_CHOICES:,} choices, of at most {MAX_LETTERS} letters.")
    if not choices:
        raise ValueError("a rule or class has an empty part. Write ∅ or 0 for nothing.")
    return tuple(choices)

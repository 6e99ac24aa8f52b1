"""Rules worth trying, read off the places where two spellings of a word differ."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from unigraphy.orthography import rules

LONGEST = 3  # letters that a rule reads or writes
EDGE = "#"
VOWELS = "aeiouáéíóúäëïöüāēīōū"
GLIDES = "iuyw"
CLASSES = {"V": tuple(VOWELS), "Front": tuple("eiéíëïēī")}
FEWEST_PLACES, FEWEST_ON_A_SIDE = 7, 4
"""A change that is seen beside fewer different letters belongs to a stem or an affix, not to a spelling."""
REGULAR = 0.3
"""The least share of its places in which one source makes a change against another."""

_BARE_MARK = re.compile(r"(?<![^\s{!])(?=[\u0300-\u036f])")

Edit = tuple[str, str]
Place = tuple[str, str]
"""The two letters before, and the two after."""


class Context(NamedTuple):
    """One side of a rule's context. The default holds anywhere."""

    letters: frozenset[str] = frozenset()
    is_negated: bool = True

    def holds(self, letter: str) -> bool:
        return (letter in self.letters) != self.is_negated

    def __str__(self) -> str:
        names = [name for name, members in CLASSES.items() if self.letters == set(members)]
        listed = " ".join(names or sorted(self.letters))
        return listed and "!" * self.is_negated + (f"{{{listed}}}" if " " in listed else listed)

    def size(self) -> float:
        """How much there is to read."""
        return len(str(self).split()) ** 0.7


class Proposal(NamedTuple):
    old: tuple[str, ...]
    new: tuple[str, ...]
    left: Context = Context()
    right: Context = Context()

    def __str__(self) -> str:
        context = f" / {self.left} _ {self.right}" if self.left.letters or self.right.letters else ""
        written = f"{' '.join(self.old)} > {' '.join(new or '∅' for new in self.new)}{context}"
        return _BARE_MARK.sub("◌", " ".join(written.split()))

    def rules(self) -> list[rules.Rule]:
        return rules.parse_line(str(self), "", 0, CLASSES)

    def size(self) -> float:
        return len(self.old[0]) + (not self.new[0]) + self.left.size() + self.right.size()


@lru_cache(1 << 17)
def differences(word: str, other: str) -> list[tuple[Edit, Place]]:
    """The edits that would bring `word` nearer to `other`. A rule cannot insert, so that takes a letter."""
    word, other, found = f"##{word}##", f"##{other}##", []

    def add(start: int, end: int, new: str) -> None:
        if (
            EDGE not in word[start:end]
            and 0 < end - start <= LONGEST >= len(new)
            and _is_spelling(word[start:end], new)
        ):
            found.append(((word[start:end], new), (word[start - 2 : start], word[end : end + 2])))

    for kind, start, end, first, last in _stretches(word, other):
        new = other[first:last]
        add(start, end, new)
        if kind != "replace":
            add(start - 1, end, word[start - 1] + new)
            add(start, end + 1, new + word[end])
        elif end - start > 1 and len(new) > 1:
            add(start, start + 1, new[0])
            add(end - 1, end, new[-1])
    return found


@lru_cache(1 << 14)
def _is_spelling(old: str, new: str) -> bool:
    """Spellings differ in how they write a sound. A syllable more makes another word."""
    if any(len(side) > 1 and unicodedata.combining(side[0]) for side in (old, new)):
        return False  # a mark belongs to the letter before it
    kinds = [
        {letter in VOWELS for letter in side if letter not in GLIDES and letter.isalpha()}
        for side in (old, new)
    ]
    shared = set(old) & set(new)
    differing = {
        letter in VOWELS for letter in old + new if letter.isalpha() and letter not in {*GLIDES, *shared}
    }
    return len(differing) < 2 and (
        kinds[0] == kinds[1] or len(kinds[0] | kinds[1]) < 2 or differing == {False}
    )


def _stretches(word: str, other: str) -> Iterator[tuple[str, int, int, int, int]]:
    start = first = 0
    for block in Levenshtein.editops(word, other).as_matching_blocks():
        if block.a > start or block.b > first:
            yield "replace" if block.a > start and block.b > first else "", start, block.a, first, block.b
        start, first = block.a + block.size, block.b + block.size


def propose(
    seen: Mapping[Edit, Mapping[int, list[Place]]], words: Mapping[int, Iterable[str]]
) -> dict[Proposal, int]:
    """Each proposal with the number of differences that it would remove.

    A group is one source as compared with one other. `seen` has each edit's places by group, and `words`
    all of each group's linked words, whether they differ or not.
    """
    texts = {group: f"#{'##'.join(linked)}#" for group, linked in words.items()}
    found: dict[Proposal, int] = {}
    families: dict[object, dict[Edit, int]] = defaultdict(dict)
    for (old, new), by_group in seen.items():
        places = [place for some in by_group.values() for place in some]
        if family := _family(old, new):
            families[family][old, new] = len(places)
        groups = [group for group, some in by_group.items() if len(set(some)) >= FEWEST_PLACES / 2]
        if not groups or len(set(places)) < FEWEST_PLACES:
            continue
        best = max(groups, key=lambda group: len(set(by_group[group])) ** 2 / texts[group].count(old))
        hits = _neighbours(by_group[best])
        trials = Counter(re.findall(f"{re.escape(old)}(?<=(.){re.escape(old)})(?=(.))", texts[best]))
        everywhere, surroundings = _neighbours(places), set(places)
        for left, right in _contexts(hits, trials):
            hit, tried, total = (
                sum(count for (a, b), count in counts.items() if left.holds(a) and right.holds(b))
                for counts in (hits, trials, everywhere)
            )
            if lower_bound(min(hit, tried), tried) >= REGULAR and _is_varied(
                [(a, b) for a, b in surroundings if left.holds(a[-1]) and right.holds(b[0])], old
            ):
                found[Proposal((old,), (new,), left, right)] = total
    for members in families.values():
        if members and sum(members.values()) >= FEWEST_PLACES:
            olds, news = zip(*sorted(members), strict=True)
            found[Proposal(olds, news)] = sum(members.values())
    return found


def lower_bound(hits: Any, trials: Any, z: float = 2.0) -> Any:
    """Wilson's lower bound on a proportion, for numbers or arrays."""
    spread = z * (hits * (trials - hits) / (trials + 1e-9) + z * z / 4) ** 0.5
    return (hits + z * z / 2 - spread) / (trials + z * z)


def _is_varied(places: list[Place], old: str) -> bool:
    """One letter at the edge of words needs variety only on its inner side."""
    sides = [{place[side] for place in places} for side in (0, 1)]
    return len(places) >= FEWEST_PLACES and all(
        len(side) >= FEWEST_ON_A_SIDE or (len(old) == 1 and side == {2 * EDGE}) for side in sides
    )


def _neighbours(places: Iterable[Place]) -> Counter[tuple[str, str]]:
    return Counter((before[-1], after[0]) for before, after in places)


def _family(old: str, new: str) -> object:
    """Edits that are one habit of writing: doubling a vowel, or putting a certain mark on any letter."""
    if old == 2 * new:
        return "doubled", new in VOWELS
    old, new = (unicodedata.normalize("NFD", side) for side in (old, new))
    is_mark = len(old) > 1 and old[0] == new[:1] and all(map(unicodedata.combining, old[1:] + new[1:]))
    return is_mark and (old[1:], new[1:])


def _contexts(
    hits: Counter[tuple[str, str]], trials: Counter[tuple[str, str]]
) -> set[tuple[Context, Context]]:
    """Each side's likely contexts, alone and with the best for the other side."""
    found = {(Context(), Context())}
    for side in (0, 1):
        for first in _side_contexts(hits, trials, side):
            own_hits, own_trials = (
                Counter({pair: count for pair, count in counts.items() if first.holds(pair[side])})
                for counts in (hits, trials)
            )
            for second in [Context(), *_side_contexts(own_hits, own_trials, 1 - side)[:1]]:
                found.add((second, first) if side else (first, second))
    return found


def _side_contexts(
    hits: Counter[tuple[str, str]], trials: Counter[tuple[str, str]], side: int
) -> list[Context]:
    """A class that fits; all letters but those beside which the change is rare; or those that favour it."""
    hit, tried = Counter[str](), Counter[str]()
    for by_letter, by_pair in ((hit, hits), (tried, trials)):
        for pair, count in by_pair.items():
            by_letter[pair[side]] += count
    bar = max(REGULAR, hit.total() / max(1, tried.total()) / 2)
    against = {
        one for one, count in tried.items() if 1 - lower_bound(max(0, count - hit[one]), count, 1.5) < bar
    }
    favouring = {one for one, count in hit.items() if count >= max(2, bar * tried[one])}
    if not against or not favouring:
        return []
    classes = [
        Context(frozenset(members), negated) for members in CLASSES.values() for negated in (False, True)
    ]
    fitting = [
        one
        for one in classes
        if sum(hit[letter] for letter in favouring if one.holds(letter))
        > 0.9 * sum(map(hit.__getitem__, favouring))
        and sum(tried[letter] for letter in against if one.holds(letter))
        < 0.2 * sum(map(tried.__getitem__, against))
    ]
    listed = [Context(frozenset(against)), Context(frozenset(favouring), False)]
    return fitting + [one for one in sorted(listed, key=Context.size) if len(one.letters) <= 5]

"""Each row's language, from its own words, the rows around it and what its file says of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, compress, count, repeat
from operator import is_

from unigraphy.errors import UserError
from unigraphy.orthography.languages.evidence import KNOWN, UNKNOWN, Judge, Verdict, judge_of, words_of
from unigraphy.orthography.profile import LETTERS
from unigraphy.schemas.profile import Profile

FOREIGN_SOURCE, FEWEST_FOREIGN = 0.8, 0.1
"""A source is foreign if these shares of its decided rows, and of all its rows, are."""
SAMPLE_ROWS = 1000
FOR_ANY_LANGUAGE = ("none", "paper")
"""The targets that treat every line alike."""
MOST_NATIVE_ROWS = 0.03  # in a text that is refused
SENTENCE_WORDS, FEWEST_SENTENCES, FEWEST_WORDS = 5, 3, 200


def identify(texts: Sequence[str], profile: Profile, marks: Sequence[str | None] = ()) -> list[str | None]:
    """The language of each row of one source. `marks` are the file's own codes for them, if it has any.

    Rows that share a mark count as a source of their own, so a mark decides what their words leave open.
    The profile's language is None if the profile gives it no code.
    """
    own = next(iter(profile.languages), None)
    codes = {mark: _code(mark, profile) for mark in set(marks)}
    if LETTERS not in profile.files:
        return [codes[mark] or own for mark in marks] or [own] * len(texts)
    if not any(codes.values()):
        return _identify(texts, judge_of(profile), own, None)
    places = defaultdict(list)
    for place, mark in enumerate(marks):
        places[codes[mark]].append(place)
    found: dict[int, str | None] = {}
    for code, same in places.items():
        found |= zip(same, _identify([texts[at] for at in same], judge_of(profile), own, code), strict=True)
    return [found[place] for place in range(len(texts))]


def is_foreign(language: str | None, profile: Profile) -> bool:
    """A profile that cannot tell languages apart takes every row for its own."""
    return language is not None and language not in profile.languages and LETTERS in profile.files


def foreign_lines(lines: Sequence[str], profile: Profile, marks: Sequence[str | None] = ()) -> list[int]:
    """The places of the lines that must not be respelt, among those of one file or one block of it."""
    languages = identify(lines, profile, marks)
    foreign = {language for language in set(languages) if is_foreign(language, profile)}
    return [place for place, language in enumerate(languages) if language in foreign] if foreign else []


def refuse_if_foreign(lines: Sequence[str], foreign: Sequence[int], profile: Profile) -> None:
    """Refuse running text that is nearly all `foreign`, if the user named no profile."""
    if not profile.is_assumed or not foreign:
        return
    others = set(range(len(lines))).difference(foreign)
    if sum(bool(lines[place].strip()) for place in others) > MOST_NATIVE_ROWS * len(foreign):
        return
    lengths = [len(lines[place].split()) for place in _sample(foreign) if lines[place].strip()]
    sentences = [length for length in lengths if length >= SENTENCE_WORDS]
    is_word_list = 2 * sum(sentences) < sum(lengths)
    if not is_word_list and (len(sentences) >= FEWEST_SENTENCES or sum(sentences) >= FEWEST_WORDS):
        raise UserError(
            "this text is not Nahuatl, whose rules apply unless you name a profile. Use --profile none to "
            "leave its spelling as it is, or make a profile for its language with `unigraphy profile learn`. "
            "With --profile nahuatl, only its Nahuatl rows are respelt and trained on."
        )


def _code(mark: str | None, profile: Profile) -> str | None:
    """`es-MX` gives `spa`, and any code of the profile's language gives the profile's first."""
    code = re.split("[-_ ]", (mark or "").strip().casefold().removeprefix("x-"))[0]
    code = KNOWN.get(code, code)
    if code in (*profile.languages, *profile.varieties):
        return next(iter(profile.languages), None)
    return None if code in ("", UNKNOWN, "mul", "mis", "zxx") else code


def _identify(texts: Sequence[str], judge: Judge, own: str | None, mark: str | None) -> list[str | None]:
    verdicts, mark = judge.verdicts(texts), None if mark == own else mark
    if Verdict.FOREIGN not in verdicts and not mark:
        return [own] * len(texts)
    places = _places(verdicts)
    if places[Verdict.NATIVE] and places[Verdict.FOREIGN]:
        places = _places(_reconsidered(texts, verdicts, places, judge))
    native, foreign = len(places[Verdict.NATIVE]), len(places[Verdict.FOREIGN])
    usual = None
    if mark:
        usual = mark if foreign >= native else None
    elif foreign > max(FOREIGN_SOURCE * (foreign + native), FEWEST_FOREIGN * len(texts)):
        languages = Counter(judge.likeliest(texts[at]) for at in _sample(places[Verdict.FOREIGN]))
        usual = languages.most_common(1)[0][0]
    found = [own] * len(texts)
    for at in places[Verdict.UNCLEAR] if usual else []:
        found[at] = usual
    for at in places[Verdict.FOREIGN]:
        found[at] = judge.likeliest(texts[at], usual or UNKNOWN)
    return found


def _places(verdicts: Sequence[Verdict]) -> dict[Verdict, list[int]]:
    return {kind: [*compress(count(), map(is_, verdicts, repeat(kind)))] for kind in Verdict}


def _reconsidered(
    texts: Sequence[str], verdicts: list[Verdict], places: dict[Verdict, list[int]], judge: Judge
) -> list[Verdict]:
    """The decided rows tell more about their words, as in a cache language model.

    So a variety that the profile has not met is not foreign in its odder rows, and a foreign language
    is not native in its plainer ones.
    """
    (foreign, per_foreign), (native, per_native) = (
        _counted(texts, places[kind]) for kind in (Verdict.FOREIGN, Verdict.NATIVE)
    )
    leanings = {
        word: word in native
        for word, uses in foreign.items()
        if word.islower()
        and (native[word] * per_native >= uses * per_foreign if word in native else uses > 1)
    }
    again = verdicts.copy()
    for at in places[Verdict.FOREIGN] + places[Verdict.UNCLEAR]:
        if not leanings.keys().isdisjoint(words_of(texts[at])):
            again[at] = judge.verdict(texts[at], leanings)
    return again


def _counted(texts: Sequence[str], places: Sequence[int]) -> tuple[Counter[str], float]:
    """The words of a sample of these rows, and how many rows each of the sample stands for."""
    sample = _sample(places)
    return Counter(chain.from_iterable(texts[at].split() for at in sample)), len(places) / len(sample)


def _sample(places: Sequence[int]) -> Sequence[int]:
    return places[:: len(places) // SAMPLE_ROWS + 1]

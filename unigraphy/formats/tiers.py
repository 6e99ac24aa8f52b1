"""Tiers of timed annotations: what ELAN and Praat share. It finds the text and the translation by name."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from unigraphy.errors import UserError, unknown
from unigraphy.formats.batches import Options
from unigraphy.formats.languages import (
    choose_translation,
    find_named,
    language_in,
    names_language,
    no_such_translation,
    says_translation,
    words_of,
)
from unigraphy.formats.passages import Passage, Span, timed
from unigraphy.schemas.sources import column_name

_TEXT = re.compile(
    r"tx|txt|texte?o?|trs|transc\w*|or(th?o?|thog\w+|togr\w+)|utt(erances?)?|frases?|phrases?|sentences?"
    r"|oracion(es)?|enunciados?|speech|vernacular"
)
_WORDS = re.compile(r"words?|wd|palabras?|mots?|tokens?")
_ANALYSIS = re.compile(
    r"ref|id|segnum|notes?|notas?|nt|com(ments?|entarios?|mentaires?)?|gestures?|gest|morph\w*|morf\w*|mb|ge"
    r"|gl|gls|gloss(es)?|glosas?|ps|pos|msa|cf|phon\w*|fon\w*|ph|ipa|syl\w*|silabas?|tones?|tonos?|noises?"
    r"|title|lemma|pitch|f0|silences?|pauses?|labels?|background|topics?|lit"
)
_SPEAKER = re.compile(r"spk|speaker|hablante|locuteur|loc|participante?|[a-z]")
LEAST_SHARE = 0.2
"""Of the fullest tier's letters. With fewer, a tier is not the transcription, whatever its name."""
MOST_SPEAKERS = 30


class Annotation(NamedTuple):
    start: float | None
    end: float | None
    spans: list[Span]
    unit: str = ""
    """Annotations that refer to one parent have its id here."""

    def text(self) -> str:
        return Passage(0, self.spans).text()


@dataclass(eq=False)
class Tier:
    name: str
    annotations: list[Annotation] = field(default_factory=list)
    """Those that hold text, in order."""
    kind: str = ""
    """ELAN's linguistic type."""
    speaker: str | None = None
    parent: Tier | None = None

    @property
    def role(self) -> str:
        """Its name without its speaker's: `tx` for `tx@A`, and `phrase-txt-nah` for `A_phrase-txt-nah`."""
        return re.sub(r"@.*|^[^_]{1,20}_(?=\w+-\w+-)", "", self.name)

    def is_a(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.fullmatch, words_of(self.role)))

    @cached_property
    def sample(self) -> list[str]:
        return [annotation.text() for annotation in self.annotations[:: len(self.annotations) // 200 + 1]]

    @property
    def letters(self) -> float:
        """About how many it holds."""
        return sum(map(str.isalpha, "".join(self.sample))) * len(self.annotations) / max(1, len(self.sample))

    @property
    def holds_text(self) -> bool:
        """Not numbers, such as pitches, nor a few labels over and over."""
        has_letters = sum(any(map(str.isalpha, text)) for text in self.sample) > len(self.sample) / 20
        return has_letters and len(set(self.sample)) > len(self.sample) / 20

    @property
    def holds_words(self) -> bool:
        """One at a time. The name alone does not tell: `MOT` may be a mother, and `mot` French."""
        return self.is_a(_WORDS) and sum(text.count(" ") for text in self.sample) <= len(self.sample)

    def ancestors(self) -> list[Tier]:
        found: list[Tier] = []
        while (parent := (found[-1] if found else self).parent) and parent not in found:
            found.append(parent)
        return found


def tier_passages(tiers: Sequence[Tier], media: str | None, file: object, options: Options) -> list[Passage]:
    """The annotations of the text's tiers in order of time, each with its translation."""
    texts = _named(tiers, options.tier, file) if options.tier else _obvious(tiers, file, options)
    translations = _translation_tiers([tier for tier in tiers if tier not in texts], texts, file, options)
    timed_passages = []
    for tier in texts:
        translated = _translated(tier, _belonging_to(tier, translations, texts))
        for annotation, translation in zip(tier.annotations, translated, strict=True):
            cells = {"translation": translation, "tier": tier.name, "speaker": tier.speaker, "media": media}
            cells |= timed(annotation.start, annotation.end)
            timed_passages.append((annotation.start or 0, Passage(0, annotation.spans, cells)))
    passages = [passage for _, passage in sorted(timed_passages, key=lambda pair: pair[0])]
    for number, passage in enumerate(passages, 1):
        passage.line = number
    return passages


def _matching(tiers: Sequence[Tier], wanted: str) -> list[Tier]:
    """`tx` stands for `tx@A` and `tx@B` too, and `Ana,Luis` for both."""
    pattern = column_name(wanted)
    same = [
        tier for tier in tiers if pattern == (name := column_name(tier.name)) or fnmatchcase(name, pattern)
    ]
    if "," in wanted and not same:
        parts = [_matching(tiers, part) for part in wanted.split(",")]
        return [tier for tier in tiers if any(tier in part for part in parts)] if all(parts) else []
    return same or [tier for tier in tiers if column_name(tier.role) == pattern]


def _named(tiers: Sequence[Tier], wanted: str, file: object) -> list[Tier]:
    if not (found := _matching(tiers, wanted)):
        raise UserError(
            f"{file}: {unknown('tier', wanted, [tier.name for tier in tiers if tier.annotations])}"
        )
    return found


def _is_translation(tier: Tier) -> bool:
    words = {*words_of(tier.role)}
    if {"phrase", "gls"} <= words:  # as FLEx names it
        return True
    if tier.role == "%spa":  # CHAT's speech acts
        return False
    if tier.is_a(_ANALYSIS) or tier.is_a(_WORDS) or {"txt", "tx", "transcription", "transcripcion"} & words:
        return False
    return says_translation(tier.role) or says_translation(tier.kind) or language_in(tier.role) is not None


def _obvious(tiers: Sequence[Tier], file: object, options: Options) -> list[Tier]:
    """The tiers whose names say that they are the transcription; or else the speakers' own; or the words."""
    told = _matching(tiers, options.translation) if options.translation else []
    filled = [tier for tier in tiers if tier.annotations and tier not in told]
    plain = [
        tier for tier in filled if tier.holds_text and not (_is_translation(tier) or tier.is_a(_ANALYSIS))
    ]
    whole = [tier for tier in plain if not tier.holds_words]
    fullest = max((tier.letters for tier in plain), default=0)
    for found in (
        [tier for tier in whole if names_language(tier.role, options.languages)],
        [tier for tier in whole if tier.is_a(_TEXT)],
        [tier for tier in whole if any(map(_TEXT.fullmatch, words_of(tier.kind)))],
        whole if _take_turns(_tops(whole)) else [],
        [tier for tier in whole if tier.speaker or tier.is_a(_SPEAKER)],
        whole,
        plain,
        filled if len(filled) == 1 else [],
    ):
        if not (tops := _tops(found)) or sum(tier.letters for tier in tops) < LEAST_SHARE * fullest:
            continue
        owners = {tier.speaker or (tier.name if tier.is_a(_SPEAKER) else "") for tier in tops} - {""}
        if len({words_of(tier.role) for tier in tops}) == 1 or len(tops) == len(owners) or _take_turns(tops):
            return tops
        break
    if not filled:
        return []
    names = ", ".join(tier.name for tier in tiers if tier.annotations)
    raise UserError(f"{file} has several tiers: {names}. Name the text's with --tier, as A or A,B.")


def _tops(tiers: list[Tier]) -> list[Tier]:
    return [tier for tier in tiers if not any(ancestor in tiers for ancestor in tier.ancestors())]


def _take_turns(tiers: list[Tier]) -> bool:
    """Speakers mostly do. A translation or a note shares its times with the text."""
    has_points = any(one.start == one.end for tier in tiers for one in tier.annotations[:1])
    if has_points or not 1 < len(tiers) <= MOST_SPEAKERS:
        return False
    return all(
        sum(map(bool, _translated(first, second))) < len(first.annotations) / 2
        for first, second in permutations(tiers, 2)
    )


def _translation_tiers(tiers: list[Tier], texts: list[Tier], file: object, options: Options) -> list[Tier]:
    """Those of one language, for any number of speakers."""
    found = [tier for tier in tiers if tier.annotations and _is_translation(tier)]
    if wanted := options.translation:
        of_language = find_named(wanted, [tier.role for tier in found])
        if not (found := _matching(tiers, wanted) or [tier for tier in found if tier.role in of_language]):
            raise no_such_translation(file, wanted, [tier.name for tier in tiers if tier.annotations])
        return found
    if any(tier.holds_words or _is_translation(tier) for tier in texts):
        return []
    counts: Counter[str] = Counter()
    for tier in found:
        counts[language_in(tier.role) or ""] += len(tier.annotations)
    chosen = choose_translation(counts, None, file)
    return [tier for tier in found if (language_in(tier.role) or "") == chosen]


def _belonging_to(text: Tier, translations: list[Tier], texts: list[Tier]) -> Tier | None:
    """The translation of this speaker's tier: by descent, by speaker, or because there is no other."""
    family, suffix = {text, *text.ancestors()}, text.name.partition("@")[2]
    related = [tier for tier in translations if family & {*tier.ancestors()}]
    free = [tier for tier in translations if not tier.parent]
    same_speaker = [
        tier
        for tier in free
        if (text.speaker and tier.speaker == text.speaker) or (suffix and tier.name.endswith(f"@{suffix}"))
    ]
    anyones = [tier for tier in free if len(texts) == 1 or not (tier.speaker or "@" in tier.name)]
    return max(related or same_speaker or anyones, key=lambda tier: len(tier.annotations), default=None)


def _translated(text: Tier, translation: Tier | None) -> list[str | None]:
    """For each annotation, those that share its parent, or else those that mostly overlap it in time."""
    others = translation.annotations if translation else []
    by_unit = defaultdict(list)
    for other in others:
        by_unit[other.unit].append(other)
    with_times = sorted(
        (
            (one.start, one.end, at)
            for at, one in enumerate(others)
            if one.start is not None and one.end is not None
        )
    )
    middles = [(start + end) / 2 for start, end, _ in with_times]
    found = []
    for annotation in text.annotations:
        same = by_unit.get(annotation.unit, []) if annotation.unit else []
        start, end = annotation.start, annotation.end
        if not same and start is not None and end is not None:
            within = with_times[bisect_left(middles, start) : bisect_left(middles, end)]
            covered = sum(min(end, last) - max(start, first) for first, last, _ in within)
            spanned = max(end, within[-1][1]) - min(start, within[0][0]) if within else 0
            same = [others[at] for *_, at in within] if covered > spanned / 2 else []
        found.append(" ".join(other.text() for other in same) or None)
    return found

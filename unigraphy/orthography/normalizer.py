"""A profile's rules, applied to words and texts."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress
from operator import ne

from unigraphy.errors import UserError, unknown
from unigraphy.orthography import rules
from unigraphy.orthography.loans import loans_of
from unigraphy.orthography.profile import CLASSES
from unigraphy.orthography.tokenizer import CLOSING, Tokenizer, mark_quotes, numerals_and_addresses
from unigraphy.schemas.profile import Profile, Target

UNCHANGED = "none"
FOLD = "fold"
COMMENT = "#"
MAX_REMEMBERED = 1_000_000  # word types
MAX_PASSES = 30
INITIALS = frozenset("BCDFGHJKLMNPQRSTVWXZ")  # alone, as in J. Pérez; a vowel may be a word

_COMMENT_LINE = re.compile(f"^({COMMENT}.*)", re.MULTILINE)


class Normalizer:
    """Respells text into one target. Each word type goes through the rules once, and is remembered.

    The first pass reads the word in its own spelling. Further passes read it in the target's until
    nothing changes, so that normalizing twice is the same as normalizing once.
    """

    def __init__(self, profile: Profile, to: str = "unigraphy", spelling: str | None = None) -> None:
        self.profile, self.to = profile, to
        self.target = _target(profile, to)
        if spelling and spelling not in profile.spellings:
            raise UserError(unknown("spelling", spelling, profile.spellings))
        self.rules, self.own_rules = self._rules(None if to == FOLD else spelling), self._rules(to)
        self.loans = loans_of(profile)
        self._protects = not self.target.as_printed and to != FOLD
        self._respelt: dict[str, str] = {}
        self._forms: dict[str, str] = {}
        self._traces: dict[str, rules.Trace] = {}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.profile)

    def normalize(self, text: str) -> str:
        """Respell the words. Case, punctuation, spacing and lines that start with `#` stay."""
        sections = split_comments(text)
        sections[::2] = [self.respell_marked(mark_quotes(section)) for section in sections[::2]]
        return "".join(sections)

    def normalize_around(self, line: str, spared: Sequence[rules.Span]) -> str:
        """Respell a line, but for the words that begin in one of the `spared` spans."""
        if line.startswith(COMMENT):
            return line
        parts = [part.replace(CLOSING, "") for part in self.tokenizer.split(mark_quotes(line))]
        starts, left = list(accumulate(map(len, parts)))[::2], {start for start, _ in spared}
        both = zip(starts, parts[1::2], self.respell(parts[1::2]), strict=False)
        parts[1::2] = [old if start in left else new for start, old, new in both]
        return "".join(parts)

    def respell_marked(self, text: str) -> str:
        parts = self.tokenizer.split(text)
        parts[1::2] = self.respell(parts[1::2])
        return "".join(parts).replace(CLOSING, "")

    def respell(self, words: Sequence[str]) -> list[str]:
        """Each word in the target spelling, in its own case."""
        return remembering(self._respelt, self.compute_respelt, words)

    def forms(self, words: Sequence[str]) -> list[str]:
        """Each word as models know it: in lower case, then in the target spelling."""
        return remembering(self._forms, self.compute_forms, words)

    def remember(self, forms: Iterable[tuple[str, str]]) -> None:
        """Words whose `forms` are known already."""
        self._forms.update(forms)

    def tokens(self, text: str) -> list[str]:
        return self.forms(self.tokenizer.words(text))

    def all_tokens(self, texts: Iterable[str]) -> tuple[list[str], list[int]]:
        """The `tokens` of one text after another, and how many each has."""
        by_text = self.tokenizer.words_of_each(texts)
        return self.forms([*chain.from_iterable(by_text)]), [*map(len, by_text)]

    def trace(self, word: str) -> rules.Trace:
        """How a word gets its form, step by step."""
        return remembering(self._traces, lambda new: [*map(self._trace, new)], [word])[0]

    def _trace(self, word: str) -> rules.Trace:
        found = rules.Trace.of(word)
        if self._is_left_alone(word):
            return found
        if not self.target.as_printed:
            found = rules.trace(rules.PLAIN, found.output, found)
        if self._excepted([found.output]) != [found.output]:
            found = found.replaced(self._excepted([found.output])[0], "an exception")
        for number in range(1 if self.target.as_printed else MAX_PASSES):
            before = found.output
            found = rules.trace(self.own_rules if number else self.rules, self._hide([before])[0], found)
            if found.output == before and (number or self.rules == self.own_rules):
                break
        return found

    def _rules(self, spelling: str | None) -> list[rules.Rule]:
        reading = self.profile.spellings.get(spelling or "", self.profile.reading)
        return read_rules(self.profile, (*([] if self.target.as_printed else reading), *self.target.rules))

    def compute_respelt(self, words: Sequence[str]) -> list[str]:
        """`respell` without its memory."""
        words = composed(words)
        lower = list(map(str.lower, words))
        respelt = [
            form if small == word else word if form == small else self._in_case(word, form)
            for word, small, form in zip(words, lower, self._convert(lower), strict=True)
        ]
        for at, word in enumerate(words) if self._protects and ":" in "".join(words) else []:
            if colon := self.loans.colon_after_loan(word):
                new = word[: colon + 1] + self.compute_respelt([word[colon + 1 :]])[0]
                # If the colon would then read as a mark of length, a second pass would respell the loan.
                respelt[at] = new if self.loans.colon_after_loan(new) else word
        return respelt

    def compute_forms(self, words: Sequence[str]) -> list[str]:
        """`forms` without its memory."""
        words = rules.plain([*map(str.lower, words)])
        # Where only the apostrophes that Unicode calls letters can end a word, `fold` drops them there.
        if self.to == FOLD and self.profile.apostrophe == "joiner":
            words = [word.strip("'") or word for word in words]
        return self._convert(words)

    def _convert(self, written: Sequence[str]) -> list[str]:
        words = written = composed(written)
        if not self.target.as_printed:
            words = rules.plain(words)
        forms = self._pass(self.rules, self._excepted(words))
        if self.target.as_printed:
            return forms
        places = range(len(words))
        moving = list(compress(places, map(ne, words, forms)) if self.rules == self.own_rules else places)
        for _ in range(MAX_PASSES):
            if not (before := list(map(forms.__getitem__, moving))):
                break
            after = self._pass(self.own_rules, before)
            if sum(map(len, after)) > rules.MAX_GROWTH * sum(map(len, words)) + 200:
                raise UserError(f"the rules of {self.to} make words grow each time that they are read again.")
            changed = dict(compress(zip(moving, after, strict=True), map(ne, before, after)))
            for at, form in changed.items():
                forms[at] = form
            moving = list(changed)
        for at in numerals_and_addresses(words):
            forms[at] = written[at]
        return forms

    def _pass(self, ordered: Sequence[rules.Rule], words: Sequence[str]) -> list[str]:
        found = rules.apply(ordered, self._hide(words))
        return [new or old for old, new in zip(words, found, strict=True)] if "" in found else found

    def _hide(self, words: Sequence[str]) -> Sequence[str]:
        return self.loans.hide(words) if self._protects else words

    def _excepted(self, words: Sequence[str]) -> Sequence[str]:
        return words if self.target.as_printed else list(map(self.loans.exceptions.get, words, words))

    def _is_left_alone(self, word: str) -> bool:
        if self.target.as_printed:
            return False
        is_name = word[0].isupper() and (word in INITIALS or self.loans.is_name(word.lower()))
        return (self._protects and is_name) or bool(numerals_and_addresses([word]))

    def _in_case(self, word: str, form: str) -> str:
        if self._is_left_alone(word):
            return word
        if word[1:] == word[1:].lower():
            return form[0].upper() + form[1:]
        if word.isupper():
            return form.upper()
        # A capital inside the word, as in toTahtzin, goes to the first letter that stands for it.
        letters, done, trace = [], 0, self._trace(word)
        for letter, (start, end) in zip(trace.output, trace.origins, strict=True):
            fresh = word[max(start, done) : end]
            letters.append(letter if fresh == fresh.lower() else letter.upper())
            done = end
        return "".join(letters)


def split_comments(text: str) -> list[str]:
    """Text and comment lines by turns."""
    return _COMMENT_LINE.split(text) if COMMENT in text else [text]


def composed(words: Sequence[str]) -> Sequence[str]:
    if unicodedata.is_normalized("NFC", " ".join(words)):
        return words
    return [unicodedata.normalize("NFC", word) for word in words]


def remembering[T](
    memory: dict[str, T], compute: Callable[[list[str]], list[T]], words: Sequence[str]
) -> list[T]:
    """Another thread may empty the memory at any time, so each word is looked up just once."""
    found: list = [*map(memory.get, words)]
    if not (places := [at for at, value in enumerate(found) if value is None]):
        return found
    if len(memory) > MAX_REMEMBERED:
        memory.clear()
    new = [*dict.fromkeys(map(words.__getitem__, places))]
    learnt = dict(zip(new, compute(new), strict=True))
    memory.update(learnt)
    for at in places:
        found[at] = learnt[words[at]]
    return found


def _target(profile: Profile, to: str) -> Target:
    """A profile without targets still has the two that the defaults name. They change nothing."""
    unchanged = Target(as_printed=True)
    targets = {**(profile.targets or dict.fromkeys(["unigraphy", FOLD], unchanged)), UNCHANGED: unchanged}
    if to not in targets:
        raise UserError(unknown("target", to, targets))
    return targets[to]


@lru_cache(64)
def read_rules(profile: Profile, names: tuple[str, ...]) -> list[rules.Rule]:
    classes: rules.Classes = {}
    found = rules.parse(profile.files.get(CLASSES, ""), CLASSES, classes)
    for file in (f"rules/{name.lower().removesuffix('.txt')}.txt" for name in names):
        if file not in profile.files:
            raise UserError(f"profile {profile.name}: {unknown('rule file', file, profile.files)}")
        found += rules.parse(profile.files[file], file, classes)
    return found


@lru_cache(16)
def _shared(profile: Profile, to: str, spelling: str | None) -> Normalizer:
    return Normalizer(profile, to, spelling)


def shared_normalizer(profile: Profile, to: str, spelling: str | None = None) -> Normalizer:
    """One for the whole process, so that its words are remembered from call to call."""
    reading = profile.spellings.get(spelling or "")
    alike = (name for name, other in profile.spellings.items() if other == reading)
    return _shared(profile, to, None if reading == profile.reading else next(alike, spelling))

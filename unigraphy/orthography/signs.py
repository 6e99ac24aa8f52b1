"""A profile's `signs.txt`: letters in context that tell something about a word."""

import re
from dataclasses import replace
from functools import lru_cache

from unigraphy.errors import UserError, unknown
from unigraphy.orthography import rules
from unigraphy.orthography.profile import CLASSES, SIGNS
from unigraphy.schemas.profile import Profile


class Signs:
    """The lines under each `[heading]`."""

    def __init__(self, profile: Profile) -> None:
        self._classes: rules.Classes = {}
        rules.parse(profile.files.get(CLASSES, ""), CLASSES, self._classes)
        headings = [
            "loan",
            "name",
            "capitalized",
            "native",
            "prefixes",
            "suffixes",
            *(f"not {name}" for name in profile.spellings),
        ]
        self._lines: dict[str, list[tuple[int, str]]] = {heading: [] for heading in headings}
        heading = ""
        for number, line in rules.lines(profile.files.get(SIGNS, "")):
            if line.startswith("["):
                heading = line.strip("[] ").casefold()
            if heading not in headings:
                raise UserError(f"{SIGNS}, line {number}: {unknown('heading', heading, headings)}")
            if not line.startswith("["):
                self._lines[heading].append((number, line))

    def marking(self, heading: str) -> list[rules.Rule]:
        """Each sign, as a rule that puts its letters in capitals."""
        found = []
        for number, line in self._lines[heading]:
            letters, slash, context = line.partition("/")
            found += rules.parse_line(f"{letters} > ∅ {slash}{context}", SIGNS, number, self._classes)
        return [replace(sign, replacement=rules.hidden(sign.letters)) for sign in found]

    def pattern(self, heading: str) -> re.Pattern[str]:
        """Finds any of the signs in a word that stands between two `rules.BOUNDARY`s."""
        return re.compile("|".join(sign.expression for sign in self.marking(heading)) or "(?!)", re.S)

    def affixes(self, heading: str) -> re.Pattern[str]:
        """Matches at most one entry of each line, in the order of the lines."""
        places = (sorted(line.split(), key=len, reverse=True) for _, line in self._lines[heading])
        pattern = "".join(f"(?:{'|'.join(map(re.escape, place))})?" for place in places)
        return re.compile(pattern.replace(r"\*", ".*"))


signs_of = lru_cache(8)(Signs)

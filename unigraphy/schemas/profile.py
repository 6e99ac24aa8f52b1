"""A language's profile. docs/profiles.md describes the folder that it is read from."""

from typing import Annotated, Literal

from pydantic import Field

from unigraphy.schemas.checking import AnyCase, OneOrMany, Strict


class Target(Strict):
    """A spelling that can be written."""

    rules: OneOrMany[str] = Field(default_factory=list)
    """Files of `rules/`, in the order that they apply."""
    as_printed: bool = False
    """Apply these rules alone, once, to every word: no reading rules, and nothing left alone."""


class Sameness(Strict):
    """What two rows may differ in, beside what the reading rules merge, and still be duplicates."""

    rules: OneOrMany[str] = Field(default_factory=list)
    """Rule files that follow the reading rules. They must never merge two different words.

    The default is those of the target `unigraphy`.
    """
    long_rows: OneOrMany[str] = Field(default_factory=list)
    """Rule files that come first in a row of five words or more, for the many ways to write a loan."""
    particles: OneOrMany[str] = Field(default_factory=list)
    """Words without substance, which such a row can gain or lose."""


class Profile(Strict):
    version: Annotated[int, Field(ge=1, le=1)] = 1
    name: str
    languages: OneOrMany[str] = Field(default_factory=list)
    """The ISO 639 codes of the languages that the profile covers."""
    varieties: OneOrMany[str] = Field(default_factory=list)
    """Other codes and names by which a file may mark a row as being in the profile's language."""
    credits: str = ""
    apostrophe: AnyCase[Literal["letter", "joiner"]] = "joiner"
    """A letter may end a word; a joiner only stands between letters."""
    colon: AnyCase[Literal["joiner", "gap"]] = "gap"
    """Where it marks length, a colon between letters is part of the word."""
    stop_words: OneOrMany[str] = Field(default_factory=list)
    decisive: OneOrMany[str] = Field(default_factory=list)
    """Words that the rules of `duplicates.long_rows` must leave alone."""
    contrasts: OneOrMany[str] = Field(default_factory=list)
    """Sounds, as `unigraphy` writes them, that `fold` merges although some writers keep them apart."""
    duplicates: Sameness = Field(default_factory=Sameness)
    reading: OneOrMany[str] = Field(default_factory=list)
    """Rule files that take any spelling to phonemes."""
    spellings: dict[str, OneOrMany[str]] = Field(default_factory=dict)
    """Rule files that replace `reading` when a text's spelling is known."""
    targets: dict[str, Target] = Field(default_factory=dict)
    files: dict[str, str] = Field(default_factory=dict)
    """The text of the folder's other files, so that a profile travels as one value."""
    is_assumed: bool = Field(default=False, exclude=True)
    """The user named no profile, so text that is clearly in another language is refused."""

    def __hash__(self) -> int:
        return hash((self.name, *self.files.values()))

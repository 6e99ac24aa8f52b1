"""Normalization for users' own Beam pipelines."""

from typing import Any

import apache_beam as beam

from unigraphy.orthography.inference import normalizer_for
from unigraphy.orthography.languages.rows import FOR_ANY_LANGUAGE, foreign_lines
from unigraphy.orthography.profile import load_profile
from unigraphy.schemas.profile import Profile
from unigraphy.storage import PathLike


class Normalize(beam.PTransform):
    """Gives what `unigraphy.normalize` gives for each text. With `column`, elements are dicts.

    The profile travels with the pipeline, so workers need not see its folder.
    """

    def __init__(
        self,
        to: str = "unigraphy",
        *,
        profile: PathLike = "nahuatl",
        spelling: str | None = None,
        words: PathLike | None = None,
        column: str | None = None,
    ) -> None:
        super().__init__()
        self.how = load_profile(profile, words=words), to, spelling
        self.column = column
        normalizer_for("", *self.how)  # a wrong name fails as the pipeline is built

    def expand(self, texts: Any) -> Any:
        if self.column:
            return texts | beam.Map(_with_normalized, self.column, *self.how)
        return texts | beam.Map(_normalized, *self.how)


def _normalized(text: str, profile: Profile, to: str, spelling: str | None) -> str:
    if to.casefold() not in FOR_ANY_LANGUAGE and foreign_lines([text], profile):
        return text
    return normalizer_for(text, profile, to, spelling).normalize(text)


def _with_normalized(row: Any, column: str, profile: Profile, to: str, spelling: str | None) -> dict:
    return {**row, "normalized": _normalized(row[column], profile, to, spelling)}

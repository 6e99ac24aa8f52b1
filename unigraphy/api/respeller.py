"""Respelling blocks of lines, each in the spelling that its file is found to be in."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING

from unigraphy.errors import UserError
from unigraphy.orthography.alignment import Alignment, align_with
from unigraphy.orthography.inference import infer_spellings
from unigraphy.orthography.languages.rows import FOR_ANY_LANGUAGE, foreign_lines, refuse_if_foreign
from unigraphy.orthography.normalizer import UNCHANGED, Normalizer, shared_normalizer
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import SourceOptions
from unigraphy.storage import Location, PathLike

if TYPE_CHECKING:  # the rest is imported on first use too, so that one line is answered quickly
    from unigraphy.pipelines.corpus.annotating import Annotator

WORTH_ARROW = 1 << 20  # letters: Arrow is quicker, once it is imported


class Respeller:
    """Lines in other languages stay as they are, and are counted."""

    def __init__(
        self,
        profile: Profile,
        to: str | None,
        source: SourceOptions,
        explain: bool = False,
        replies: PathLike = "replies",
    ) -> None:
        self.profile, self.source, self.explain = profile, source, explain
        self.foreign_lines = 0
        self._to = (to or (UNCHANGED if source.normalizer else "unigraphy")).casefold()
        self._spellings: dict[Hashable, str | None] = {}
        self._annotator: Annotator | None = None
        tokenizer = shared_normalizer(profile, self._to, source.spelling).tokenizer  # checks the names
        if source.normalizer or source.lid or source.leave_alone:
            from unigraphy.pipelines.corpus import annotating

            if explain:
                raise UserError("--explain tells of rules, and cannot go with a learned model.")
            models = annotating.SourceModels.of(source, None, Location.parse(replies))
            self._annotator = annotating.Annotator(models, tokenizer)

    def one(self, file: Hashable, text: str, marks: Sequence[str | None] = ()) -> str:
        """`marks` are the languages that the file states for the lines, if it does."""
        return self.many({file: text}, marks)[0]

    def many(self, blocks: Mapping[Hashable, str], marks: Sequence[str | None] = ()) -> list[str]:
        """A block of each of several files. A file's first block tells its spelling."""
        if self._annotator and self.source.normalizer:
            blocks = {
                file: "\n".join(self._annotator.corrected(text.split("\n"), in_sequence=True))
                for file, text in blocks.items()
            }
            if self._to == UNCHANGED:
                return list(blocks.values())
        lines = {file: text.split("\n") for file, text in blocks.items()}
        foreign = self._examine(lines, marks)
        if self.explain:
            return [self._explained(file, own, foreign[file]) for file, own in lines.items()]
        for spelling in {self._spellings[file] for file in lines}:
            alike = [file for file in lines if self._spellings[file] == spelling]
            respelt = iter(self._respelt([*chain.from_iterable(lines[file] for file in alike)], spelling))
            lines |= {file: [*islice(respelt, len(lines[file]))] for file in alike}
        return ["\n".join(_with_lines(own, foreign[file])) for file, own in lines.items()]

    def align(self, text: str) -> Alignment:
        foreign = self._examine({None: text.split("\n")}, ())
        return align_with(self._normalizer(None), text, spared_lines=foreign[None])

    def _examine(
        self, blocks: Mapping[Hashable, list[str]], marks: Sequence[str | None]
    ) -> dict[Hashable, dict[int, str]]:
        """Each block's foreign lines. It finds new files' spellings, from their other lines."""
        foreign = {file: self._foreign(lines, marks) for file, lines in blocks.items()}
        new = [file for file in blocks if file not in self._spellings]
        if self.source.spelling:
            self._spellings |= dict.fromkeys(new, self.source.spelling)
        else:
            texts = ["\n".join(_with_lines(blocks[file], dict.fromkeys(foreign[file], ""))) for file in new]
            self._spellings |= zip(new, infer_spellings(texts, self.profile, self._to), strict=True)
        return foreign

    def _normalizer(self, file: Hashable) -> Normalizer:
        return shared_normalizer(self.profile, self._to, self._spellings[file])

    def _foreign(self, lines: Sequence[str], marks: Sequence[str | None]) -> dict[int, str]:
        """The lines in other languages, by their places."""
        if self._to in FOR_ANY_LANGUAGE:
            return {}
        places = foreign_lines(lines, self.profile, marks)
        if not self._spellings and not self.source.normalizer:
            refuse_if_foreign(lines, places, self.profile)
        found = {place: lines[place] for place in places if lines[place].strip()}
        self.foreign_lines += len(found)
        return found

    def _explained(self, file: Hashable, lines: Sequence[str], foreign: Mapping[int, str]) -> str:
        normalizer = self._normalizer(file)
        return "\n".join(
            f"{foreign[place]}\n  (another language)"
            if place in foreign
            else align_with(normalizer, line).explanation()
            for place, line in enumerate(lines)
        )

    def _respelt(self, lines: list[str], spelling: str | None) -> list[str]:
        normalizer = shared_normalizer(self.profile, self._to, spelling)
        if self._annotator and self.source.lid:
            spared = self._annotator.spared(lines, self._annotator.labels("lid", lines))
            return [*map(normalizer.normalize_around, lines, spared)]
        if sum(map(len, lines)) < WORTH_ARROW:
            return normalizer.normalize("\n".join(lines)).split("\n")
        from unigraphy.orthography.columns import normalize_lines

        return normalize_lines(lines, normalizer)


def _with_lines(lines: list[str], replacements: Mapping[int, str]) -> list[str]:
    lines = lines.copy()
    for place, line in replacements.items():
        lines[place] = line
    return lines

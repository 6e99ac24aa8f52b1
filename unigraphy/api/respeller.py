"""Respelling blocks of lines, each in the spelling that its file is found to be in."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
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
        texts, foreign = self._examine(blocks, marks)
        if self.explain:
            return [self._explained(file, text, foreign[file]) for file, text in texts.items()]
        for spelling in {self._spellings[file] for file in texts}:
            alike = [file for file in texts if self._spellings[file] == spelling]
            texts |= zip(alike, self._respelt([texts[file] for file in alike], spelling), strict=True)
        return [_with_lines(text, foreign[file]) for file, text in texts.items()]

    def align(self, text: str) -> Alignment:
        _, foreign = self._examine({None: text}, ())
        return align_with(self._normalizer(None), text, spared_lines=foreign[None])

    def _examine(
        self, blocks: Mapping[Hashable, str], marks: Sequence[str | None]
    ) -> tuple[dict[Hashable, str], dict[Hashable, dict[int, str]]]:
        """Each block with its foreign lines left blank, and those lines. It finds new files' spellings."""
        foreign = {file: self._foreign(text, marks) for file, text in blocks.items()}
        texts = {file: _with_lines(text, dict.fromkeys(foreign[file], "")) for file, text in blocks.items()}
        new = [file for file in texts if file not in self._spellings]
        if self.source.spelling:
            self._spellings |= dict.fromkeys(new, self.source.spelling)
        else:
            found = infer_spellings([texts[file] for file in new], self.profile, self._to)
            self._spellings |= zip(new, found, strict=True)
        return texts, foreign

    def _normalizer(self, file: Hashable) -> Normalizer:
        return shared_normalizer(self.profile, self._to, self._spellings[file])

    def _foreign(self, text: str, marks: Sequence[str | None]) -> dict[int, str]:
        """The lines in other languages, by their places."""
        if self._to in FOR_ANY_LANGUAGE:
            return {}
        lines = text.split("\n")
        places = foreign_lines(lines, self.profile, marks)
        if not self._spellings and not self.source.normalizer:
            refuse_if_foreign(lines, places, self.profile)
        found = {place: lines[place] for place in places if lines[place].strip()}
        self.foreign_lines += len(found)
        return found

    def _explained(self, file: Hashable, text: str, foreign: Mapping[int, str]) -> str:
        normalizer = self._normalizer(file)
        return "\n".join(
            f"{foreign[place]}\n  (another language)"
            if place in foreign
            else align_with(normalizer, line).explanation()
            for place, line in enumerate(text.split("\n"))
        )

    def _respelt(self, blocks: Sequence[str], spelling: str | None) -> list[str]:
        normalizer, text = shared_normalizer(self.profile, self._to, spelling), "\n".join(blocks)
        if self._annotator and self.source.lid:
            lines = text.split("\n")
            spared = self._annotator.spared(lines, self._annotator.labels("lid", lines))
            return as_blocks(map(normalizer.normalize_around, lines, spared), blocks)
        if len(text) < WORTH_ARROW:
            return as_blocks(normalizer.normalize(text).split("\n"), blocks)
        from unigraphy.orthography.columns import normalize_lines

        return as_blocks(normalize_lines(text, normalizer), blocks)


def as_blocks(lines: Iterable[str], blocks: Sequence[str]) -> list[str]:
    """Cut the lines into blocks as long as these."""
    unread = iter(lines)
    return ["\n".join(islice(unread, block.count("\n") + 1)) for block in blocks]


def _with_lines(text: str, replacements: Mapping[int, str]) -> str:
    if not replacements:
        return text
    return "\n".join(replacements.get(place, line) for place, line in enumerate(text.split("\n")))

"""The transcripts and the corpus that a recognizer learns from, in one spelling."""

from collections.abc import Sequence
from dataclasses import replace

from unigraphy.api.inputs import Rows, as_files
from unigraphy.api.reading import text_rows
from unigraphy.api.respeller import Respeller
from unigraphy.errors import UserError
from unigraphy.orthography.languages.rows import foreign_lines
from unigraphy.orthography.normalizer import UNCHANGED, shared_normalizer
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import Reading, SourceOptions
from unigraphy.speech.utterances import SetAside, Utterance, UtteranceReader, as_spoken
from unigraphy.storage import Location
from unigraphy.storage.paths import Paths, listed

MOST_LETTERS = 3_000_000  # of a corpus, drawn evenly from all of it


class SpeechData:
    def __init__(self, profile: Profile, to: str, source: SourceOptions, media: Paths) -> None:
        self.profile, self.to, self.aside, self._source = profile, to.casefold(), SetAside(), source
        self._tokenizer = shared_normalizer(profile, self.to, source.spelling).tokenizer
        self._reader = UtteranceReader(source, profile, [*map(Location.parse, listed(media))], self.aside)

    def utterances(self, *groups: Rows) -> list[list[Utterance]]:
        """Those of each group of files. One that is in two groups counts only for the later."""
        read, taken = list[list[Utterance]](), set[tuple]()
        for files in reversed(groups):
            with as_files(files, "utterances", ("audio", "text")) as paths:
                found = self._reader.read([*map(Location.parse, paths)])
            found = [one for one in found if (one.recording, one.start, one.end) not in taken]
            if paths and not found:
                raise UserError(
                    f"{paths[0]} gives no utterance of its own that has a recording and a transcript."
                )
            taken |= {(one.recording, one.start, one.end) for one in found}
            read.insert(0, found)
        written = [as_spoken(one.text, self._tokenizer) for found in read for one in found]
        texts = iter(
            zip(
                self._respelt([one.text for found in read for one in found], self._source),
                written,
                strict=True,
            )
        )
        respelt = [
            [replace(one, text=text, written=own) for one, (text, own) in zip(found, texts, strict=False)]
            for found in read
        ]
        return [[one for one in found if one.text] for found in respelt]

    def corpus(self, texts: Rows) -> list[str]:
        """Rows in other languages are left out."""
        batches = [rows["text"] for rows in text_rows(texts, "corpus", Reading(), self.profile)]
        step = sum(batch.nbytes for batch in batches) // MOST_LETTERS + 1
        found = []
        for batch in batches:
            lines = batch[::step].to_pylist()
            foreign = set(foreign_lines(lines, self.profile))
            found += self._respelt(
                [line for at, line in enumerate(lines) if at not in foreign], SourceOptions()
            )
        return [*filter(None, found)]

    def _respelt(self, texts: Sequence[str], source: SourceOptions) -> list[str]:
        lines = [
            " ".join(text.replace("#", " ").split()) for text in texts
        ]  # a line after # would be a comment
        if lines and self.to != UNCHANGED:
            lines = Respeller(self.profile, self.to, source).one(None, "\n".join(lines)).split("\n")
        return [as_spoken(line, self._tokenizer) for line in lines]

"""Transcribed stretches of recordings, from timed transcripts or from a table."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from unigraphy.errors import UserError
from unigraphy.formats import readers
from unigraphy.formats.batches import FAULT, LINE
from unigraphy.formats.discovery import find_files
from unigraphy.formats.passages import seconds
from unigraphy.formats.recordings import Recordings
from unigraphy.formats.registry import FORMATS, RECORDINGS, TIMED, format_name
from unigraphy.formats.rows import TableRow, first_column, read_columns
from unigraphy.formats.sniffing import detect
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.progress import log
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import Reading
from unigraphy.storage import Location

AUDIO = (
    "audio",
    "media",
    "recording",
    "grabación",
    "wav",
    "path",
    "file",
    "file_name",
    "filename",
    "archivo",
)
TEXT = ("text", "texto", "transcription", "transcripción", "transcript", "sentence")
SPEAKER = ("speaker", "hablante", "speaker_id", "client_id")

_REMARK = re.compile(r"(?<!\w)(\[[^\]]*\]|<[^>]*>|\{[^}]*\}|\(\(.*?\)\))(?!\w)")  # [laughs], but not ihua[n]


@dataclass(frozen=True)
class Utterance:
    recording: Location
    start: float
    end: float | None
    """In seconds. None is the recording's end."""
    text: str
    speaker: str | None
    place: str
    written: str = ""
    """Once `text` is normalized, the same words in the transcriber's own spelling."""


@dataclass
class SetAside:
    reasons: list[str] = field(default_factory=list)

    def add(self, reason: str) -> None:
        self.reasons.append(reason)
        log.warning("Set aside: %s", reason)


def as_spoken(text: str, tokenizer: Tokenizer) -> str:
    """What a recognizer writes: words in lower case, without punctuation or a transcriber's remarks."""
    words = tokenizer.words(_REMARK.sub(" ", unicodedata.normalize("NFC", text.lower())))
    return re.sub(r"[\[\]]", "", " ".join(words))


class UtteranceReader:
    def __init__(
        self, reading: Reading, profile: Profile, media: Sequence[Location], aside: SetAside
    ) -> None:
        self._options, self._media, self._aside = readers.source_options(reading, profile), media, aside
        self._speakers: dict[str, str | None] = {}
        self._recordings = cache(lambda root: Recordings([root, *self._media]))

    def read(self, places: Sequence[Location]) -> list[Utterance]:
        """A folder gives its timed transcripts, or else its tables."""
        found: list[Utterance] = []
        for place in places:
            files = [*self._files(place)]
            for file in files:
                root = place if place.is_folder() else file.parent
                try:
                    found += (
                        [*self._timed(file, root)] if detect(file) in TIMED else [*self._table(file, root)]
                    )
                except UserError as error:
                    if len(places) * len(files) == 1:
                        raise
                    self._aside.add(str(error))
        return [*dict.fromkeys(replace(one, speaker=self._same_speaker(one.speaker)) for one in found)]

    def _same_speaker(self, name: str | None) -> str | None:
        """`Ana` and `ANA.` are one, or the study would train on a speaker that it holds out."""
        plain = unicodedata.normalize("NFKC", name or "").casefold().strip(" .")
        return self._speakers.setdefault(plain, name) if plain else None

    def _files(self, place: Location) -> list[Location]:
        if place.is_file():
            if place.name.lower().endswith(RECORDINGS):
                raise UserError(f"{place} is a recording. Name its transcript, or the folder that has both.")
            return [place]
        files = find_files(place / "**" if place.is_folder() else place).values()
        formats = {file: name for file in files if (name := format_name(file))}
        timed = [file for file, name in formats.items() if name in TIMED]
        if not (found := timed or [file for file, name in formats.items() if FORMATS[name].is_table]):
            raise UserError(f"{place} holds no ELAN, TextGrid, Transcriber or subtitle file, and no table.")
        return found

    def _timed(self, file: Location, root: Location) -> Iterator[Utterance]:
        rows = [row for batch in readers.read_source(file, self._options) for row in batch.to_pylist()]
        if not (rows := [row for row in rows if row.get("text") and not row[FAULT]]):
            return
        recording = self._recording(file, rows[0].get("media"), root)
        has_turns = len({row.get("tier") for row in rows}) > 1  # then each tier is a speaker's
        for row in rows:
            place = f"{file}, annotation {row[LINE]}"
            if row.get("start_ms") is None or row.get("end_ms") is None:
                self._aside.add(f"{place} has no times.")
            else:
                start, end = (int(row[name]) / 1000 for name in ("start_ms", "end_ms"))
                speaker = row.get("speaker") or (row.get("tier") if has_turns else None)
                yield Utterance(recording, start, end, row["text"], speaker, place)

    def _table(self, file: Location, root: Location) -> Iterator[Utterance]:
        rows, columns = read_columns(file, (None, AUDIO), (None, TEXT))
        if not columns:
            raise UserError(f"{file} has no rows under a header with the columns audio and text.")
        (audio, text), speaker = columns, first_column(rows, SPEAKER)
        for row in rows:
            try:
                recording = self._recording(file, row[audio], root, row.place)
                times = _time(row, "start") or 0, _time(row, "end")
                yield Utterance(recording, *times, row[text], row.cells.get(speaker or "") or None, row.place)
            except UserError as error:
                self._aside.add(str(error))

    def _recording(self, file: Location, media: str | None, root: Location, row: str = "") -> Location:
        """A table's row must name its recording. A transcript may instead share its name."""
        if (
            media
            and "://" not in media
            and (linked := Location.parse(media.replace("\\", "/"), file.parent)).is_file()
        ):
            return linked
        transcript = file.real().parent / "" if row else file.real()
        if found := self._recordings(root).find(transcript.path, media):
            return found
        missing = f"its recording {media}" if media else "a recording of the same name"
        raise UserError(f"{row or file}: {missing} was not found. Name its folder with --media.")


def _time(row: TableRow, name: str) -> float | None:
    column = first_column([row], [name, f"{name}_ms"])
    if not column or not row.cells[column]:
        return None
    if (time := seconds(row[column])) is None:
        raise UserError(f"{row.place}: '{row[column]}' is not a time.")
    return time if column == name else time / 1000

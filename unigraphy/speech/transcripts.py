"""A recording's transcript, and the files that it is saved as."""

import mimetypes
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from lxml import etree
from lxml.builder import E

from unigraphy.results import Result, Results
from unigraphy.storage import Location

TIER, AUTHOR = "transcription", "unigraphy (machine transcript)"
_SCHEMA = {
    "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
}


class Segment(NamedTuple):
    start: float
    end: float
    """In seconds."""
    text: str


@dataclass(frozen=True, repr=False)
class Transcript(Result):
    recording: Location
    segments: list[Segment]
    fault: str | None = None
    """Why the recording could not be read to its end."""

    @property
    def text(self) -> str:
        return " ".join(one.text for one in self.segments)

    def records(self) -> list[dict[str, Any]]:
        return [{"media": self.recording.name, **one._asdict()} for one in self.segments]


class Transcripts(Results[Transcript]):
    """One for each recording, in order. Each has its `text`, its `segments` with times, and any `fault`."""

    def records(self) -> list[dict[str, Any]]:
        return [record for one in self for record in one.records()]


def _text(transcript: Transcript, place: Location) -> str:
    return "".join(f"{one.text}\n" for one in transcript.segments)


def _srt(transcript: Transcript, place: Location) -> str:
    cues = zip(_times(transcript, ","), transcript.segments, strict=True)
    return "".join(f"{number}\n{times}\n{one.text}\n\n" for number, (times, one) in enumerate(cues, 1))


def _vtt(transcript: Transcript, place: Location) -> str:
    cues = zip(_times(transcript, "."), transcript.segments, strict=True)
    return f"WEBVTT\n\nNOTE {AUTHOR}\n\n" + "".join(
        f"{times}\n{escape(one.text, False)}\n\n" for times, one in cues
    )


def _times(transcript: Transcript, point: str) -> Iterator[str]:
    def clock(seconds: float) -> str:
        whole, milliseconds = divmod(round(1000 * seconds), 1000)
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"

    return (f"{clock(one.start)} --> {clock(one.end)}" for one in transcript.segments)


def _elan(transcript: Transcript, place: Location) -> str:
    recording, segments = transcript.recording, transcript.segments
    kind = mimetypes.guess_file_type(recording.name)[0] or "unknown"
    link = {
        "MEDIA_URL": str(recording),
        "MIME_TYPE": "audio/x-wav" if kind.endswith(("wav", "wave")) else kind,
    }
    if recording.is_local and place.is_local and Path(recording).anchor == Path(place).anchor:
        relative = os.path.relpath(recording.path, place.parent.path).replace(os.sep, "/")
        link |= {
            "MEDIA_URL": Path(recording).as_uri(),
            "RELATIVE_MEDIA_URL": f"./{relative.replace('%', quote('%'))}",
        }
    times = [time for one in segments for time in (one.start, one.end)]
    slots = (
        E.TIME_SLOT(TIME_SLOT_ID=f"ts{at}", TIME_VALUE=f"{1000 * time:.0f}")
        for at, time in enumerate(times, 1)
    )
    annotations = (
        E.ALIGNABLE_ANNOTATION(
            E.ANNOTATION_VALUE(one.text),
            ANNOTATION_ID=f"a{at}",
            TIME_SLOT_REF1=f"ts{2 * at - 1}",
            TIME_SLOT_REF2=f"ts{2 * at}",
        )
        for at, one in enumerate(segments, 1)
    )
    last = E.PROPERTY(str(len(segments)), NAME="lastUsedAnnotationId")
    root = E.ANNOTATION_DOCUMENT(
        E.HEADER(E.MEDIA_DESCRIPTOR(link), last, MEDIA_FILE="", TIME_UNITS="milliseconds"),
        E.TIME_ORDER(*slots),
        E.TIER(
            *map(E.ANNOTATION, annotations), TIER_ID=TIER, LINGUISTIC_TYPE_REF="default-lt", ANNOTATOR=AUTHOR
        ),
        E.LINGUISTIC_TYPE(LINGUISTIC_TYPE_ID="default-lt", TIME_ALIGNABLE="true", GRAPHIC_REFERENCES="false"),
        _SCHEMA,
        AUTHOR=AUTHOR,
        DATE=datetime.now(UTC).isoformat(timespec="seconds"),
        FORMAT="3.0",
        VERSION="3.0",
    )
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True).decode()


WRITERS: dict[str, Callable[[Transcript, Location], str]] = {
    "txt": _text,
    "srt": _srt,
    "vtt": _vtt,
    "eaf": _elan,
}
"""By a file's ending, its content from the transcript and the file's own place."""

"""Transcribing recordings, and saving the transcripts."""

from collections import Counter
from collections.abc import Iterator
from posixpath import splitext

from unigraphy.errors import UserError, unknown
from unigraphy.formats.discovery import find_files
from unigraphy.progress import log, track
from unigraphy.schemas.choices import TargetName
from unigraphy.speech.recognizer import Recognizer, load_recognizer
from unigraphy.speech.transcripts import WRITERS, Transcript, Transcripts
from unigraphy.storage import Location, PathLike
from unigraphy.storage.ownership import check_free, user_named
from unigraphy.storage.paths import Paths, listed, short_names


def transcribe(
    recordings: Paths,
    model: Recognizer | PathLike,
    out: PathLike | None = None,
    *,
    to: TargetName | None = None,
    format: str | None = None,
) -> Transcripts:
    """Write down recordings of any length, cut at their pauses. A broken one does not stop the others.

    Args:
        recordings: Audio or video files, folders and globs.
        model: A recognizer, or its folder.
        out: A `.txt`, `.srt`, `.vtt` or `.eaf` file, or a folder for a file of each recording. A `.txt` of
            several recordings has a line for each.
        to: The spelling to write. The default is the one that the recognizer learned.
        format: The ending of the files in a folder. The default is `eaf`.
    """
    return Transcripts(transcribe_each(recordings, model, out, to, format))


def transcribe_each(
    recordings: Paths, model: Recognizer | PathLike, out: PathLike | None, to: str | None, format: str | None
) -> Iterator[Transcript]:
    """Each transcript as soon as it is made and saved."""
    if format and out is None:
        raise UserError("--format is for the files of --out.")
    files = [file for path in listed(recordings) for file in _found(Location.parse(path))]
    places = _places(files, Location.parse(out), format) if out is not None else {}
    recognizer = model if isinstance(model, Recognizer) else load_recognizer(model)
    is_one_list, lines = len(places) > 1 and len({*places.values()}) == 1, []
    with track("transcribe", len(files)) as advance:
        for file in files:
            transcript = _transcript(recognizer, file, to)
            lines.append(f"{transcript.text}\n")
            if places and not is_one_list and (transcript.segments or not transcript.fault):
                _save(WRITERS[_ending(places[file])](transcript, places[file]), places[file])
            advance()
            yield transcript
    if is_one_list:
        _save("".join(lines), places[files[0]])


def _found(place: Location) -> list[Location]:
    """A file that is missing keeps its place among the others."""
    is_pattern = not place.exists() and any(map(place.path.__contains__, "*?"))
    return [*find_files(place, recordings=True).values()] if is_pattern or place.is_folder() else [place]


def _transcript(recognizer: Recognizer, file: Location, to: str | None) -> Transcript:
    from unigraphy.speech.audio import BrokenRecording

    segments: list = []
    try:
        segments.extend(recognizer.segments(file, to))
    except BrokenRecording as error:
        log.warning("Set aside: %s", error)
        return Transcript(file, segments, str(error))
    return Transcript(file, segments)


def _places(files: list[Location], out: Location, format: str | None) -> dict[Location, Location]:
    """Where each transcript goes. All are checked before any work."""
    ending = (format or "").lstrip(".").casefold()
    if ending and ending not in WRITERS:
        raise UserError(unknown("format", format, WRITERS))
    if _ending(out) and not out.is_folder():
        if _ending(out) not in WRITERS or ending not in ("", _ending(out)):
            raise UserError(f"{out.name} must end in .{ending or ', .'.join(WRITERS)}, or be a folder.")
        if len(files) > 1 and _ending(out) != "txt":
            raise UserError(f"{out.name} can hold one recording's times. For several, name a folder.")
        places = dict.fromkeys(files, out)
    else:
        names = dict(zip(files, short_names(files), strict=True))
        stems = Counter(splitext(name)[0].casefold() for name in names.values())
        kept = {
            file: name if stems[splitext(name)[0].casefold()] > 1 else splitext(name)[0]
            for file, name in names.items()
        }
        places = {file: out / f"{name}.{ending or 'eaf'}" for file, name in kept.items()}
    for place in {*places.values()}:
        check_free(place, may_replace=True)
    return places


def _ending(place: Location) -> str:
    return splitext(place.name)[1][1:].casefold()


def _save(content: str, place: Location) -> None:
    with user_named(place, may_replace=True, is_text=True):
        place.write_bytes(content.encode())

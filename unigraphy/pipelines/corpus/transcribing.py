"""A recording as a source: a row for each stretch of speech."""

from collections.abc import Iterator
from functools import lru_cache

from unigraphy.formats.batches import Row
from unigraphy.formats.passages import timed
from unigraphy.formats.registry import TRANSCRIBED_BY
from unigraphy.speech.recognizer import Recognizer, load_recognizer
from unigraphy.storage import Location


def transcript_rows(recording: Location, recognizer: Location, key: str) -> Iterator[Row]:
    """A broken recording gives a rejected row, after whatever was heard before the damage."""
    opened, line = _opened(recognizer, key), 0
    from unigraphy.speech.audio import BrokenRecording

    cells = {"media": recording.name, TRANSCRIBED_BY: "machine"}
    try:
        for line, one in enumerate(opened.segments(recording), 1):
            yield Row(line, one.text, {"text": one.text, **cells, **timed(one.start, one.end)})
    except BrokenRecording as error:
        yield Row(line + 1, "", {**cells}, str(error).replace(str(recording), "the file").rstrip("."))


@lru_cache(1)
def _opened(recognizer: Location, key: str) -> Recognizer:
    """The `key` changes when the folder's model does."""
    return load_recognizer(recognizer)

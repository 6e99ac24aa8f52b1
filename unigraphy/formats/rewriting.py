"""Writing a file anew, with other letters in its text and all else as it was."""

from collections.abc import Callable, Iterator, Sequence

from unigraphy.formats.batches import LANGUAGE, Options
from unigraphy.formats.decoding import decoded_blocks, open_bytes
from unigraphy.formats.flat import FlatText
from unigraphy.formats.readers import module_of
from unigraphy.storage import Location

Respell = Callable[[str, Sequence[str | None]], str]
"""Gives new text line for line, told each line's language if the file states it. It may be called often."""


def rewritten(file: Location, format: str, options: Options, respell: Respell) -> Iterator[bytes]:
    """The new file, in blocks."""
    if format == "text":
        yield from _plain_text(file, options, respell)
        return
    for document in module_of(format).parse(file, options.model_copy(update={"is_edited": True})):
        old = [
            (passage, text) for passage in document.passages if not passage.fault and (text := passage.text())
        ]
        marks = [passage.cells.get(LANGUAGE) for passage, _ in old]
        new = respell("\n".join(text for _, text in old), marks).split("\n") if old else []
        for (passage, text), respelt in zip(old, new, strict=True):
            if respelt != text:
                passage.put(respelt)
        yield document.content()


def _plain_text(file: Location, options: Options, respell: Respell) -> Iterator[bytes]:
    with open_bytes(file) as stream:
        for block in decoded_blocks(stream, file, options.encoding):
            source = FlatText(file, block)
            source.put(0, len(block.text), str, respell(block.text, ()))
            yield source.content()

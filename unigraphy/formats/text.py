"""Plain text: a row for each line that is not blank."""

from collections.abc import Iterator
from itertools import compress, count, repeat

import pyarrow as pa

from unigraphy.formats.batches import Options, batches, whole_batch
from unigraphy.formats.decoding import open_bytes, text_blocks
from unigraphy.formats.hyphens import BROKEN_WORD, HYPHENS
from unigraphy.formats.paragraphs import paragraphs
from unigraphy.storage import Location


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    first = 1
    with open_bytes(file) as stream:
        blocks = text_blocks(stream, file, options.encoding, options.keeps_damaged)
        for block in _whole_paragraphs(blocks, options):
            if block.isspace():  # millions of blank lines pack into a small file, and are slow to split
                first += block.count("\n")
                continue
            lines = block.removesuffix("\n").split("\n")
            filled = [*map(str.strip, lines)]
            if options.wrapped or (not options.by_line and _has_broken_word(block, filled)):
                yield from batches(paragraphs(lines, first, options.wrapped))
            else:
                numbers = pa.array([*compress(count(first), filled)], pa.int64())
                yield whole_batch({"text": pa.array([*compress(lines, filled)], pa.string())}, numbers)
            first += len(lines)


def _has_broken_word(block: str, stripped: list[str]) -> bool:
    """Looking at the lines' ends is quicker than searching all of the text."""
    return any(map(str.endswith, stripped, repeat(tuple(HYPHENS)))) and BROKEN_WORD.search(block) is not None


def _whole_paragraphs(blocks: Iterator[str], options: Options) -> Iterator[str]:
    """Hold back the end of a block if the next may go on with it."""
    rest = ""
    for block in blocks:
        block = rest + block
        end = len(block)
        if options.wrapped and "\n\n" in block:
            end = block.rindex("\n\n") + 2
        elif block[-20:].rstrip().endswith(tuple(HYPHENS)):
            end = block.rfind("\n", 0, -1) + 1
        block, rest = block[:end], block[end:]
        if block:
            yield block
    if rest:
        yield rest

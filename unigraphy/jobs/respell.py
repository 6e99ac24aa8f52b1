"""`normalize` for files of any size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from unigraphy.errors import UserError
from unigraphy.orthography.alignment import align_with
from unigraphy.orthography.api import normalizer_for
from unigraphy.orthography.normalizer import UNCHANGED, Normalizer
from unigraphy.orthography.profile import load_profile
from unigraphy.readers.decoding import file_blocks, is_typed
from unigraphy.schemas.checking import check
from unigraphy.schemas.job import Source
from unigraphy.storage import Location, PathLike

if TYPE_CHECKING:
    from unigraphy.pipelines.corpus.correcting import Annotator

WORTH_ARROW = 1 << 20  # letters: Arrow is quicker, once it is imported


def normalize_files(
    files: Sequence[PathLike],
    *,
    profile: PathLike = "nahuatl",
    to: str | None = None,
    words: PathLike | None = None,
    explain: bool = False,
    replies: PathLike = "replies",
    **settings: Any,
) -> Iterator[str]:
    """The files' lines, respelt, in blocks. Each file's spelling is inferred from its first block.

    `settings` are those of a job's source. After a learned `normalizer`, rules apply only if `to` is given.
    """
    source, language = check(Source, {"path": "", **settings}), load_profile(profile, words=words)
    to, annotator = to or (UNCHANGED if source.normalizer else "unigraphy"), None
    tokenizer = normalizer_for("", language, to, source.spelling).tokenizer  # a wrong name is told at once
    if source.normalizer or source.lid or source.leave_alone:
        from unigraphy.pipelines.corpus.correcting import Annotator, Models

        if explain:
            raise UserError("--explain tells of rules, and cannot go with a learned model.")
        annotator = Annotator(Models.of(source, None, Location.parse(replies)), tokenizer)
    block = "\n"
    for file in files:
        if not block.endswith("\n"):
            yield "\n"
        normalizer = None
        for block in file_blocks(file, source.encoding):
            text = "\n".join(annotator.corrected(block.split("\n"), in_sequence=True)) if annotator else block
            if not normalizer or is_typed(file):
                normalizer = normalizer_for(text, language, to, source.spelling)
            if to == UNCHANGED and annotator:
                yield text
            elif source.lid and annotator:
                yield _respelt_around(text, normalizer, annotator)
            else:
                yield _explained(text, normalizer) if explain else _respelt(text, normalizer)


def _explained(block: str, normalizer: Normalizer) -> str:
    return "\n".join(align_with(normalizer, line).explanation() for line in block.split("\n"))


def _respelt_around(block: str, normalizer: Normalizer, annotator: Annotator) -> str:
    lines = block.split("\n")
    return "\n".join(
        map(normalizer.normalize_around, lines, annotator.spared(lines, annotator.labels("lid", lines)))
    )


def _respelt(block: str, normalizer: Normalizer) -> str:
    if len(block) < WORTH_ARROW:
        return normalizer.normalize(block)
    from unigraphy.orthography.columns import normalize_lines

    return normalize_lines(block, normalizer)

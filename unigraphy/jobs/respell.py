"""`normalize` for files of any size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from unigraphy.errors import UserError
from unigraphy.orthography.alignment import align_with
from unigraphy.orthography.inference import infer_spellings
from unigraphy.orthography.normalizer import UNCHANGED, Normalizer, shared_normalizer
from unigraphy.orthography.profile import load_profile
from unigraphy.readers.decoding import BLOCK_BYTES, file_blocks, is_typed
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
    to = (to or (UNCHANGED if source.normalizer else "unigraphy")).casefold()
    tokenizer = shared_normalizer(language, to, source.spelling).tokenizer  # a wrong name is told at once
    annotator, respell = None, _explained if explain else _respelt
    if source.normalizer or source.lid or source.leave_alone:
        from unigraphy.pipelines.corpus.correcting import Annotator, Models

        if explain:
            raise UserError("--explain tells of rules, and cannot go with a learned model.")
        annotator = Annotator(Models.of(source, None, Location.parse(replies)), tokenizer)
        respell = partial(_respelt_around, annotator) if source.lid else respell

    spellings: dict[int, str | None] = (
        dict.fromkeys(range(len(files)), source.spelling) if source.spelling else {}
    )
    for run in _runs(files, source.encoding):
        if annotator and source.normalizer:
            run = {
                at: "\n".join(annotator.corrected(text.split("\n"), in_sequence=True))
                for at, text in run.items()
            }
        if source.normalizer and to == UNCHANGED:
            yield "".join(run.values())
            continue
        new = [at for at in run if at not in spellings or (is_typed(files[at]) and not source.spelling)]
        spellings |= zip(new, infer_spellings([run[at] for at in new], language, to), strict=True)
        readers = {own: shared_normalizer(language, to, own) for own in {spellings[at] for at in run}}
        for spelling, reader in readers.items():
            alike = [at for at in run if spellings[at] == spelling]
            run |= zip(alike, respell([run[at] for at in alike], reader), strict=True)
        yield "".join(run.values())


def _runs(files: Sequence[PathLike], encoding: str | None) -> Iterator[dict[int, str]]:
    """Blocks by their files' places. Small files are quicker to take together."""
    run, size = dict[int, str](), 0
    for at, file in enumerate(files):
        for block in _blocks(file, encoding):
            if at in run:
                yield run
                run, size = {}, 0
            run[at] = block + "\n" * (at + 1 < len(files) and not block.endswith("\n"))
            size += len(block)
            if size >= BLOCK_BYTES // 2 or is_typed(file):
                yield run
                run, size = {}, 0
    yield run


def _blocks(file: PathLike, encoding: str | None) -> Iterable[str]:
    """A Word or PDF file gives a line for each paragraph."""
    if not str(file).lower().endswith((".docx", ".pdf")):
        return file_blocks(file, encoding)
    from unigraphy.readers.formats import read_texts

    return ["".join(f"{text}\n" for text in read_texts(Location.parse(file)))]


def _explained(blocks: Sequence[str], normalizer: Normalizer) -> list[str]:
    return [
        "\n".join(align_with(normalizer, line).explanation() for line in own.split("\n")) for own in blocks
    ]


def _respelt_around(annotator: Annotator, blocks: Sequence[str], normalizer: Normalizer) -> list[str]:
    lines = "\n".join(blocks).split("\n")
    spared = annotator.spared(lines, annotator.labels("lid", lines))
    return _as_blocks(map(normalizer.normalize_around, lines, spared), blocks)


def _respelt(blocks: Sequence[str], normalizer: Normalizer) -> list[str]:
    text = "\n".join(blocks)
    if len(text) < WORTH_ARROW:
        return _as_blocks(normalizer.normalize(text).split("\n"), blocks)
    from unigraphy.orthography.columns import normalize_lines

    return _as_blocks(normalize_lines(text, normalizer), blocks)


def _as_blocks(lines: Iterable[str], blocks: Sequence[str]) -> list[str]:
    unread = iter(lines)
    return ["\n".join(islice(unread, block.count("\n") + 1)) for block in blocks]

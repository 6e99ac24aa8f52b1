"""Respelling texts, and files of any size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, overload

from unigraphy.columns import as_column, as_strings, like
from unigraphy.errors import UserError
from unigraphy.formats.decoding import BLOCK_BYTES, file_blocks, is_typed
from unigraphy.formats.registry import format_of
from unigraphy.orthography.alignment import Alignment, align_with
from unigraphy.orthography.inference import infer_spellings, normalizer_for
from unigraphy.orthography.normalizer import UNCHANGED, Normalizer, shared_normalizer
from unigraphy.orthography.profile import load_profile
from unigraphy.schemas.checking import check
from unigraphy.schemas.choices import SpellingName, TargetName
from unigraphy.schemas.sources import SourceOptions
from unigraphy.storage import Location, PathLike
from unigraphy.storage.paths import Paths, listed

if TYPE_CHECKING:  # the rest is imported on first use too, so that one line is answered quickly
    from unigraphy.pipelines.corpus.annotating import Annotator

WORTH_ARROW = 1 << 20  # letters: Arrow is quicker, once it is imported


@overload
def normalize(
    text: str,
    to: TargetName = ...,
    *,
    profile: PathLike = ...,
    spelling: SpellingName | None = ...,
    words: PathLike | None = ...,
) -> str: ...
@overload
def normalize(
    text: Iterable[str],
    to: TargetName = ...,
    *,
    profile: PathLike = ...,
    spelling: SpellingName | None = ...,
    words: PathLike | None = ...,
) -> Any: ...
def normalize(
    text: str | Iterable[str],
    to: TargetName = "unigraphy",
    *,
    profile: PathLike = "nahuatl",
    spelling: SpellingName | None = None,
    words: PathLike | None = None,
) -> Any:
    """Respell text line for line, keeping its case and punctuation.

    Args:
        text: A string; or a list, an Arrow column or a pandas series, which gives the same kind back.
        to: The spelling to write: `unigraphy`, `inali`, `sep`, `ack`, `ilv`, `paper` or `fold`.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
        spelling: The spelling that the text is in. Otherwise one is inferred for all of it.
        words: A file of words to leave alone, and of exceptions.
    """
    language = load_profile(profile, words=words)
    if isinstance(text, str):
        return normalizer_for(text, language, to, spelling).normalize(text)
    texts = as_strings(as_column(text))
    return like(text, _respelt(texts, normalizer_for("\n".join(texts), language, to, spelling)))


def align(
    text: str,
    to: TargetName = "unigraphy",
    *,
    profile: PathLike = "nahuatl",
    spelling: SpellingName | None = None,
    words: PathLike | None = None,
) -> Alignment:
    """What `normalize` gives, with the origin of each letter and the rules that changed each word.

    Args:
        text: A string.
        to: The spelling to write.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
        spelling: The spelling that the text is in. Otherwise it is inferred.
        words: A file of words to leave alone, and of exceptions.
    """
    return align_with(normalizer_for(text, load_profile(profile, words=words), to, spelling), text)


def normalize_files(
    files: Paths,
    to: TargetName | None = None,
    *,
    profile: PathLike = "nahuatl",
    spelling: SpellingName | None = None,
    words: PathLike | None = None,
    encoding: str | None = None,
    explain: bool = False,
    normalizer: PathLike | None = None,
    lid: PathLike | None = None,
    leave_alone: str | Sequence[str] | None = None,
    llm: str | Mapping[str, Any] | None = None,
    replies: PathLike = "replies",
) -> Iterator[str]:
    """Respell files line for line, and give the new text in blocks, so that they may be of any size.

    Args:
        files: Text, Word or PDF files. `-` is standard input.
        to: The spelling to write. The default is `unigraphy`; after a learned `normalizer`, it is no rules.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
        spelling: The spelling that the files are in. Otherwise it is inferred from each one's first block.
        words: A file of words to leave alone, and of exceptions.
        encoding: The files' encoding, if it is not detected.
        explain: Show which rule changed which letters, in place of the new text.
        normalizer: A learned normalizer, to apply before the rules.
        lid: A language identifier. Words of other languages are left alone.
        leave_alone: The labels of `lid` whose words are not respelt.
        llm: The LLM for learned models that hold only examples.
        replies: The folder where that LLM's replies are stored.
    """
    learned = {"normalizer": normalizer, "lid": lid, "leave_alone": leave_alone, "llm": llm}
    source = check(SourceOptions, {"spelling": spelling, "encoding": encoding, **learned})
    language, paths = load_profile(profile, words=words), listed(files)
    to = (to or (UNCHANGED if source.normalizer else "unigraphy")).casefold()
    tokenizer = shared_normalizer(language, to, source.spelling).tokenizer  # a wrong name is told at once
    annotator, respell = None, _explained if explain else _respelt
    if source.normalizer or source.lid or source.leave_alone:
        from unigraphy.pipelines.corpus.annotating import Annotator, SourceModels

        if explain:
            raise UserError("--explain tells of rules, and cannot go with a learned model.")
        annotator = Annotator(SourceModels.of(source, None, Location.parse(replies)), tokenizer)
        respell = partial(_respelt_around, annotator) if source.lid else respell

    spellings: dict[int, str | None] = (
        dict.fromkeys(range(len(paths)), source.spelling) if source.spelling else {}
    )
    for run in _runs(paths, source.encoding):
        if annotator and source.normalizer:
            run = {
                at: "\n".join(annotator.corrected(text.split("\n"), in_sequence=True))
                for at, text in run.items()
            }
        if source.normalizer and to == UNCHANGED:
            yield "".join(run.values())
            continue
        new = [at for at in run if at not in spellings or (is_typed(paths[at]) and not source.spelling)]
        spellings |= zip(new, infer_spellings([run[at] for at in new], language, to), strict=True)
        readers = {name: shared_normalizer(language, to, name) for name in {spellings[at] for at in run}}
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
            run[at] = block if at + 1 == len(files) or block.endswith("\n") else block + "\n"
            size += len(block)
            if size >= BLOCK_BYTES // 2 or is_typed(file):
                yield run
                run, size = {}, 0
    yield run


def _blocks(file: PathLike, encoding: str | None) -> Iterable[str]:
    """A Word or PDF file gives a line for each paragraph."""
    if not format_of(Location.parse(file)).is_document:
        return file_blocks(file, encoding)
    from unigraphy.formats.readers import read_texts

    return ["".join(f"{text}\n" for text in read_texts(Location.parse(file)))]


def _explained(blocks: Sequence[str], normalizer: Normalizer) -> list[str]:
    return [
        "\n".join(align_with(normalizer, line).explanation() for line in block.split("\n"))
        for block in blocks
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

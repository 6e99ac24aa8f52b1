"""Respelling files: printing their new text, or saving each as the document that it was."""

import tempfile
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from unigraphy.api.respeller import Respeller
from unigraphy.errors import UserError
from unigraphy.formats.decoding import BLOCK_BYTES, STANDARD_INPUT, file_blocks, is_typed
from unigraphy.formats.registry import FORMATS
from unigraphy.formats.sniffing import HEAD_BYTES, detect, sniff
from unigraphy.orthography.profile import load_profile
from unigraphy.progress import log
from unigraphy.schemas.checking import check
from unigraphy.schemas.choices import SpellingName, TargetName
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import SourceOptions
from unigraphy.storage import Location, PathLike
from unigraphy.storage.paths import Paths, listed


def normalize_files(
    files: Paths,
    to: TargetName | None = None,
    *,
    profile: Profile | PathLike | None = None,
    spelling: SpellingName | None = None,
    words: PathLike | None = None,
    encoding: str | None = None,
    column: str | int | None = None,
    tier: str | None = None,
    explain: bool = False,
    normalizer: PathLike | None = None,
    lid: PathLike | None = None,
    leave_alone: str | Sequence[str] | None = None,
    llm: str | Mapping[str, Any] | None = None,
    replies: PathLike = "replies",
) -> Iterator[str]:
    """Respell files, and give the new text in blocks, so that they may be of any size.

    Plain text comes line for line, and CSV or JSON with only its text's column respelt. Any other
    format gives its text alone, a line for each row. `save_normalized` keeps the format.

    Args:
        files: Files in any format that `build_corpus` reads. `-` is standard input.
        to: The spelling to write. The default is `unigraphy`; after a learned `normalizer`, it is no rules.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
            Without one, the text is taken for Nahuatl, and refused if it clearly is not.
        spelling: The spelling that the files are in. Otherwise it is inferred from each one's first block.
        words: A file of words to leave alone, and of exceptions.
        encoding: The files' encoding, if it is not detected.
        column: The header or number of a table's text column.
        tier: The tier, Toolbox marker, CoNLL comment or language that holds the text.
        explain: Show which rule changed which letters, in place of the new text.
        normalizer: A learned normalizer, to apply before the rules.
        lid: A language identifier. Words of other languages are left alone.
        leave_alone: The labels of `lid` whose words are not respelt.
        llm: The LLM for learned models that hold only examples.
        replies: The folder where that LLM's replies are stored.
    """
    learned = {"normalizer": normalizer, "lid": lid, "leave_alone": leave_alone, "llm": llm}
    source = _source(column, spelling=spelling, encoding=encoding, tier=tier, **learned)
    respeller = Respeller(load_profile(profile, words=words), to, source, explain, replies)
    yield from _new_text(listed(files), respeller)
    _tell_of_foreign_lines(respeller)


def save_normalized(
    files: Paths,
    out: PathLike,
    to: TargetName | None = None,
    *,
    profile: Profile | PathLike | None = None,
    spelling: SpellingName | None = None,
    words: PathLike | None = None,
    encoding: str | None = None,
    column: str | int | None = None,
    tier: str | None = None,
    normalizer: PathLike | None = None,
    lid: PathLike | None = None,
    leave_alone: str | Sequence[str] | None = None,
    llm: str | Mapping[str, Any] | None = None,
    replies: PathLike = "replies",
) -> list[Location]:
    """Save a respelt copy of each file, with its formatting, times and translations, and list the copies.

    Args:
        files: Files, folders and globs. They are never changed.
        out: The new file, or a folder for the new files. A file that ends in `.txt` gets the text alone.
        to: The spelling to write. The default is `unigraphy`; after a learned `normalizer`, it is no rules.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
            Without one, the text is taken for Nahuatl, and refused if it clearly is not.
        spelling: The spelling that the files are in. Otherwise it is inferred for each.
        words: A file of words to leave alone, and of exceptions.
        encoding: The files' encoding, if it is not detected.
        column: The header or number of a table's text column.
        tier: The tier, Toolbox marker, CoNLL comment or language that holds the text.
        normalizer: A learned normalizer, to apply before the rules.
        lid: A language identifier. Words of other languages are left alone.
        leave_alone: The labels of `lid` whose words are not respelt.
        llm: The LLM for learned models that hold only examples.
        replies: The folder where that LLM's replies are stored.
    """
    from unigraphy.formats.copies import plan_copies, save_copies
    from unigraphy.formats.readers import source_options
    from unigraphy.formats.rewriting import rewritten

    learned = {"normalizer": normalizer, "lid": lid, "leave_alone": leave_alone, "llm": llm}
    source = _source(column, spelling=spelling, encoding=encoding, tier=tier, **learned)
    respeller = Respeller(load_profile(profile, words=words), to, source, replies=replies)
    options = source_options(source, respeller.profile)

    def content(file: Location, is_text_alone: bool) -> Iterator[bytes]:
        if is_text_alone:
            return map(str.encode, _text_alone(file, detect(file), respeller))
        return rewritten(file, detect(file), options, partial(respeller.one, file))

    saved = save_copies(plan_copies(listed(files), Location.parse(out)), content)
    _tell_of_foreign_lines(respeller)
    return saved


def _source(column: str | int | None, **options: Any) -> SourceOptions:
    return check(SourceOptions, options | ({} if column is None else {"columns": {"text": column}}))


def _tell_of_foreign_lines(respeller: Respeller) -> None:
    if respeller.foreign_lines:
        log.info("Lines in other languages, which were left as they are: %d", respeller.foreign_lines)


def _new_text(files: Sequence[str], respeller: Respeller) -> Iterator[str]:
    """Small files of plain text are quicker to take together."""
    run, size = dict[Hashable, str](), 0
    for at, file in enumerate(files):
        for number, (block, is_respelt) in enumerate(_blocks(file, respeller)):
            if run and (is_respelt or at in run):
                yield "".join(respeller.many(run))
                run, size = {}, 0
            block = block if at + 1 == len(files) or block.endswith("\n") else block + "\n"
            if is_respelt or is_typed(file):  # each line that is typed has a spelling of its own
                yield block if is_respelt else respeller.one((at, number), block)
                continue
            run[at], size = block, size + len(block)
            if size >= BLOCK_BYTES // 2:
                yield "".join(respeller.many(run))
                run, size = {}, 0
    yield "".join(respeller.many(run))


def _blocks(file: str, respeller: Respeller) -> Iterator[tuple[str, bool]]:
    """A file's text, and whether that has been respelt already."""
    blocks, format = file_blocks(file, respeller.source.encoding), "text"
    if file != STANDARD_INPUT:
        format = detect(Location.parse(file))
    elif not is_typed(file):
        first = next(blocks, "")
        format = sniff(first[:HEAD_BYTES].encode(), "standard input") or "text"
        blocks = chain([first], blocks)
    if format == "text" and "columns" in respeller.source.model_fields_set:
        format = "delimited"
    if format == "text":
        yield from ((block, False) for block in blocks)
    elif file != STANDARD_INPUT:
        yield from ((block, True) for block in _printed(Location.parse(file), format, respeller))
    else:
        with tempfile.TemporaryDirectory() as folder:
            copy = Location.parse(folder) / "standard input"
            copy.write_bytes("".join(blocks).encode(respeller.source.encoding or "utf-8"))
            yield from ((block, True) for block in _printed(copy, format, respeller))


def _printed(file: Location, format: str, respeller: Respeller) -> Iterator[str]:
    from unigraphy.formats.columns import NoTextColumn
    from unigraphy.formats.decoding import decode
    from unigraphy.formats.readers import source_options
    from unigraphy.formats.rewriting import rewritten

    if not FORMATS[format].is_printed or respeller.explain:
        yield from _text_alone(file, format, respeller)
        return
    options = source_options(respeller.source, respeller.profile)
    try:
        content = b"".join(rewritten(file, format, options, partial(respeller.one, file)))
    except NoTextColumn:
        if format != "delimited" or "columns" in respeller.source.model_fields_set:
            raise
        yield from _text_alone(file, "text", respeller)  # all its columns may be text
    else:
        yield decode(content, file, options.encoding).text


def _text_alone(file: Location, format: str, respeller: Respeller) -> Iterator[str]:
    from unigraphy.formats.readers import marked_texts, source_options

    if format == "text":
        yield from (respeller.one(file, block) for block in file_blocks(file, respeller.source.encoding))
        return
    is_empty = True
    for texts, marks in marked_texts(file, source_options(respeller.source, respeller.profile), format):
        if texts:
            is_empty = False
            yield respeller.one(file, "\n".join(text.replace("\n", " ") for text in texts), marks) + "\n"
    if is_empty:
        raise UserError(f"{file} holds no text.")

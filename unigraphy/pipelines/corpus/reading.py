"""First step: stream the files that are new into shards."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.errors import UserError, unknown
from unigraphy.orthography.inference import infer_spelling, sample_words
from unigraphy.orthography.normalizer import Normalizer, shared_normalizer
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.pipelines.corpus.correcting import Annotator, Models
from unigraphy.pipelines.corpus.plan import Build, InputFile
from unigraphy.pipelines.corpus.shards import (
    BYTES_PER_SECOND,
    RECEIPT,
    FileRows,
    Receipt,
    Stretch,
    pack,
    readable,
    shard_file,
    stored_files,
)
from unigraphy.pipelines.engines import Task
from unigraphy.readers import formats
from unigraphy.readers.batches import FAULT, LINE, RAW, Options
from unigraphy.readers.decoding import DECOMPRESSORS
from unigraphy.readers.paragraphs import split_sentences
from unigraphy.schemas.job import Columns
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.tables import REMOVED
from unigraphy.storage import Location, content_key
from unigraphy.storage.tables import write_arrow

EXPANSION = 4  # of compressed text
SLOWER = 20  # with learned models
SAMPLE_ROWS = 2000


def plan(build: Build) -> list[Task]:
    stored = stored_files(build)
    new = {
        key: file for key, file in zip(build.file_keys, build.recipe.files, strict=True) if key not in stored
    }
    sizes = {
        key: _likely_size(file.location) * (SLOWER if file.models.folders else 1) for key, file in new.items()
    }
    tasks = []
    for keys in pack(sizes.items()):
        bundle, files = build.shards / content_key(keys), {key: new[key] for key in keys}
        work = partial(read_bundle, files, bundle, build.recipe.profile, build.recipe.to)
        tasks.append(Task(work, seconds=sum(map(sizes.__getitem__, keys)) / BYTES_PER_SECOND))
    return tasks


def _likely_size(file: Location) -> int:
    is_packed = file.name.lower().rpartition(".")[2] in (*DECOMPRESSORS, "parquet")
    return file.info().size * (EXPANSION if is_packed else 1)


def read_bundle(files: Mapping[str, InputFile], bundle: Location, profile: Profile, to: str) -> None:
    found = {key: FileRows(stretches=[], other_columns=[]) for key in files}
    batches = (((key, batch), batch.nbytes) for key in files for batch in _spelt(files[key], profile, to))
    for shard, group in enumerate(pack(batches)):
        start = 0
        for key, batch in group:
            rows, stop = found[key], start + len(batch)
            rows.stretches.append(Stretch(shard=shard, start=start, stop=stop, size=batch.nbytes))
            known = {*REMOVED.names, *rows.other_columns}
            rows.other_columns.extend(name for name in batch.column_names if name not in known)
            start = stop
        table = pa.concat_tables([batch for _, batch in group], promote_options="default")
        write_arrow(table, shard_file(bundle, shard, "rows"))
    Receipt(files=found).write(bundle / RECEIPT)


def _spelt(file: InputFile, profile: Profile, to: str) -> Iterator[pa.Table]:
    """The file's batches, corrected, with the spelling that is declared, or else inferred from the first."""
    spelling, annotator = file.source.spelling, _annotator(file.models, profile)
    for number, batch in enumerate(read_rows(file)):
        texts = batch["text"]
        if "normalizer" in file.models.folders:
            texts = pa.array(annotator.corrected(readable(batch).to_pylist()), pa.string())
            batch = batch.append_column("corrected", texts)
        if not number and not spelling:
            sample = texts.take(np.arange(0, len(batch), len(batch) // SAMPLE_ROWS + 1)).drop_null()
            spelling = infer_spelling(sample_words("\n".join(sample.to_pylist()), profile), profile, to)
        if file.models.folders:
            batch = _labelled(batch, annotator, shared_normalizer(profile, to, spelling))
        yield batch.append_column("spelling", pa.repeat(pa.scalar(spelling, pa.string()), len(batch)))


@lru_cache(2)
def _annotator(models: Models, profile: Profile) -> Annotator:
    return Annotator(models, Tokenizer(profile))


def _labelled(batch: pa.Table, annotator: Annotator, normalizer: Normalizer) -> pa.Table:
    """With its tags and languages. The languages tell the rules what to leave alone."""
    texts = readable(batch, "corrected").to_pylist()
    tags, languages = annotator.labels("tagger", texts), annotator.labels("lid", texts)
    columns: dict[str, list | None] = {"tags": tags, "languages": languages}
    if languages:
        columns["normalized"] = list(
            map(normalizer.normalize_around, texts, annotator.spared(texts, languages))
        )
    for name, values in columns.items():
        if values:
            batch = batch.append_column(name, pa.array(values, REMOVED.field(name).type))
    return batch


def read_rows(file: InputFile) -> Iterator[pa.Table]:
    """A file's batches, with their columns under our names. A row with a `reason` is rejected."""
    source, columns = file.source, file.source.columns
    headers = () if columns.text.isdigit() else ((columns.text,),)
    options = Options(source.encoding, headers, source.tier, source.wrapped)
    is_table = formats.format_of(file.location) in formats.TABLES
    seen: dict[str, None] = {}
    first_fault = None
    for batch in formats.read(file.location, options):
        if len(batch):
            seen |= dict.fromkeys(name for name in batch.column_names if name not in (LINE, FAULT, RAW))
            first_fault = first_fault or f"line {batch[LINE][0]}: {batch[FAULT][0]}"
            batch = _renamed(batch, columns if is_table else Columns())
            yield split_sentences(batch) if source.sentences else batch
    if is_table and first_fault:
        _check_columns(file, list(seen), first_fault)


def _check_columns(file: InputFile, seen: list[str], first_fault: str) -> None:
    if not seen:
        raise UserError(f"no row of {file.location} can be read; {first_fault}.")
    columns = file.source.columns
    for role in ("text", *sorted(columns.model_fields_set)):
        if (name := getattr(columns, role)) not in seen:
            raise UserError(
                f"{file.location}: {unknown('column', name, formats.header_of(file.location) or seen)} "
                f"Name the {role}'s column by its header, or by its number if the table has none."
            )


def _renamed(batch: pa.Table, columns: Columns) -> pa.Table:
    roles = columns.model_dump()
    nothing = pa.nulls(len(batch), pa.string())
    ours = {role: batch[name] if name in batch.column_names else nothing for role, name in roles.items()}
    for role in ("variety", "key", "translation"):
        ours[role] = _blank_as_null(ours[role])
    no_text = pc.if_else(_blank_as_null(ours["text"]).is_null(), "it has no text", nothing)
    ours |= {
        "text": pc.coalesce(batch[RAW], ours["text"]),
        "line": batch[LINE],
        "reason": pc.coalesce(batch[FAULT], no_text),
    }
    for name in batch.column_names:
        if name not in (LINE, FAULT, RAW, *roles.values()):
            free = name
            while free in REMOVED.names or (free != name and free in batch.column_names):
                free = f"original_{free}"
            ours[free] = batch[name]
    return pa.table(ours)


def _blank_as_null(column: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim_whitespace(column)
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)

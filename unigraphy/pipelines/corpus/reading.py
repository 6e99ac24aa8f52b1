"""First step: stream the files that are new into shards, with their spellings and their models' work."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import groupby, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.errors import UserError
from unigraphy.formats.decoding import DECOMPRESSORS
from unigraphy.formats.registry import format_name, format_of
from unigraphy.orthography.inference import infer_spellings
from unigraphy.orthography.normalizer import shared_normalizer
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.pipelines.corpus.annotating import Annotator, SourceModels
from unigraphy.pipelines.corpus.languages import with_languages
from unigraphy.pipelines.corpus.plan import Build, InputFile
from unigraphy.pipelines.corpus.shards import (
    BYTES_PER_SECOND,
    RECEIPT,
    FileRows,
    Receipt,
    Stretch,
    bundles,
    pack,
    readable,
    shard_file,
    stored_files,
)
from unigraphy.pipelines.corpus.sources import FILE, faults_of, read_files
from unigraphy.pipelines.engines import Task
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.tables import REMOVED
from unigraphy.storage import Location, content_key
from unigraphy.storage.keys import file_digest, file_stamp
from unigraphy.storage.tables import read_arrow, write_arrow

EXPANSION = 4  # of compressed text
SLOWER = 20  # with learned models
SAMPLE_ROWS = 2000
MOST_FAULTS = 20


def plan(build: Build) -> list[Task]:
    stored = stored_files(build)
    files = dict(zip(build.file_keys, build.spec.files, strict=True))
    digests = dict(zip(build.file_keys, build.digests, strict=True))
    new, tasks = {key: file for key, file in files.items() if key not in stored}, []
    for bundle, held in bundles(build).items():  # these also hold files that have gone or changed
        if still_wanted := {key: rows for key, rows in held.items() if new.pop(key, None)}:
            work = partial(copy_rows, bundle, still_wanted, build.shards / content_key(list(still_wanted)))
            tasks.append(Task(work, seconds=0.1))
    sizes = {key: _likely_size(file) for key, file in new.items()}
    for keys in pack(sizes.items()):
        bundle, profile, to = build.shards / content_key(keys), build.spec.profile, build.spec.to
        read = partial(
            read_bundle, {key: new[key] for key in keys}, [digests[key] for key in keys], bundle, profile, to
        )
        tasks.append(Task(read, seconds=sum(map(sizes.__getitem__, keys)) / BYTES_PER_SECOND))
    return tasks


def copy_rows(old: Location, files: Mapping[str, FileRows], new: Location) -> None:
    """Make a bundle of some of another's files, so that the others' text can be deleted."""
    new.delete()
    moved = {key: FileRows(stretches=[], other_columns=rows.other_columns) for key, rows in files.items()}
    wanted = {*REMOVED.names, *(name for rows in files.values() for name in rows.other_columns)}
    by_shard = defaultdict(list)
    for key, rows in files.items():
        for stretch in rows.stretches:
            by_shard[stretch.shard].append((key, stretch))
    for shard, stretches in sorted(by_shard.items()):
        places: list[int] = []
        for key, stretch in stretches:
            start = len(places)
            places += range(stretch.start, stretch.stop)
            moved[key].stretches.append(stretch.model_copy(update={"start": start, "stop": len(places)}))
        table = read_arrow(shard_file(old, shard, "rows"))
        table = table.select([name for name in table.column_names if name in wanted]).take(places)
        write_arrow(table, shard_file(new, shard, "rows"))
    Receipt(files=moved).write(new / RECEIPT)


def _likely_size(file: InputFile) -> int:
    is_packed = (
        file.location.name.lower().rpartition(".")[2] in DECOMPRESSORS
        or format_of(file.location).is_compressed
    )
    return file.location.size() * (EXPANSION if is_packed else 1) * (SLOWER if file.models.folders else 1)


def read_bundle(
    files: Mapping[str, InputFile], digests: Sequence[str], bundle: Location, profile: Profile, to: str
) -> None:
    """The rows are stored under the files' `digests`, so they count only if no file changed meanwhile."""
    bundle.delete()  # whatever an interrupted run left
    stamps = [file_stamp(file.location) for file in files.values()]
    try:
        receipt = _write_shards(files, bundle, profile, to)
    except UserError as error:  # the others are tried too, so that the user can mend them all at once
        faults = list(islice(faults_of([*files.values()]), MOST_FAULTS)) if len(files) > 1 else []
        raise UserError("\n".join(faults) or str(error)) from None
    for file, digest, stamp in zip(files.values(), digests, stamps, strict=True):
        is_untouched = not file.location.is_local or file_stamp(file.location) == stamp
        if not is_untouched or file_digest(file.location) != digest:
            raise UserError(f"{file.location} changed while it was being read. Run again once it is saved.")
    receipt.write(bundle / RECEIPT)


def _write_shards(files: Mapping[str, InputFile], bundle: Location, profile: Profile, to: str) -> Receipt:
    found = {key: FileRows(stretches=[], other_columns=[]) for key in files}
    alike = (
        [*keys] for _, keys in groupby(files, lambda key: (files[key].way, format_name(files[key].location)))
    )
    batches = ((keys, batch) for keys in alike for batch in _spelt([files[key] for key in keys], profile, to))
    for shard, group in enumerate(pack((keyed, keyed[1].nbytes) for keyed in batches)):
        start = 0
        for keys, batch in group:
            others = [name for name in batch.column_names if name not in (*REMOVED.names, FILE)]
            each = batch.nbytes / len(batch)
            for number, rows in _by_file(batch).items():
                file_rows, stop = found[keys[number]], start + len(rows)
                file_rows.stretches.append(
                    Stretch(shard=shard, start=start, stop=stop, size=int(each * len(rows)))
                )
                file_rows.other_columns.extend(
                    [name for name in others if name not in file_rows.other_columns]
                )
                start = stop
        table = pa.concat_tables([batch for _, batch in group], promote_options="default")
        write_arrow(table.drop_columns(FILE), shard_file(bundle, shard, "rows"))
    return Receipt(files=found)


def _by_file(batch: pa.Table) -> dict[int, range]:
    numbers, starts, counts = (
        array.tolist() for array in np.unique(batch[FILE], return_index=True, return_counts=True)
    )
    return {
        number: range(start, start + count)
        for number, start, count in zip(numbers, starts, counts, strict=True)
    }


def _spelt(files: Sequence[InputFile], profile: Profile, to: str) -> Iterator[pa.Table]:
    """Corrected, with languages, and with each file's spelling: declared, or inferred from its start."""
    declared, models = files[0].source.spelling, files[0].models
    spellings: dict[int, str | None] = dict.fromkeys(range(len(files)), declared) if declared else {}
    for batch in read_files(files):
        if "normalizer" in models.folders:
            corrected = _annotator(models, profile).corrected(readable(batch).to_pylist())
            batch = batch.append_column("corrected", pa.array(corrected, pa.string()))
        by_file = _by_file(batch)
        batch = with_languages(batch, by_file.values(), profile)
        is_spared = batch["normalized"].is_valid()
        if new := {number: rows for number, rows in by_file.items() if number not in spellings}:
            texts = pc.if_else(is_spared, "", readable(batch, "corrected")).to_pylist()
            samples = [
                "\n".join(texts[rows.start : rows.stop : len(rows) // SAMPLE_ROWS + 1])
                for rows in new.values()
            ]
            spellings |= zip(new, infer_spellings(samples, profile, to), strict=True)
        names = pa.array([spellings[number] for number in by_file], pa.string())
        names = names.take(np.repeat(range(len(names)), [*map(len, by_file.values())]))
        batch = batch.append_column("spelling", pc.if_else(is_spared, None, names))
        yield _labelled(batch, _annotator(models, profile), profile, to) if models.folders else batch


@lru_cache(2)
def _annotator(models: SourceModels, profile: Profile) -> Annotator:
    return Annotator(models, Tokenizer(profile))


def _labelled(batch: pa.Table, annotator: Annotator, profile: Profile, to: str) -> pa.Table:
    """With its tags and languages. The languages tell the rules what to leave alone."""
    texts, spellings = readable(batch, "corrected").to_pylist(), batch["spelling"].to_pylist()
    languages = annotator.labels("lid", texts)
    columns: dict[str, list | None] = {
        "word_tags": annotator.labels("tagger", texts),
        "word_languages": languages,
    }
    if languages:
        readers = {spelling: shared_normalizer(profile, to, spelling) for spelling in set(spellings)}
        rows = zip(spellings, texts, annotator.spared(texts, languages), strict=True)
        respelt = [readers[spelling].normalize_around(text, spared) for spelling, text, spared in rows]
        normalized = pc.coalesce(batch["normalized"], pa.array(respelt, pa.string()))
        batch = batch.drop_columns("normalized").append_column("normalized", normalized)
    for name, values in columns.items():
        if values:
            batch = batch.append_column(name, pa.array(values, REMOVED.field(name).type))
    return batch

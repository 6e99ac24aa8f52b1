"""Building a corpus without a job file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Unpack

from unigraphy.api.inputs import Rows, as_files, folder_for, source_rows
from unigraphy.api.options import SourceArguments
from unigraphy.api.signatures import given, takes
from unigraphy.errors import UserError
from unigraphy.eval.files import PAIRS
from unigraphy.formats.discovery import find_files
from unigraphy.jobs.sources import corpus_spec, read_benchmarks
from unigraphy.pipelines.corpus import build
from unigraphy.pipelines.corpus.plan import CorpusSpec
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.pipelines.engines import open_engine
from unigraphy.schemas.checking import check
from unigraphy.schemas.choices import EngineName, Removal, TargetName
from unigraphy.schemas.job import DEFAULT_THRESHOLD, Job
from unigraphy.schemas.sources import SourceOptions
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import claim
from unigraphy.storage.seals import sealed


@takes(SourceOptions)
def build_corpus(
    files: Rows,
    out: PathLike | None = None,
    *,
    profile: PathLike | None = None,
    to: TargetName = "unigraphy",
    column: str | int | None = None,
    words: PathLike | None = None,
    duplicates: Removal = "near",
    threshold: float = DEFAULT_THRESHOLD,
    exclude: Rows = (),
    licence: str | None = None,
    credit: str | None = None,
    engine: EngineName = "local",
    workers: int | None = None,
    beam_options: Sequence[str] = (),
    **options: Unpack[SourceArguments],
) -> Corpus:
    """Normalize and deduplicate texts into a Parquet corpus. Where they repeat each other, the earlier wins.

    Args:
        files: Files, folders and globs; or texts in memory, as a list, a table, a data frame or corpora.
            A list of fewer than ten lone words is taken for paths, so give such words as `{"text": words}`.
        out: The corpus's folder. Without it, the corpus is in a temporary one until Python ends.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
            Without one, the text is taken for Nahuatl, and refused if it clearly is not.
        to: The spelling of the `normalized` column.
        column: The header or number of a table's text column. It is short for `columns={"text": ...}`.
        words: A file of words to leave alone, and of exceptions.
        duplicates: Which duplicates to remove.
        threshold: The share of five-letter runs that a near copy has in common with its original.
        exclude: Benchmarks whose texts are kept out.
        licence: The texts' licence, which decides what may be published.
        credit: Who wrote and gathered the texts.
        engine: What runs the tasks.
        workers: How many cores to use. The default is all.
        beam_options: Beam's own command-line options.
    """
    folder, source = folder_for(out), given({**options, "licence": licence, "credit": credit})
    if column is not None:
        source["columns"] = {**dict(source.get("columns", {})), "text": column}
    job = {
        "profile": profile,
        "to": to,
        "words": words,
        "duplicates": {"remove": duplicates, "threshold": threshold},
    }
    with spec_of(files, folder, job, source, exclude) as spec:
        opened = open_engine(engine, workers, beam_options, spec.shared_storage(folder))
        with claim(folder, "corpus") as work, sealed(work), opened:
            return build.build_corpus(spec, folder, work, opened)


@contextmanager
def spec_of(
    files: Rows, out: Location, job: dict[str, Any], source: dict[str, Any], exclude: Rows = ()
) -> Iterator[CorpusSpec]:
    """As for a job file with the keys in `job`, and an entry with the keys in `source` for each file."""
    corpora: Any = files if isinstance(files, list | tuple) else [files]
    if corpora and all(isinstance(corpus, Corpus) for corpus in corpora):
        files = [*map(source_rows, corpora)]
    with as_files(files, "texts") as paths, as_files(exclude, "benchmark", PAIRS) as benchmarks:
        if not paths:
            raise UserError("name at least one file, or give some texts.")
        ignore = [*map(Location.parse, benchmarks)]
        places, is_speech = map(Location.parse, paths), bool(source.get("recognizer"))
        found = [file for place in places for file in find_files(place, ignore, is_speech).values()]
        sources = [{"path": file, **source} for file in found]
        checked = check(Job, {"sources": sources, "benchmarks": benchmarks, **job})
        yield corpus_spec(checked, read_benchmarks(checked.benchmarks), None, out)

"""From a job's sources and benchmarks to the spec of its corpus."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.files import read_benchmark
from unigraphy.formats.discovery import find_files
from unigraphy.formats.readers import source_options
from unigraphy.jobs.translations import (
    check_translations,
    translating,
    translation_files,
    with_obvious_translations,
)
from unigraphy.orthography.normalizer import shared_normalizer
from unigraphy.orthography.profile import load_profile
from unigraphy.pipelines.corpus.annotating import SourceModels
from unigraphy.pipelines.corpus.plan import CorpusSpec, InputFile
from unigraphy.schemas.job import BenchmarkFile, Job
from unigraphy.storage import Location
from unigraphy.storage.ownership import written_by_us
from unigraphy.storage.paths import distinct, short_names


def read_benchmarks(entries: Sequence[BenchmarkFile], base: Location | None = None) -> list[Benchmark]:
    files = [Location.parse(entry.path, base) for entry in entries]
    names = distinct([entry.name or name for entry, name in zip(entries, short_names(files), strict=True)])
    return [
        read_benchmark(file, name, entry.note, entry.columns)
        for file, name, entry in zip(files, names, entries, strict=True)
    ]


def corpus_spec(
    job: Job, benchmarks: Iterable[Benchmark], base: Location | None, out: Location
) -> CorpusSpec:
    profile = load_profile(job.profile, base, job.words)
    for spelling in {source.spelling for source in job.sources}:
        shared_normalizer(profile, job.to, spelling)
    ignore = [Location.parse(entry.path, base) for entry in job.benchmarks]
    ignore += [Location.parse(entry.path, base) for entry in job.rankings]
    ignore += [Location.parse(entry.model, base) for entry in job.pretrained]
    files = []
    for source, name in zip(job.sources, source_names(job, base), strict=True):
        named = source.model_copy(update={"name": name})
        models = SourceModels.of(source, base, out / "replies")
        translations = translation_files(source.translation, base)
        options = source_options(
            source.model_copy(update={"translation": None}) if translations else source,
            profile,
            keeps_damaged=True,
        )
        for path, file in find_files(
            Location.parse(source.path, base), ignore, bool(source.recognizer)
        ).items():
            if file not in translations:
                label = f"{name}/{path}" if path else name
                files.append(InputFile(file, named, label, models, options, translating(file, translations)))
    check_translations(files)
    files = with_obvious_translations(files)
    # Among duplicates the earlier wins, and an export must never take the place of its originals.
    exports = written_by_us(file.location for file in files)
    files.sort(key=lambda file: file.location in exports)
    excluded = {benchmark.texts_key: benchmark.texts for benchmark in benchmarks}
    return CorpusSpec(files, profile, job.to, job.duplicates, excluded)


def source_names(job: Job, base: Location | None) -> dict[str, Location]:
    """Each source's name, with the file or folder from which its files' names start."""
    roots = [_before_wildcards(Location.parse(source.path, base)) for source in job.sources]
    names = [source.name or name for source, name in zip(job.sources, short_names(roots), strict=True)]
    return dict(zip(distinct(names), roots, strict=True))


def _before_wildcards(pattern: Location) -> Location:
    fixed = takewhile(lambda part: "*" not in part and "?" not in part, pattern.path.split("/"))
    return pattern.at("/".join(fixed))

"""The corpus stage."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

from unigraphy.errors import UserError
from unigraphy.pipelines.corpus import (
    decontamination,
    deduplicating,
    matching,
    normalizing,
    partitioning,
    reading,
    writing,
)
from unigraphy.pipelines.corpus.languages import foreign_rows
from unigraphy.pipelines.corpus.normalizers import write_normalizers
from unigraphy.pipelines.corpus.plan import Build, CorpusSpec
from unigraphy.pipelines.corpus.shards import layout, stored_files
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.pipelines.engines import Engine, Step
from unigraphy.progress import log
from unigraphy.schemas.manifests import CorpusManifest, SourceSummary, listing
from unigraphy.schemas.tables import BENCHMARK, DATASETS_FILE, DUPLICATE, INDEX, SCHEMAS, dataset_configs
from unigraphy.storage import Location
from unigraphy.storage.keys import file_digests
from unigraphy.storage.output import sweep
from unigraphy.storage.ownership import PART_NAMES

STEPS = {
    "read": reading.plan,
    "normalize": normalizing.plan,
    "partition": partitioning.plan,
    "match": matching.plan,
    "check": decontamination.plan,
    "deduplicate": deduplicating.plan,
    "write": writing.plan,
}


def plan_build(spec: CorpusSpec, out: Location, work: Location) -> Build:
    return Build(spec, file_digests([file.location for file in spec.files], work / "digests.json"), out, work)


def build_corpus(spec: CorpusSpec, out: Location, work: Location, engine: Engine) -> Corpus:
    """Make the corpus in `out`, doing only what earlier runs have not left there or in `work`."""
    build = plan_build(spec, out, work)
    if manifest := CorpusManifest.current(out, build.key):
        log.info("corpus: up to date")
        credited = _with_credits(manifest, spec)
        if credited != manifest:
            credited.save(out)
    else:
        seconds = engine.run([Step(name, partial(plan, build)) for name, plan in STEPS.items()])
        credited = _with_credits(_manifest(build, seconds), spec)
        if _has_lost_a_file(out, build.inputs.values()):
            from unigraphy.pipelines.withdrawal import delete_stale_replies

            delete_stale_replies(work.parent / "replies", Corpus(out, credited))
        credited.save(out)
        _announce(Corpus(out, credited))
    if not (out / DATASETS_FILE).is_file():
        (out / DATASETS_FILE).write_bytes(
            json.dumps({"configs": dataset_configs(SCHEMAS)}, indent=1).encode()
        )
    _tidy(build, credited)
    return Corpus(out, credited)


def _has_lost_a_file(out: Location, digests: Iterable[str]) -> bool:
    """Whether the corpus that is about to be replaced has a file that is now gone or edited."""
    try:
        return not set(CorpusManifest.of(out).inputs.values()) <= set(digests)
    except UserError:
        return False


def _manifest(build: Build, seconds: dict[str, float]) -> CorpusManifest:
    parts = writing.parts(build, layout(build))
    if not parts:
        raise UserError(f"the sources hold no text: {build.spec.files[0].location} is empty.")
    fates: dict[str, Counter[str]] = defaultdict(Counter)
    tallies = [writing.Tally.read(part.tally) for part in parts]
    for tally in tallies:
        for source, counts in tally.rows.items():
            fates[source].update(counts)
    sources = [
        SourceSummary(
            name=name,
            read=fates[name].total(),
            kept=fates[name]["kept"],
            duplicates=fates[name][DUPLICATE],
            benchmark=fates[name][BENCHMARK],
            rejected=fates[name]["rejected"],
        )
        for name in dict.fromkeys(str(file.source.name) for file in build.spec.files)
    ]
    copies = listing(build.out, write_normalizers(build, [part.name for part in parts]))
    return CorpusManifest(
        key=build.key,
        files={name: size for tally in tallies for name, size in tally.files.items()} | copies["files"],
        digests={name: digest for tally in tallies for name, digest in tally.digests.items()}
        | copies["digests"],
        seconds=seconds,
        to=build.spec.to,
        duplicates=build.spec.duplicates.model_dump(),
        inputs=build.inputs,
        excluded=sorted(build.spec.excluded),
        sources=sources,
        profile=build.spec.profile,
    )


def _with_credits(manifest: CorpusManifest, spec: CorpusSpec) -> CorpusManifest:
    """Licences, credits and key spaces change no row, so they are not part of the key."""
    credits = {
        file.source.name: file.source.model_dump(include={"licence", "credit", "keys"}) for file in spec.files
    }
    sources = [source.model_copy(update=credits[source.name]) for source in manifest.sources]
    return manifest.model_copy(update={"sources": sources})


def _announce(corpus: Corpus) -> None:
    manifest = corpus.manifest
    log.info("corpus: %s (%.1f s)", manifest.summary(), sum(manifest.seconds.values()))
    foreign: Counter[str] = Counter()
    for rows in corpus.tables(columns=["language"]):
        foreign.update(rows["language"].filter(foreign_rows(rows, manifest.profile)).to_pylist())
    if foreign:
        counts = ", ".join(f"{language} {count:,}" for language, count in foreign.most_common())
        log.info("corpus: rows in other languages are kept, but not respelt or trained on: %s", counts)
    if rejected := manifest.total("rejected"):
        where = corpus.folder / "rejected"
        log.warning("Rows that could not be read: %d. They are in %s, with the reasons.", rejected, where)


def _tidy(build: Build, manifest: CorpusManifest) -> None:
    parts = {name.partition("/")[2].partition(".")[0] for name in manifest.files}
    for folder in (*SCHEMAS, INDEX):  # a part's name also covers the vectors that a search keeps for it
        names = (build.out / folder).files(recursive=False)
        sweep(build.out / folder, PART_NAMES, {name for name in names if name.partition(".")[0] in parts})
    # Shards that no source needs are deleted, and with them the text of any file that has gone.
    sweep(build.shards, ".*", {bundle.name for bundle, _ in stored_files(build).values()})
    sweep(build.benchmarks.parent, ".*", [build.benchmarks.name])
    build.scratch.parent.delete()

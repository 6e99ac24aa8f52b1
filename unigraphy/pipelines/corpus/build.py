"""The corpus stage."""

import json
from collections import Counter, defaultdict
from functools import partial

from unigraphy.errors import UserError
from unigraphy.pipelines.corpus import deduplicating, normalizing, reading, writing
from unigraphy.pipelines.corpus.plan import Build, Recipe
from unigraphy.pipelines.corpus.shards import layout, stored_files
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.pipelines.engines import Engine, Step
from unigraphy.progress import log
from unigraphy.schemas.manifests import CorpusManifest, SourceSummary
from unigraphy.schemas.tables import BENCHMARK, DATASETS_FILE, DUPLICATE, INDEX, SCHEMAS, dataset_configs
from unigraphy.storage import Location
from unigraphy.storage.keys import file_digests
from unigraphy.storage.output import MANIFEST, sweep

STEPS = {
    "read": reading.plan,
    "normalize": normalizing.plan,
    "match": deduplicating.plan_matching,
    "check": deduplicating.plan_checking,
    "deduplicate": deduplicating.plan_verdicts,
    "write": writing.plan,
}


def build_corpus(recipe: Recipe, out: Location, work: Location, engine: Engine) -> Corpus:
    """Make the corpus in `out`, doing only what earlier runs have not left there or in `work`."""
    digests = file_digests([file.location for file in recipe.files], work / "digests.json")
    build = Build(recipe, digests, out, work)
    engine.work = work
    models = {folder / MANIFEST for file in recipe.files for folder in file.models.folders.values()}
    engine.sources = [*models, *{file.source.name: file.location for file in recipe.files}.values()][:100]
    if manifest := CorpusManifest.current(out, build.key):
        log.info("corpus: up to date")
        credited = _with_credits(manifest, recipe)
        if credited != manifest:
            credited.save(out)
    else:
        seconds = engine.run([Step(name, partial(plan, build)) for name, plan in STEPS.items()])
        credited = _with_credits(_manifest(build, seconds), recipe)
        credited.save(out)
        _announce(credited, out)
    if not (out / DATASETS_FILE).is_file():
        (out / DATASETS_FILE).write_bytes(
            json.dumps({"configs": dataset_configs(SCHEMAS)}, indent=1).encode()
        )
    _tidy(build, credited)
    return Corpus(out, credited)


def _manifest(build: Build, seconds: dict[str, float]) -> CorpusManifest:
    parts = writing.parts(build, layout(build))
    if not parts:
        raise UserError(f"the sources hold no text: {build.recipe.files[0].location} is empty.")
    fates: dict[str, Counter[str]] = defaultdict(Counter)
    for part in parts:
        for source, counts in writing.Tally.read(part.tally).rows.items():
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
        for name in dict.fromkeys(str(file.source.name) for file in build.recipe.files)
    ]
    names = [name for part in parts for name in part.files]
    return CorpusManifest(
        key=build.key,
        files={name: (build.out / name).size() for name in names},
        seconds=seconds,
        to=build.recipe.to,
        duplicates=build.recipe.duplicates.model_dump(),
        inputs={file.label: digest for file, digest in zip(build.recipe.files, build.digests, strict=True)},
        sources=sources,
        profile=build.recipe.profile,
    )


def _with_credits(manifest: CorpusManifest, recipe: Recipe) -> CorpusManifest:
    """Licences, credits and key spaces change no row, so they are not part of the key."""
    credits = {
        file.source.name: file.source.model_dump(include={"licence", "credit", "keys"})
        for file in recipe.files
    }
    sources = [source.model_copy(update=credits[source.name]) for source in manifest.sources]
    return manifest.model_copy(update={"sources": sources})


def _announce(manifest: CorpusManifest, out: Location) -> None:
    log.info("corpus: %s (%.1f s)", manifest.summary(), sum(manifest.seconds.values()))
    if rejected := manifest.total("rejected"):
        log.warning(
            "Rows that could not be read: %d. They are in %s, with the reasons.", rejected, out / "rejected"
        )


def _tidy(build: Build, manifest: CorpusManifest) -> None:
    for folder in (*SCHEMAS, INDEX):
        sweep(build.out / folder, writing.PART_NAMES, {name.partition("/")[2] for name in manifest.files})
    if build.scratch.parent.exists():
        stored = stored_files(build)
        sweep(build.shards, ".*", {stored[key][0].name for key in build.file_keys if key in stored})
        sweep(build.benchmarks.parent, ".*", [build.benchmarks.name])
        build.scratch.parent.delete()

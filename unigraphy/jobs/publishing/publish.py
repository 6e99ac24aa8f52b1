"""What goes up, and whether it may."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import shared_manifest
from unigraphy.errors import UserError, unknown
from unigraphy.jobs.plan import is_job_file
from unigraphy.jobs.publishing.cards import corpus_card, model_card
from unigraphy.jobs.publishing.licences import closed_sources, described
from unigraphy.jobs.publishing.records import record_publication
from unigraphy.jobs.releases import Releases
from unigraphy.pipelines.corpus.sharing import shared_columns, source_columns, write_shared
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.results import Grid, Result, Section
from unigraphy.schemas.checking import check
from unigraphy.schemas.job import Publication
from unigraphy.schemas.manifests import CorpusManifest, ModelManifest
from unigraphy.schemas.releases import RELEASES, follow_latest, model_folder
from unigraphy.schemas.scores import Score
from unigraphy.storage import Location, PathLike
from unigraphy.storage.hub import Repository
from unigraphy.storage.ownership import MANIFEST, kind_of


@dataclass(frozen=True, repr=False)
class Published(Result):
    files: dict[str, int]
    """What goes up, with its size."""
    tag: str
    card: str
    is_new: bool
    columns: list[str] = field(default_factory=list)
    """The columns of a corpus that go up."""
    withheld: list[str] = field(default_factory=list)
    """The sources' own columns that do not."""

    def records(self) -> list[dict[str, Any]]:
        return [{"file": name, "bytes": size} for name, size in self.files.items()]

    def sections(self) -> Iterator[Section]:
        yield Grid(("File", "Bytes"), [(name, f"{size:,}") for name, size in self.files.items()])
        if self.columns:
            yield f"Columns: {', '.join(self.columns)}"
        if self.withheld:
            yield f"Left out, unless --column names them: {', '.join(self.withheld)}"


def publish(
    source: Model | PathLike,
    repository: str,
    *,
    release: int | None = None,
    tag: str | None = None,
    dry_run: bool = False,
    model: str | None = None,
    corpus: bool = False,
    columns: str | Sequence[str] = (),
    public: bool = False,
    despite_licences: bool = False,
) -> Published:
    """Send a model, or the kept rows of a corpus, to the Hugging Face Hub.

    Args:
        source: A job's file or output, or else a model, a corpus, or the folder of one.
        repository: As in `owner/name`.
        release: Which of the job's releases. The default is the latest.
        tag: The commit's tag. The default is `release-N`.
        dry_run: Only say what would go up.
        model: Which of the release's models, if it has several.
        corpus: Send the corpus, as a data set, in place of a model.
        columns: The sources' own columns to send with a corpus. The others are left out.
        public: Make the repository public, or write to one that is.
        despite_licences: Make a model public even if a source's licence forbids sharing.
    """
    options = {
        "model": model,
        "corpus": corpus or isinstance(source, Corpus),
        "columns": columns,
        "public": public,
    }
    how = check(Publication, {"repository": repository, "despite_licences": despite_licences, **options})
    with tempfile.TemporaryDirectory() as scratch:
        stored = source.save(scratch) if isinstance(source, Model) else source
        folder, number, scores = _chosen(stored, release, how)
        manifest = CorpusManifest.open(folder) if how.corpus else ModelManifest.open(folder)
        _check_licences(manifest, how)
        sent, withheld, files = list[str](), list[str](), folder
        if isinstance(manifest, CorpusManifest):
            whole, files = Corpus(folder, manifest), Location.parse(scratch)
            sent = shared_columns(whole, how.columns)
            withheld = [name for name in source_columns(whole) if name not in sent]
            manifest = write_shared(whole, sent, files)
            card = corpus_card(manifest, repository, sent)
        else:
            manifest = shared_manifest(manifest)
            card = model_card(manifest, repository, scores)
        tag = tag or (f"release-{number}" if number else f"v-{manifest.key[:8]}")
        texts, is_new = {MANIFEST: manifest.as_bytes(), "README.md": card.encode()}, True
        if not dry_run:
            hub = Repository(repository, "dataset" if how.corpus else "model")
            is_new = hub.upload(files, list(manifest.files), texts, tag, how.public)
            record_publication(folder, how, tag)
    sizes = manifest.files | {name: len(text) for name, text in texts.items()}
    return Published(sizes, tag, card, is_new, sent, withheld)


def _chosen(
    source: PathLike, release: int | None, how: Publication
) -> tuple[Location, int | None, list[Score]]:
    """The folder to send; and if it is part of a job's release, that one's number and the model's scores."""
    folder = Location.parse(source)
    if (
        release is None
        and not is_job_file(source)
        and kind_of(folder) != "job"
        and not (folder / RELEASES).is_folder()
    ):
        if how.model:
            raise UserError(f"{folder} is not a job, so it has no models to choose from. Leave out `model`.")
        return follow_latest(folder), None, []
    releases = Releases(source)
    if (number := releases.latest if release is None else release) is None:
        raise UserError(f"{releases.out} has no release to publish. `unigraphy refresh` makes one.")
    chosen = releases[number]
    if how.corpus:
        return chosen.folder / "corpus", number, []
    if how.model and how.model not in chosen.models:
        raise UserError(unknown("model", how.model, chosen.models))
    folder = chosen.models[how.model] if how.model else model_folder(chosen.folder)
    return folder, number, [score for score in chosen.scores if score.model == folder.name]


def _check_licences(manifest: CorpusManifest | ModelManifest, how: Publication) -> None:
    if (closed := closed_sources(manifest.sources)) and how.corpus:
        raise UserError(
            f"the licence of {described(closed)} is not one that allows sharing. Its text is not published."
        )
    if closed and how.public and not how.despite_licences:
        raise UserError(
            f"the model was trained on {described(closed)}. Making it public needs `despite-licences`."
        )

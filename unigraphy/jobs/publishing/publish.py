"""What goes up, and whether it may."""

from dataclasses import dataclass
from typing import Any

from unigraphy.errors import UserError, unknown
from unigraphy.jobs.publishing.cards import corpus_card, model_card
from unigraphy.jobs.publishing.licences import closed_sources, described
from unigraphy.jobs.releases import Releases
from unigraphy.jobs.resolve import is_job_file
from unigraphy.schemas.checking import check
from unigraphy.schemas.job import Publication
from unigraphy.schemas.manifests import CorpusManifest, ModelManifest
from unigraphy.schemas.releases import RELEASES, model_folder
from unigraphy.storage import Location, PathLike
from unigraphy.storage.hub import Repository
from unigraphy.storage.output import MANIFEST


@dataclass(frozen=True)
class Published:
    files: dict[str, int]
    """What goes up, with its size."""
    tag: str
    card: str
    is_new: bool


def publish(
    source: PathLike | Location,
    repository: str,
    *,
    release: int | None = None,
    tag: str | None = None,
    dry_run: bool = False,
    **options: Any,
) -> Published:
    """Send a release's model, or with `corpus=True` its corpus, to the Hub.

    docs/sharing.md has the options.
    `source` is a job, whose latest release goes by default, or else a model's or a corpus's own folder.
    """
    how, folder = check(Publication, {"repository": repository, **options}), Location.parse(source)
    scores = []
    if release is not None or is_job_file(source) or (folder / RELEASES).is_folder():
        releases = Releases(source)
        if (number := releases.latest if release is None else release) is None:
            raise UserError(f"{releases.out} has no release to publish. `unigraphy refresh` makes one.")
        chosen, tag = releases[number], tag or f"release-{number}"
        if how.model and how.model not in chosen.models:
            raise UserError(unknown("model", how.model, chosen.models))
        folder = (
            chosen.folder / "corpus"
            if how.corpus
            else chosen.models.get(how.model or "") or model_folder(chosen.folder)
        )
        scores = [score for score in chosen.scores if score.model == folder.name]

    manifest = CorpusManifest.open(folder) if how.corpus else ModelManifest.open(folder)
    if (closed := closed_sources(manifest.sources)) and how.corpus:
        raise UserError(
            f"the licence of {described(closed)} is not one that allows sharing. Its text is not published."
        )
    if closed and how.public and not how.despite_licences:
        raise UserError(
            f"the model was trained on {described(closed)}. Making it public needs `despite-licences`."
        )
    card = (
        corpus_card(manifest, repository)
        if isinstance(manifest, CorpusManifest)
        else model_card(manifest, repository, scores)
    )
    tag = tag or f"v-{manifest.key[:8]}"
    is_new = dry_run or Repository(repository, "dataset" if how.corpus else "model").upload(
        folder, list(manifest.files), card, tag, how.public
    )
    sizes = {**manifest.files, MANIFEST: (folder / MANIFEST).size(), "README.md": len(card.encode())}
    return Published(sizes, tag, card, is_new)

"""A corpus with what belongs to it: its model, its recordings and the user's own words."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

from unigraphy.api.gathering import RECORD, Gathering
from unigraphy.api.inputs import folder_for
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import load
from unigraphy.errors import UserError
from unigraphy.formats.recordings import Recordings
from unigraphy.jobs.plan import is_job_file, output_of, read_job
from unigraphy.jobs.publishing.licences import closed_sources, described
from unigraphy.jobs.sources import source_names
from unigraphy.orthography.languages.rows import is_foreign
from unigraphy.orthography.normalizer import FOLD, shared_normalizer
from unigraphy.orthography.own_words import OwnWords
from unigraphy.orthography.profile import NAMES, load_profile
from unigraphy.pipelines.corpus.sharing import shared_columns, write_shared
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.retrieval.entries import Dictionary, dictionary
from unigraphy.schemas.manifests import ModelManifest
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.releases import follow_latest
from unigraphy.storage import Location, PathLike
from unigraphy.storage.keys import file_stamp
from unigraphy.storage.output import MANIFEST, WORK


@dataclass(frozen=True)
class Contents:
    """A collection at one moment. Its corpus is in memory."""

    corpus: Corpus
    model: Model | None
    recordings: Recordings

    @property
    def dictionary(self) -> Dictionary:
        return self.corpus.derived("dictionary", partial(dictionary, self.corpus, self.model, examples=5))

    def recording(self, row: Mapping[str, Any]) -> Location | None:
        """The file in which a row is heard, from its `start_ms` to its `end_ms` if it has those."""
        media = row.get("media") or row.get("audio")
        return self.recordings.find(row["file"], media) if media or row.get("start_ms") else None

    def respelt(self, row: Mapping[str, Any], text: str, to: str) -> str:
        """A row's text, or a part of it, read in the spelling that its file was found to be in."""
        profile = self.corpus.manifest.profile
        if is_foreign(row.get("language"), profile):
            return text
        return shared_normalizer(profile, to, row["spelling"]).normalize(text)


class Collection:
    """What the page in the browser works on. `contents` follows the files as they are built again.

    Args:
        where: A corpus, a job's file or output, or a new or empty folder in which to gather files.
        model: The model for searches by meaning. Otherwise it is the job's, or the one that `train` makes.
        profile: The language's rules, for a new folder.
        media: Folders of recordings, beside those of a job's sources and of gathered files.
        public: Hold only what `publish` would send, and refuse a corpus that it would refuse.
    """

    def __init__(
        self,
        where: PathLike,
        model: PathLike | None = None,
        *,
        profile: PathLike | None = None,
        media: Sequence[PathLike] = (),
        public: bool = False,
    ) -> None:
        self.place, self.is_public = Location.parse(where), public
        self.job = read_job(where)[0] if is_job_file(where) else None
        self.folder = output_of(where) if self.job else self.place
        self.gathering: Gathering | None = None
        self._media, words = [*map(Location.parse, media)], self.folder / "words.txt"
        if absent := [folder for folder in self._media if not folder.is_folder()]:
            raise UserError(f"{absent[0]} is not a folder.")
        if self.job:
            roots = source_names(self.job, self.place.parent).values()
            self._media += [root.parent if root.is_file() else root for root in roots]
            words = Location.parse(self.job.words or "words.txt", self.place.parent)
        elif self._is_for_gathering():
            is_folder = profile and str(profile).casefold() not in NAMES
            named = str(Location.parse(profile) if is_folder else profile) if profile else None
            self.gathering = Gathering.open(self.folder, named)
            self._media.append(self.folder / "texts")
        if profile and not self.gathering:
            raise UserError(f"{self.place} already has its profile.")
        self.words = OwnWords(words)
        self._model = None if model is None else Location.parse(model)
        self._lock, self._stamps = threading.Lock(), list[object]()
        self._contents: Contents | None = None

    @property
    def contents(self) -> Contents | None:
        """The corpus and the model as they are now, or None if there is no corpus yet."""
        with self._lock:
            corpus, model = self._corpus_folder(), self._model_folder()
            watched = [corpus / MANIFEST, *([model / MANIFEST] if model else []), *self._media]
            stamps: list[object] = [file_stamp(file) for file in watched if file.exists()]
            if stamps != self._stamps or self._contents is None:
                may_be_unbuilt = (self.gathering or self.job) and not (corpus / MANIFEST).is_file()
                self._contents = None if may_be_unbuilt else self._opened(corpus, model)
                self._stamps = stamps
            return self._contents

    @property
    def profile(self) -> Profile:
        """The language's rules. Where they can be had without the user's words, those are not in them."""
        if self.gathering or (self.job and not self.is_public):
            return self._named_profile
        assert self.contents
        return self.contents.corpus.manifest.profile

    @property
    def targets(self) -> list[str]:
        """The spellings that people may write in."""
        return [
            name for name, target in self.profile.targets.items() if name != FOLD and not target.as_printed
        ]

    @property
    def can_train(self) -> bool:
        """Whether `train` would make the model that is used."""
        return self._model is None and self.contents is not None

    def build(self) -> None:
        """Bring the corpus up to date with the gathered files, or with the job's sources."""
        from unigraphy.jobs.run import run

        if self.gathering:
            self.gathering.build()
        elif self.job:
            run(self.place, until="corpus")

    def train(self) -> None:
        """Run the job, or else train the default model into the folder's `model`."""
        from unigraphy.api.models import train
        from unigraphy.jobs.run import run

        if self.job:
            run(self.place)
        else:
            train(self._corpus_folder(), self.folder / "model")

    @cached_property
    def _named_profile(self) -> Profile:
        if self.gathering:
            return load_profile(self.gathering.profile)
        return load_profile(self.job.profile if self.job else None, self.place.parent)

    def _is_for_gathering(self) -> bool:
        if self.folder.is_file():
            raise UserError(f"{self.folder} is a file. Name a corpus, a job file or a new folder.")
        if (self.folder / RECORD).is_file():
            return True
        if (self._corpus_folder() / MANIFEST).is_file():
            return False
        if any(one.base_name not in (WORK, "words.txt") for one in self.folder.entries()):
            raise UserError(
                f"{self.folder} is not a corpus. Name a new folder, and add the files on the page."
            )
        return self.folder.is_local

    def _corpus_folder(self) -> Location:
        folder = follow_latest(self.folder)
        return folder if (folder / "kept").is_folder() else folder / "corpus"

    def _model_folder(self) -> Location | None:
        """Of a job's several models, it is the last that has the best recipe."""
        folder = follow_latest(self.folder)
        if self._model or (self.folder / "model" / MANIFEST).is_file():
            return self._model or self.folder / "model"
        models = sorted(folder / "models" / one.base_name for one in (folder / "models").entries())
        whole = [one for one in reversed(models) if (one / MANIFEST).is_file()]
        return max(whole, key=lambda one: _recipe(one) != "plain", default=None)

    def _opened(self, corpus_folder: Location, model_folder: Location | None) -> Contents:
        corpus, model = Corpus.open(corpus_folder), load(model_folder) if model_folder else None
        if not self.is_public:
            return Contents(corpus.in_memory(), model, Recordings(self._media))
        if closed := closed_sources([*corpus.manifest.sources, *(model.sources if model else [])]):
            raise UserError(f"the licence of {described(closed)} is not one that allows sharing.")
        copy = folder_for(None)
        shared = Corpus(copy, write_shared(corpus, shared_columns(corpus, []), copy))
        return Contents(shared.in_memory(), model, Recordings([]))


@lru_cache(256)
def _recipe(model: Location) -> str | None:
    """A model's folder in a job is named for its settings, so this does not change."""
    return ModelManifest.of(model).settings.get("recipe")

"""Numbered releases: each a whole copy of a job's results, which no later run changes."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import TypeAdapter

from unigraphy.errors import UserError, unknown
from unigraphy.jobs.resolve import output_of
from unigraphy.schemas.manifests import CorpusManifest, ModelManifest
from unigraphy.schemas.releases import RELEASES, Latest, ReleaseManifest
from unigraphy.schemas.scores import Score
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import MANIFEST, claim


@dataclass(frozen=True)
class Release:
    folder: Location
    manifest: ReleaseManifest

    @property
    def number(self) -> int:
        return self.manifest.number

    @property
    def corpus(self) -> CorpusManifest:
        return CorpusManifest.open(self.folder / "corpus")

    @property
    def models(self) -> dict[str, Location]:
        return {name: self.folder / "models" / name for name in self.manifest.models}

    @property
    def scores(self) -> list[Score]:
        return TypeAdapter(list[Score]).validate_json((self.folder / "scores.json").read_bytes())


class Releases:
    """Those of one job, named by its file or by its output folder."""

    def __init__(self, job: PathLike | Location) -> None:
        self.out = output_of(job)
        self.folder = self.out / RELEASES

    def numbers(self) -> list[int]:
        """A folder without its manifest is one that a killed run left."""
        return [number for number in self._folders() if (self.folder / str(number) / MANIFEST).is_file()]

    def __iter__(self) -> Iterator[Release]:
        return map(self.__getitem__, self.numbers())

    def __getitem__(self, number: int) -> Release:
        folder = self.folder / str(number)
        if not (folder / MANIFEST).is_file():
            raise UserError(unknown("release", number, [*map(str, self.numbers())]))
        return Release(folder, ReleaseManifest.open(folder))

    @property
    def latest(self) -> int | None:
        return Latest.of(self.out).release

    def use(self, number: int) -> None:
        """Point `latest` at a release. It stays there until a refresh makes a new one that passes."""
        self[number]
        with claim(self.out, "job"):
            Latest(release=number, newest=max(self.numbers())).save(self.out)

    def prune(self, keep: int) -> list[int]:
        """Delete all but the newest `keep` releases and `latest`, and say which went."""
        if keep < 1:
            raise UserError(f"keep at least 1 release, not {keep}.")
        if not self.numbers():
            return []
        with claim(self.out, "job"):
            whole = self.numbers()
            kept = {*whole[-keep:], self.latest}
            for number in set(self._folders()) - kept:
                # The manifest goes first, so that a part is never taken for the whole.
                (self.folder / str(number) / MANIFEST).delete()
                (self.folder / str(number)).delete()
        return [number for number in whole if number not in kept]

    def differences(self, first: int, second: int) -> list[str]:
        """What changed from one release to another, a line for each thing."""
        before, after = _facts(self[first]), _facts(self[second])
        lines = []
        for name in before | after:
            old, new = before.get(name), after.get(name)
            if old is None or new is None:
                lines.append(f"{name}: {'added' if old is None else 'removed'}")
            elif old != new:
                lines.append(f"{name}: {'changed' if isinstance(old, tuple) else f'{old} → {new}'}")
        return lines

    def _folders(self) -> list[int]:
        return sorted(int(entry.base_name) for entry in self.folder.entries() if entry.base_name.isdecimal())


def _facts(release: Release) -> dict[str, str | tuple]:
    """Text is shown when it differs. A tuple is only compared."""
    corpus = release.corpus
    facts: dict[str, str | tuple] = {f"file {name}": (digest,) for name, digest in corpus.inputs.items()}
    facts |= {"profile": (corpus.profile,), "target": corpus.to, "duplicate settings": (corpus.duplicates,)}
    for source in corpus.sources:
        facts[f"source {source.name}"] = f"{source.kept:,} of {source.read:,} rows kept"
        facts[f"licence of {source.name}"] = source.licence or "not stated"
    facts |= {f"model {name}": (ModelManifest.open(folder).key,) for name, folder in release.models.items()}
    scores = (score for score in release.scores if not score.baseline)
    return facts | {f"{one.metric} of {one.model} on {one.benchmark}": f"{one.score:.3f}" for one in scores}

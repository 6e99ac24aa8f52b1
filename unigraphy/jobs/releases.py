"""Numbered releases: each a whole copy of a job's results, which no later run changes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter

from unigraphy.errors import UserError, unknown
from unigraphy.jobs.forgetting import Forgotten, digests_of
from unigraphy.jobs.plan import output_of
from unigraphy.jobs.publishing.records import publications
from unigraphy.results import WHEN, Grid, Result, Section
from unigraphy.schemas.manifests import CorpusManifest, ModelManifest
from unigraphy.schemas.releases import RELEASES, Latest, ReleaseManifest
from unigraphy.schemas.scores import Score
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import MANIFEST, claim
from unigraphy.storage.ownership import delete_output, kind_of


@dataclass(frozen=True)
class Release:
    """One numbered copy of a job's results. It works as the path of its `folder`."""

    folder: Location
    manifest: ReleaseManifest = field(repr=False)

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def number(self) -> int:
        return self.manifest.number

    @property
    def corpus(self) -> CorpusManifest:
        return CorpusManifest.of(self.folder / "corpus")

    @property
    def models(self) -> dict[str, Location]:
        return {name: self.folder / "models" / name for name in self.manifest.models}

    @property
    def scores(self) -> list[Score]:
        self.manifest.check(self.folder, ["scores.json"])
        return TypeAdapter(list[Score]).validate_json((self.folder / "scores.json").read_bytes())


class Releases(Result):
    """A job's releases. Iterate over them, or take one by its number; `latest` is the number in use.

    Args:
        job: The job's file, or its output folder.
    """

    def __init__(self, job: PathLike) -> None:
        self._job, self.out = job, output_of(job)
        self.folder = self.out / RELEASES

    def numbers(self) -> list[int]:
        """Their numbers, in order. A folder that a killed run left without its manifest is not counted."""
        return [number for number in self._ours() if (self.folder / str(number) / MANIFEST).is_file()]

    def __iter__(self) -> Iterator[Release]:
        return map(self.__getitem__, self.numbers())

    def __getitem__(self, number: int) -> Release:
        folder = self.folder / str(number)
        if not (folder / MANIFEST).is_file() or kind_of(folder) != "release":
            raise UserError(unknown("release", number, [*map(str, self.numbers())]))
        return Release(folder, ReleaseManifest.of(folder))

    def records(self) -> Iterator[dict[str, Any]]:
        for release in self:
            yield {
                "release": release.number,
                "made": release.manifest.made,
                "state": "latest" if release.number == self.latest else release.manifest.held_back or "",
                "rows": release.corpus.total("kept"),
                "models": len(release.models),
            }

    def sections(self) -> list[Section]:
        rows = [
            (
                str(row["release"]),
                f"{row['made']:{WHEN}}",
                row["state"],
                f"{row['rows']:,}",
                str(row["models"]),
            )
            for row in self.records()
        ]
        return [Grid(("Release", "Made", "State", "Rows", "Models"), rows, text_columns=3)]

    @property
    def latest(self) -> int | None:
        return Latest.of(self.out).release

    def use(self, number: int) -> None:
        """Point `latest` at a release. It stays there until a refresh makes a new one that passes.

        Args:
            number: The release's number.
        """
        release = self[number]
        release.manifest.check(release.folder, [name for name in release.manifest.files if "/" in name])
        with claim(self.out, "job"):
            Latest(release=number, newest=max(self.numbers())).save(self.out)

    def prune(self, keep: int) -> list[int]:
        """Delete old releases, and say which went. `latest` always stays.

        Args:
            keep: How many of the newest to keep.
        """
        if keep < 1:
            raise UserError(f"keep at least 1 release, not {keep}.")
        if not self.numbers():
            return []
        with claim(self.out, "job"):
            whole = self.numbers()
            kept = {*whole[-keep:], self.latest}
            for number in set(self._ours()) - kept:
                delete_output(self.folder / str(number), "release")
        return [number for number in whole if number not in kept]

    def forget(self, file: PathLike, *, dry_run: bool = False) -> Forgotten:
        """Delete the releases that hold a file which has left the sources, and say what was published.

        If `latest` is among them, it moves to the newest release, even one that was held back.

        Args:
            file: The withdrawn file, by its path or by its name in the corpus.
            dry_run: Only say what would be deleted.
        """
        with claim(self.out, "job"):
            inputs = {release.number: release.corpus.inputs for release in self}
            notes = publications(self.out)
            corpora = [*inputs.values(), *(note.inputs for note in notes)]
            digests = digests_of(file, self._job, corpora)
            names = sorted({name for found in corpora for name, digest in found.items() if digest in digests})
            holding = [number for number, found in inputs.items() if digests & {*found.values()}]
            newest = max(inputs, default=0)
            if newest in holding:
                raise UserError(
                    f"the newest release still has {', '.join(names)}. Take it out of the sources, and run "
                    "`unigraphy refresh`. Then the earlier releases can be deleted."
                )
            latest = newest if self.latest in holding else self.latest
            if not dry_run:
                Latest(release=latest, newest=newest).save(self.out)
                self.delete_unfinished()
                for number in holding:
                    delete_output(self.folder / str(number), "release")
        return Forgotten(
            names, holding, latest, [note for note in notes if digests & {*note.inputs.values()}]
        )

    def free_number(self) -> int:
        """The next release's number. A folder of the user's own, such as `2024`, is passed over."""
        number = max([Latest.of(self.out).newest, *self.numbers()]) + 1
        while (self.folder / str(number)).is_file() or (self.folder / str(number)).files():
            number += 1
        return number

    def delete_unfinished(self) -> None:
        """Delete what a killed run left. The output must be claimed."""
        for number in set(self._ours()) - set(self.numbers()):
            delete_output(self.folder / str(number), "release")

    def differences(self, first: int, second: int) -> list[str]:
        """What changed from one release to another, a line for each thing.

        Args:
            first: The earlier release's number.
            second: The later one's.
        """
        before, after = _facts(self[first]), _facts(self[second])
        lines = []
        for name in before | after:
            old, new = before.get(name), after.get(name)
            if old is None or new is None:
                lines.append(f"{name}: {'added' if old is None else 'removed'}")
            elif old != new:
                lines.append(f"{name}: {'changed' if isinstance(old, tuple) else f'{old} → {new}'}")
        return lines

    def _ours(self) -> list[int]:
        names = (entry.base_name for entry in self.folder.entries() if not entry.is_file)
        numbered = (name for name in names if re.fullmatch("[1-9][0-9]*", name))
        return sorted(int(name) for name in numbered if kind_of(self.folder / name) == "release")


def _facts(release: Release) -> dict[str, str | tuple]:
    """Text is shown when it differs. A tuple is only compared."""
    corpus = release.corpus
    facts: dict[str, str | tuple] = {f"file {name}": (digest,) for name, digest in corpus.inputs.items()}
    facts |= {"profile": (corpus.profile,), "target": corpus.to, "duplicate settings": (corpus.duplicates,)}
    for source in corpus.sources:
        facts[f"source {source.name}"] = f"{source.kept:,} of {source.read:,} rows kept"
        facts[f"licence of {source.name}"] = source.licence or "not stated"
    facts |= {f"model {name}": (ModelManifest.of(folder).key,) for name, folder in release.models.items()}
    scores = (score for score in release.scores if not score.baseline)
    return facts | {f"{one.metric} of {one.model} on {one.benchmark}": f"{one.score:.3f}" for one in scores}

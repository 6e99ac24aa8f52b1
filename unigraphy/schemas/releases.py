"""Releases, the pointer to the latest, and the records of refreshes and their schedule."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from unigraphy.errors import UserError
from unigraphy.schemas.manifests import InnerPath, JobManifest, Manifest, Record
from unigraphy.schemas.schedule import Schedule
from unigraphy.schemas.scores import Difference
from unigraphy.storage import Location
from unigraphy.storage.output import MANIFEST

RELEASES, LATEST, PUBLISHED = "releases", "latest", "published"


class ReleaseManifest(Manifest):
    format: Literal["unigraphy.release"] = "unigraphy.release"
    number: int
    made: datetime
    models: list[InnerPath]
    compared_with: int | None = None
    differences: list[Difference] = Field(default_factory=list)
    held_back: str | None = None
    """Why `latest` did not move here."""


class Latest(Record):
    version: Literal[1] = 1
    release: int | None = None
    newest: int = 0
    """The last release that was considered, so that going back to an earlier one lasts."""

    @classmethod
    def of(cls, out: Location) -> Latest:
        return cls.read_if_there(out / f"{LATEST}.json") or cls()

    def save(self, out: Location) -> None:
        self.write(out / f"{LATEST}.json")


class Refreshes(Record):
    version: Literal[1] = 1
    last_success: datetime | None = None
    last_failure: datetime | None = None
    fault: str | None = None


class Scheduled(Record):
    version: Literal[1] = 1
    schedule: Schedule
    last_run: datetime | None = None


class PublicationRecord(Record):
    version: Literal[1] = 1
    repository: str
    tag: str
    corpus: bool
    day: date
    inputs: dict[str, str]
    """The digest of each source file behind what went up."""


def follow_latest(place: Location) -> Location:
    """`OUT/latest` stands for the release that the pointer names, and so does an `OUT` that has one."""
    out, found, rest = f"{place.path}/".rpartition(f"/{LATEST}/")
    for folder, below in [(place.at(out), rest), (place, "")] if found else [(place, "")]:
        if (release := Latest.of(folder).release) is not None:
            return Location.parse(f"{RELEASES}/{release}/{below}", folder)
    return place


def model_folder(place: Location) -> Location:
    """A job or a release that has one model stands for it."""
    place = follow_latest(place)
    if not ((place / "models").is_folder() and (place / MANIFEST).is_file()):
        return place
    is_release = place.parent.name == RELEASES and place.name.isdigit()
    names = (ReleaseManifest if is_release else JobManifest).of(place).models
    if len(names) != 1:
        raise UserError(
            f"{place} holds {len(names)} models. Name one in {place / 'models'}: {', '.join(names)}."
        )
    return place / "models" / names[0]

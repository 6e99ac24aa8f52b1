"""Finding the releases and publications that hold a file's text, when its owner withdraws it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from unigraphy.errors import UserError, unknown
from unigraphy.jobs.plan import is_job_file, read_job
from unigraphy.jobs.sources import source_names
from unigraphy.schemas.releases import PublicationRecord
from unigraphy.storage import Location, PathLike
from unigraphy.storage.keys import file_digest


@dataclass(frozen=True)
class Forgotten:
    """What forgetting a file did, or would do."""

    names: list[str]
    """What the corpora call the file. It has several names if it was moved or copied."""
    releases: list[int]
    """The numbers of the releases that hold the withdrawn file."""
    latest: int | None
    published: list[PublicationRecord]
    """These hold it too, and must be deleted on the Hub."""


def digests_of(file: PathLike, job: PathLike, corpora: Collection[Mapping[str, str]]) -> set[str]:
    """The digests that a file has had in the `corpora`, each of which is given as its files' digests by name.

    The file may be named by its path, even if it is gone, or as the corpora name it, or by the end of that.
    """
    place, given = Location.parse(file), str(file).replace("\\", "/")
    known = {name for inputs in corpora for name in inputs}
    names = known & {given, *_names_in_job(place, job)} or {
        name for name in known if place.path.endswith(f"/{name}") or name.endswith(f"/{given}")
    }
    if len(names) > 1:
        raise UserError(f"{file} may be any of {', '.join(sorted(names))}. Name one of them.")
    digests = {digest for inputs in corpora for name, digest in inputs.items() if name in names}
    if not digests and place.is_file():  # a copy of it, under any name
        digests = {file_digest(place)} & {digest for inputs in corpora for digest in inputs.values()}
    if not digests:
        raise UserError(f"no release holds it: {unknown('file', given, sorted(known)[:1000])}")
    return digests


def _names_in_job(file: Location, job_file: PathLike) -> list[str]:
    if not is_job_file(job_file):
        return []
    job, place = read_job(job_file)
    return [
        f"{name}/{file.relative_to(root)}".rstrip("/")
        for name, root in source_names(job, place.parent).items()
        if file.is_within(root)
    ]

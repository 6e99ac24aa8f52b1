"""Notes of what a job has published, so that whoever withdraws a text can learn where it went."""

import re
from contextlib import suppress
from datetime import date

from unigraphy.errors import UserError
from unigraphy.schemas.job import Publication
from unigraphy.schemas.manifests import CorpusManifest
from unigraphy.schemas.releases import PUBLISHED, PublicationRecord
from unigraphy.storage import Location, content_key
from unigraphy.storage.ownership import kind_of


def record_publication(folder: Location, how: Publication, tag: str) -> None:
    """`folder` is the model or corpus that went up. One that is not part of a job leaves no note."""
    results = folder.parent if how.corpus else folder.parent.parent
    job = results.parent.parent if kind_of(results) == "release" else results
    if kind_of(job) == "job":
        with suppress(UserError):  # its corpus has been deleted
            inputs = CorpusManifest.of(results / "corpus").inputs
            note = PublicationRecord(
                repository=how.repository, tag=tag, corpus=how.corpus, day=date.today(), inputs=inputs
            )
            note.write(job / PUBLISHED / f"{content_key(how.repository, how.corpus, tag)}.json")


def publications(job: Location) -> list[PublicationRecord]:
    notes = (
        PublicationRecord.read_if_there(job / PUBLISHED / name)
        for name in (job / PUBLISHED).files()
        if re.fullmatch(r"[0-9a-f]{16}\.json", name)
    )
    return sorted(filter(None, notes), key=lambda note: (note.day, note.repository, note.tag))

"""A folder of copies of the user's files, from which a corpus is built.

A new file waits in `incoming/` until it has been read. Then it joins `texts/`, or is set aside in
`refused/` with the reason, so that one bad file never stops the others.
"""

import os
import re
import shutil
import threading
import unicodedata
import uuid
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import BinaryIO, Literal, Self

from unigraphy.api.corpora import build_corpus, spec_of
from unigraphy.errors import UserError
from unigraphy.formats.discovery import HIDDEN
from unigraphy.formats.limits import MAX_DOCUMENT
from unigraphy.formats.registry import RECORDINGS
from unigraphy.jobs.demo import demo_table
from unigraphy.pipelines.corpus.sources import read_files
from unigraphy.progress import track
from unigraphy.schemas.manifests import CorpusManifest, Record
from unigraphy.storage import Location
from unigraphy.storage.keys import file_digest
from unigraphy.storage.output import MANIFEST, sweep
from unigraphy.storage.ownership import delete_output

RECORD, DEMO = "collection.json", "Axolotl.csv"
MAX_NAME = 200  # bytes, within what every file system takes
_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)")  # Windows' reserved names
_naming = threading.Lock()


class Gathered(Record):
    version: Literal[1] = 1
    profile: str | None = None
    refused: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)
    """The reason for each file in `refused/`."""


@dataclass(frozen=True)
class Gathering:
    folder: Location
    profile: str | None

    @classmethod
    def open(cls, folder: Location, profile: str | None) -> Self:
        """Nothing is written until the first file comes."""
        stored = Gathered.read_if_there(folder / RECORD)
        if stored and profile and profile != stored.profile:
            raise UserError(f"{folder} has the profile {stored.profile or 'nahuatl'}. Name another folder.")
        return cls(folder, stored.profile if stored else profile)

    def files(self, place: str = "texts") -> list[str]:
        """Names in the order of their coming, since among duplicates the earlier wins."""
        entries = sorted((self.folder / place).entries(), key=lambda one: (one.mtime_ns, one.base_name))
        return [one.base_name for one in entries if one.is_file and not HIDDEN.search(one.base_name)]

    def refused(self) -> dict[str, str]:
        reasons = self._record().refused
        return {name: reasons.get(name, "") for name in self.files("refused")}

    def is_built(self) -> bool:
        """Whether the corpus has every file, and no other."""
        corpus = self.folder / "corpus"
        labels = CorpusManifest.of(corpus).inputs if (corpus / MANIFEST).is_file() else {}
        built = {label.rpartition("/")[2] for label in labels}
        return not self.files("incoming") and built == {*self._texts()}

    def receive(self, name: str, content: BinaryIO) -> None:
        """Another file of the same name is never replaced: this one gets a number."""
        name = safe_name(name)
        if not (self.folder / RECORD).is_file():
            self._record().write(self.folder / RECORD)
        arrival = self.folder / "incoming" / f".{uuid.uuid4().hex}"
        with arrival.create() as draft, draft.open("wb") as copy:
            shutil.copyfileobj(content, copy)
        with _naming:
            if free := self._free_name(name, file_digest(arrival)):
                Path(arrival).replace(self.folder / "incoming" / free)
        arrival.delete()

    def receive_demo(self) -> None:
        self.receive(DEMO, demo_table())

    def remove(self, name: str) -> None:
        """The model goes with a text, since it holds that text's words."""
        if name in self.files("refused"):
            (self.folder / "refused" / name).delete()
        elif name in self.files():
            if name in self._texts():
                self._delete("model")
            (self.folder / "texts" / name).delete()

    def build(self) -> None:
        waiting = self.files("incoming")
        with track("check", len(waiting)) as advance:
            for name in waiting:
                self._admit(name)
                advance()
        if not (texts := self._texts()):
            self._delete("corpus")
            return
        words = self.folder / "words.txt"
        files = [self.folder / "texts" / name for name in texts]
        build_corpus(
            files, self.folder / "corpus", profile=self.profile, words=words if words.is_file() else None
        )

    def tidy(self) -> None:
        """Delete what an upload that was cut short has left."""
        sweep(self.folder / "incoming", r"\.[0-9a-f]+")

    def _free_name(self, name: str, digest: str) -> str | None:
        """None if the same file is already here under this name."""
        places = [place for place in (self.folder / "incoming", self.folder / "texts") if place.is_folder()]
        taken = {one.casefold(): (place, one) for place in places for one in os.listdir(place)}  # noqa: PTH208
        (stem, dot, endings), number = name.partition("."), 1
        while other := taken.get(name.casefold()):
            if file_digest(other[0] / other[1]) == digest:
                return None
            number += 1
            name = f"{stem} ({number}){dot}{endings}"
        return name

    def _admit(self, name: str) -> None:
        file, record = self.folder / "incoming" / name, self._record()
        record.refused.pop(name, None)
        (self.folder / "refused" / name).delete()
        try:
            if not name.lower().endswith(RECORDINGS):
                self._read(file)
        except UserError as error:
            record.refused[name] = str(error).replace(f"{file.parent}/", "")
        record.write(self.folder / RECORD)
        place = Path(self.folder / ("refused" if name in record.refused else "texts"))
        place.mkdir(exist_ok=True)
        Path(file).replace(place / name)

    def _read(self, file: Location) -> None:
        if file.size() > MAX_DOCUMENT:
            raise UserError(f"{file} is larger than the limit of {MAX_DOCUMENT >> 20} MB. Split it.")
        with spec_of([file], self.folder / "corpus", {"profile": self.profile}, {}) as spec:
            reasons = {
                reason for rows in read_files(spec.files) for reason in rows["reason"].unique().to_pylist()
            }
        if None not in reasons:
            raise UserError(f"{file} holds no text" + (f": {min(reasons)}." if reasons else "."))

    def _texts(self) -> list[str]:
        return [name for name in self.files() if not name.lower().endswith(RECORDINGS)]

    def _record(self) -> Gathered:
        return Gathered.read_if_there(self.folder / RECORD) or Gathered(profile=self.profile)

    def _delete(self, kind: str) -> None:
        if (self.folder / kind).exists():
            delete_output(self.folder / kind, kind)


def safe_name(name: str) -> str:
    """The last part of a name that a browser sent, as every system can store it."""
    name = _UNSAFE.sub("_", re.split(r"[/\\]", name)[-1])
    path = PurePosixPath(unicodedata.normalize("NFC", name).strip(". ").removeprefix("~$") or "file")
    stem = path.stem.encode()[:MAX_NAME].decode(errors="ignore")
    return "_" * bool(_DEVICE.match(path.name) or HIDDEN.match(stem)) + stem + path.suffix[:10]

"""What a training keeps on disk: work that the models of a grid share, and its own last epoch."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import xxhash
from safetensors.numpy import load_file, save_file

from unigraphy.schemas.settings import Settings
from unigraphy.storage import Location, content_key

Arrays = dict[str, np.ndarray]

SAVED_BYTES_PER_SECOND = 50 << 20  # of training: saving then takes about a twentieth of the time
SHORTEST_INTERVAL = 1  # seconds

VOCABULARY = "vocabulary"
"""The shared work that every kind of model has. Any other is named after its kind of model."""
VOCABULARY_SETTINGS = {"form", "stop_words", "min_count"}


@dataclass(frozen=True)
class TrainingCache:
    folder: Location
    settings: Settings
    checkpoint: Location
    rank: int = 0
    """The most dimensions of any LSA model that shares this one's decomposition."""
    is_preparing: bool = False
    """Whether to store the shared work that is not there. A lone model spares itself that."""

    def file(self, kind: str) -> Location:
        """The file of one kind of shared work. Its name follows from the settings that it depends on."""
        depends_on, rank = VOCABULARY_SETTINGS, 0
        if kind != VOCABULARY:
            depends_on, rank = {*depends_on, *(self.settings.kind.shared_work or ())}, self.rank
        key = content_key(self.settings.model_dump(include=depends_on), rank)
        return self.folder / f"{kind}-{key}.safetensors"

    def shared(self, kind: str, compute: Callable[[], Arrays]) -> Arrays:
        if self.file(kind).is_file():
            with self.file(kind).local_copy() as path:
                return load_file(path)
        arrays = compute()
        if self.is_preparing:
            with self.file(kind).create() as draft:
                save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, draft)
        return arrays


@dataclass
class Checkpoint:
    """The number of finished epochs, then the bytes of every array that training changes, then a digest."""

    file: Location
    state: Sequence[np.ndarray]
    _saved: float = field(default_factory=time.monotonic)

    def restore(self) -> int:
        """The number of finished epochs, or 0 if there is no whole checkpoint. Then `state` is untouched."""
        size = 8 + sum(array.nbytes for array in self.state)
        if self.file.info().size != size + 8:
            return 0
        with self.file.open() as stream:
            digest = xxhash.xxh3_64()
            for start in range(0, size, 1 << 20):
                digest.update(stream.read(min(1 << 20, size - start)))
            if digest.digest() != stream.read(8):
                return 0
            stream.seek(0)
            epochs = int.from_bytes(stream.read(8))
            for array in self.state:
                stream.readinto(array.data.cast("B"))
        return epochs

    def is_due(self) -> bool:
        interval = sum(array.nbytes for array in self.state) / SAVED_BYTES_PER_SECOND
        return time.monotonic() - self._saved >= max(SHORTEST_INTERVAL, interval)

    def save(self, epochs: int) -> None:
        with self.file.create() as draft, draft.open("wb") as stream:
            digest = xxhash.xxh3_64()
            for part in [memoryview(epochs.to_bytes(8)), *(array.data.cast("B") for array in self.state)]:
                digest.update(part)
                stream.write(part)
            stream.write(digest.digest())
        self._saved = time.monotonic()

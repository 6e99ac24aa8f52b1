"""Each row's words as numbers, so that training and search need not tokenize the corpus again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from unigraphy.orthography.columns import Words
from unigraphy.orthography.normalizer import Normalizer
from unigraphy.schemas.choices import Fate
from unigraphy.schemas.tables import INDEX
from unigraphy.storage import Location
from unigraphy.storage.tables import damaged, read_arrow, write_arrow

INDEXED: tuple[Fate, ...] = ("kept", "removed")
NORMALIZERS = "normalizers"
"""Beside the first part's index is a copy of the learned normalizers, if the sources had any."""
_TYPES = pa.schema([("written", pa.string()), ("folded", pa.string())])


@dataclass(frozen=True)
class Index:
    types: pa.Table
    """Words as `written`, in lower case, and `folded`. A word may be listed more than once."""
    rows: pa.LargeListArray
    """The places in `types` of each row's words."""

    @classmethod
    def of(cls, words: Words, folder: Normalizer) -> Self:
        types = pa.table([words.distinct, words.forms(folder)], schema=_TYPES)
        return cls(types, pa.LargeListArray.from_arrays(words.offsets, words.ids))

    @property
    def ids(self) -> np.ndarray:
        return self.rows.flatten().to_numpy()

    @property
    def offsets(self) -> np.ndarray:
        offsets = self.rows.offsets.to_numpy()
        return offsets - offsets[0]

    def filter(self, mask: np.ndarray | pa.ChunkedArray) -> Self:
        return replace(self, rows=self.rows.filter(np.asarray(mask)))

    @classmethod
    def join(cls, indexes: Sequence[Self]) -> Self:
        """One index for all the rows, without the types that none of them has."""
        types, rows, count = [], [], 0
        for index in indexes:
            used = np.zeros(len(index.types), bool)
            used[index.ids] = True
            if len(indexes) == 1 and used.all():
                return index
            places = np.cumsum(used, dtype=np.int32) + np.int32(count - 1)
            types.append(index.types.filter(used))
            rows.append(pa.LargeListArray.from_arrays(index.offsets, places.take(index.ids)))
            count += len(types[-1])
        return cls(pa.concat_tables(types), pa.concat_arrays(rows))

    @classmethod
    def read(cls, corpus: Location, part: str, fate: str, is_checked: bool, mapped: bool) -> Self:
        """Files that no digest has checked are validated, since Arrow trusts their offsets."""
        types, rows = (
            read_arrow(corpus / index_file(part, name), validate=not is_checked, mapped=mapped)
            for name in ("types", fate)
        )
        index = cls(types, rows["words"].combine_chunks())
        if not is_checked and len(ids := index.ids) and not 0 <= ids.min() <= ids.max() < len(types):
            raise damaged(corpus / index_file(part, fate), "it names words that are not listed")
        return index

    def table(self) -> pa.Table:
        return pa.table({"words": self.rows})

    def write(self, corpus: Location, part: str, chosen: dict[str, np.ndarray]) -> None:
        write_arrow(self.types, corpus / index_file(part, "types"))
        for fate in INDEXED:
            write_arrow(self.filter(chosen[fate]).table(), corpus / index_file(part, fate))


def index_file(part: str, name: str) -> str:
    return f"{INDEX}/{part}.{name}.arrow"

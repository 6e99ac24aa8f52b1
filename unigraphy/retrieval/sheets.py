"""Results that are saved as a table for people to work on."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, ClassVar, TextIO

import pyarrow as pa

from unigraphy.results import Result
from unigraphy.storage import Location, PathLike
from unigraphy.storage.ownership import check_free, user_named
from unigraphy.storage.sheets import save_csv, save_workbook
from unigraphy.storage.tables import write_table


def check_out(file: PathLike) -> None:
    """Refuse, before any work, a file that `save` would not replace."""
    check_free(Location.parse(file), may_replace=True)


class Sheet(Result):
    title: ClassVar[str]
    """The first line of a workbook."""
    columns: Sequence[str]
    """The keys of each record."""

    def table(self) -> pa.Table:
        """The result as an Arrow table."""
        records = list(self.records())
        return pa.table({name: [record[name] for record in records] for name in self.columns})

    def cells(self) -> Iterator[Sequence[Any]]:
        """The header, and then each row."""
        return chain([self.columns], ([record[name] for name in self.columns] for record in self.records()))

    def save(self, file: PathLike) -> Location:
        """Write every row to a table.

        Args:
            file: A `.csv`, `.tsv`, `.xlsx`, `.json`, `.jsonl` or `.parquet`. It may replace one that we
                wrote and that nobody has edited, and no other.
        """
        with user_named(place := Location.parse(file), may_replace=True):
            ending = place.name.lower().rpartition(".")[2]
            if ending == "xlsx":
                header, *rows = self.cells()
                save_workbook(self.title, header, [rows], place)
            elif ending == "parquet":
                write_table(self.table(), place)
            elif ending in ("json", "jsonl"):
                with place.create() as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
                    write_json(self.records(), stream, as_lines=ending == "jsonl")
            else:
                save_csv(self.cells(), place)
        return place


def write_json(records: Iterable[Mapping[str, Any]], stream: TextIO, as_lines: bool = False) -> None:
    """A list with a record on each line, or with `as_lines` the lines alone."""
    opening, separator, closing = ("", "\n", "\n") if as_lines else ("[", ",\n", "]\n")
    stream.write(opening)
    for number, record in enumerate(records):
        stream.write((separator if number else "") + json.dumps(record, ensure_ascii=False))
    stream.write(closing)

"""Sheets that speakers have ranked: reading them back, and how far their authors agree."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from openpyxl.utils import get_column_letter

from unigraphy.errors import UserError
from unigraphy.eval.files import RANKING
from unigraphy.eval.metrics import kendall_tau, margin
from unigraphy.formats import readers
from unigraphy.formats.batches import FAULT, LINE, Options
from unigraphy.formats.rows import as_number
from unigraphy.results import Grid, Result, Section
from unigraphy.schemas.sources import column_name
from unigraphy.storage import Location


@dataclass(frozen=True)
class Cell:
    place: str
    text: str


@dataclass(frozen=True)
class RankedBlock:
    reference: Cell
    candidates: dict[str, Cell]
    ranks: dict[str, int]


Sheet = dict[str, RankedBlock]


@dataclass(frozen=True, repr=False)
class Agreement(Result):
    """How far a benchmark's annotators agree. It works as the benchmark's path."""

    benchmark: Location
    kendalls_w: float
    """The mean over the blocks: 0 is no agreement, and 1 is full."""
    against_the_rest: dict[str, float]
    """Each annotator's tau against the others' consensus: what a person scores on this benchmark."""
    margin: float
    """Half of the 95% interval of their mean."""

    def __fspath__(self) -> str:
        return str(self.benchmark)

    def records(self) -> list[dict[str, Any]]:
        return [{"annotator": name, "tau": tau} for name, tau in self.against_the_rest.items()]

    def sections(self) -> Iterator[Section]:
        taus = self.against_the_rest
        yield f"Kendall's W: {self.kendalls_w:.3f}"
        yield f"One annotator against the rest: tau {np.mean([*taus.values()]):.3f} ± {self.margin:.3f}"
        yield from ("", Grid(("Annotator", "tau"), [(name, f"{tau:.3f}") for name, tau in taus.items()]))


def read_sheet(file: Location) -> Sheet:
    blocks: dict[str, list[dict[str, Cell]]] = {}
    name = ""
    for row in _rows(file):
        name = row["block"].text or name
        blocks.setdefault(name, []).append(row)
    return {name: _ranked(name, rows) for name, rows in blocks.items()}


def _rows(file: Location) -> list[dict[str, Cell]]:
    """The file is read with numbered columns, so that a message can name a cell."""
    columns: dict[str, str] = {}
    rows = []
    for row in (row for batch in readers.read(file, Options(headers=())) for row in batch.to_pylist()):
        if columns and row[FAULT]:
            raise UserError(f"{file}, row {row[LINE]}: {row[FAULT]}.")
        texts = {
            n: unicodedata.normalize("NFC", text or "").strip() for n, text in row.items() if n.isdigit()
        }
        if columns:
            places = {
                name: f"{file}, cell {get_column_letter(int(n))}{row[LINE]}" for name, n in columns.items()
            }
            rows.append({name: Cell(places[name], texts.get(n, "")) for name, n in columns.items()})
        elif set(RANKING) <= set(map(column_name, texts.values())):
            columns = {column_name(text): n for n, text in texts.items() if column_name(text) in RANKING}
    if not rows:
        raise UserError(f"{file} has no rows under a header of {', '.join(RANKING)}.")
    return rows


def _ranked(name: str, rows: list[dict[str, Cell]]) -> RankedBlock:
    ranks: dict[str, int] = {}
    for row in rows:
        if empty := [cell for cell in (row["candidate"], row["rank"]) if not cell.text]:
            raise UserError(f"{empty[0].place} is empty. Give every candidate of block {name} a rank.")
        cell, rank = row["rank"], as_number(row["rank"].text)
        if rank is None or rank not in range(1, len(rows) + 1):
            raise UserError(
                f"{cell.place} holds '{cell.text}'. A rank is a whole number from 1 to {len(rows)}."
            )
        if rank in ranks.values() or row["candidate"].text in ranks:
            raise UserError(f"{cell.place}: block {name} has this rank, or this candidate, twice.")
        ranks[row["candidate"].text] = int(rank)
    if len(rows) < 2:
        raise UserError(f"{rows[0]['block'].place}: block {name} has only one candidate.")
    return RankedBlock(rows[0]["reference"], {row["candidate"].text: row["candidate"] for row in rows}, ranks)


def check_alike(sheets: Mapping[str, Sheet]) -> None:
    (first_name, first), *others = sheets.items()
    for name, sheet in others:
        if odd := sorted(first.keys() ^ sheet.keys()):
            raise UserError(f"block {odd[0]} is in only one of the sheets of {first_name} and {name}.")
        for number, block in sheet.items():
            expected = first[number]
            cells = [cell for text, cell in block.candidates.items() if text not in expected.ranks]
            cells += [cell for text, cell in expected.candidates.items() if text not in block.ranks]
            if block.reference.text != expected.reference.text:
                cells = [block.reference]
            if cells:
                raise UserError(
                    f"{cells[0].place}: the sheets of {first_name} and {name} differ in this text."
                )


def agreement(sheets: Mapping[str, Sheet], benchmark: Location) -> Agreement:
    concordances, taus = [], []
    for number, block in next(iter(sheets.values())).items():
        ranks = np.array([[sheet[number].ranks[text] for text in block.ranks] for sheet in sheets.values()])
        sums, (m, n) = ranks.sum(axis=0), ranks.shape
        concordances.append(12 * ((sums - sums.mean()) ** 2).sum() / (m**2 * (n**3 - n)))
        taus.append([kendall_tau(-ranking, sums - ranking) for ranking in ranks])
    by_block = np.mean(taus, axis=1)
    half = margin(lambda blocks: by_block[blocks].mean(), len(by_block))
    return Agreement(
        benchmark,
        float(np.mean(concordances)),
        dict(zip(sheets, np.mean(taus, axis=0).tolist(), strict=True)),
        half,
    )

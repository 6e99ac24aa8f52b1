"""The two table formats of these scripts: tab-separated text, and committed lists of row numbers."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

BLOCK_HEADER = ("block", "reference", "candidate", "rank")


def format_tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows([header, *rows])
    return stream.getvalue().encode()


def read_tsv(file: Path) -> list[list[str]]:
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter="\t"))


def read_numbers(file: Path) -> list[list[int]]:
    """Read a table whose numbers count from 1, as indices that count from 0."""
    lines = file.read_text(encoding="utf-8").splitlines()
    return [[int(number) - 1 for number in line.split()] for line in lines if not line.startswith("#")]


def write_numbers(file: Path, comment: str, rows: Iterable[Sequence[int]]) -> None:
    """Write indices that count from 0 as numbers that count from 1, below a comment."""
    lines = [f"# {line}" for line in comment.splitlines()]
    lines += [" ".join(str(index + 1) for index in row) for row in rows]
    file.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")

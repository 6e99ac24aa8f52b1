"""What the results of the public calls share: they print as tables, in a terminal and in a notebook."""

import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import pyarrow as pa

WHEN = "%Y-%m-%d %H:%M %Z"


class Grid(NamedTuple):
    """A table for people to read."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """How many columns, from the left, hold text. The others hold numbers, and are aligned to the right."""

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.headings, *self.rows, strict=True)]
        lines = (
            "  ".join(
                cell.ljust(width) if column < self.text_columns else cell.rjust(width)
                for column, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            for row in (self.headings, ["─" * width for width in widths], *self.rows)
        )
        return "\n".join(printable(line.rstrip()) for line in lines)

    def html(self) -> str:
        def row(cells: Sequence[str], tag: str) -> str:
            sides = ("left" if column < self.text_columns else "right" for column in range(len(cells)))
            tagged = (
                f'<{tag} style="text-align: {side}">{escape(cell)}</{tag}>'
                for side, cell in zip(sides, cells, strict=True)
            )
            return f"<tr>{''.join(tagged)}</tr>"

        return f"<table>{row(self.headings, 'th')}{''.join(row(cells, 'td') for cells in self.rows)}</table>"


Section = str | Grid
"""A line of text, or a table. An empty line sets what follows apart."""


class Result:
    """A result gives its `records`, and may lay them out in `sections` of its own."""

    def records(self) -> Iterable[Mapping[str, Any]]:
        """A dict for each row of `table`."""
        raise NotImplementedError

    def sections(self) -> Iterable[Section]:
        """The lines and tables that are printed."""
        records = list(self.records())
        rows = [
            [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row.values()]
            for row in records
        ]
        return [Grid(list(records[0]), rows) if records else "Nothing."]

    def table(self) -> pa.Table:
        """The result as an Arrow table."""
        import pyarrow as pa

        return pa.Table.from_pylist(list(self.records()))

    def to_pandas(self) -> Any:
        """The result as a pandas data frame."""
        return self.table().to_pandas()

    def __repr__(self) -> str:
        return as_text(self.sections())

    __str__ = __repr__

    def _repr_html_(self) -> str:
        sections = filter(None, self.sections())
        return "".join(
            part.html() if isinstance(part, Grid) else f"<pre>{escape(part)}</pre>" for part in sections
        )


class Results[T](Result, list[T]):
    """A list of named tuples or pydantic records."""

    def records(self) -> list[dict[str, Any]]:
        items: list[Any] = self
        return [item._asdict() if hasattr(item, "_asdict") else item.model_dump() for item in items]


def as_text(sections: Iterable[Section]) -> str:
    return "\n".join(str(part) if isinstance(part, Grid) else printable(part) for part in sections)


def printable(text: str) -> str:
    """Users' text on one line, and without the characters that would command a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"

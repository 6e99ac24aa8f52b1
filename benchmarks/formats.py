"""MB a second and peak memory for 10 MB of each file format, and the times as long that it takes as 1 MB."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import corpora
import documents
from common import UNIGRAPHY, arguments, print_machine, print_table, timed

from unigraphy.formats.registry import FORMATS
from unigraphy.formats.sniffing import detect
from unigraphy.storage import Location

TRANSLATION = "Y la mujer dijo que mañana irá al mercado con sus hijos."


def of_size(name: str, verses: list[str], size: float, folder: Path) -> Path:
    """Formats that compress get as many rows as fill that size in plain text."""
    rows = [(verse, TRANSLATION) for verse in verses]
    sample = documents.write(name, rows[:2000], folder).stat().st_size
    plain = sum(map(len, verses[:2000]))
    return documents.write(name, rows[: int(2000 * size / max(sample, plain))], folder)


def rows(verses: list[str], names: list[str]) -> Iterator[list[str]]:
    for name in names:
        costs = []
        for size in (1e6, 1e7):
            with tempfile.TemporaryDirectory() as temporary:
                file = of_size(name, verses, size, folder := Path(temporary))
                costs.append([timed(*UNIGRAPHY, "corpus", file, "--out", folder / "corpus", "--workers", 1)])
                if FORMATS[detect(Location.parse(file))].is_saved:
                    costs[-1].append(timed(*UNIGRAPHY, "normalize", file, "--out", folder / f"new-{name}"))
        cells = [
            f"{10 / large.wall:.1f} | {large.wall / small.wall:.1f} | {large.megabytes:.0f}"
            for small, large in zip(*costs, strict=True)
        ]
        yield [name.removeprefix("a."), *cells]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--files", nargs="+", choices=documents.WRITERS, default=list(documents.WRITERS))
    options = parser.parse_args()
    print_machine()
    headings = ["", "`corpus`, MB/s", "Times", "Peak MB", "`normalize --out`, MB/s", "Times", "Peak MB"]
    print_table(headings, rows(corpora.verses(options.data), options.files))


if __name__ == "__main__":
    main()

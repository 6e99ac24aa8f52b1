"""How often a row's language is told right.

It needs clones of davidbaines/ebible_data and kevin14767/NahuatLEX.
"""

import csv
import gzip
from collections.abc import Iterator
from pathlib import Path

from common import arguments, print_table

from unigraphy.formats.readers import read_texts
from unigraphy.jobs.demo import NAHUATL, axolotl_rows
from unigraphy.orthography.languages.rows import foreign_lines
from unigraphy.orthography.profile import load_profile
from unigraphy.storage import Location

LONG, SAMPLE = 5, 2000
PROFILE = load_profile("nahuatl")


def long_rows(texts: list[str]) -> list[str]:
    rows = [text for text in texts if sum(any(map(str.isalpha, word)) for word in text.split()) >= LONG]
    return rows[:: len(rows) // SAMPLE + 1]


def read(file: Path) -> list[str]:
    return long_rows(read_texts(Location.parse(file)))


def percent(count: int, rows: list[str]) -> str:
    return f"{100 * count / len(rows):.2f}"


def foreign_rows(data: Path, ebible: Path, nahuatl: list[str]) -> Iterator[list[object]]:
    with gzip.open(data / "english/wikipedia.txt.gz", "rt", encoding="utf-8") as stream:
        english = long_rows(stream.read(3_000_000).replace(". ", ".\n").split("\n"))
    for name, rows in {
        "Spanish": read(data / "spanish/reina-valera-1909.tsv.gz"),
        "English": english,
        "Basque": read(data / "other/udhr-basque.txt"),
        "Quechua": read(ebible / "corpus/quhNT.txt"),
    }.items():
        among = sum(place < len(rows) for place in foreign_lines(rows + nahuatl, PROFILE))
        yield [name, len(rows), percent(len(foreign_lines(rows, PROFILE)), rows), percent(among, rows)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("ebible", type=Path)
    parser.add_argument("idiez", type=Path, help="one of NahuatLEX's data/raw/IDIEZ_*.csv")
    options = parser.parse_args()
    axolotl = [row[NAHUATL] for row in axolotl_rows()]
    files = sorted((options.data / "nahuatl").rglob("*.gz"))
    with options.idiez.open(encoding="utf-8-sig", newline="") as stream:
        headwords = [row[1] for row in list(csv.reader(stream))[1:]]
    native = {"Axolotl": long_rows(axolotl)} | {file.name: read(file) for file in files}
    short = {"Axolotl's short rows": [row for row in axolotl if len(row.split()) < LONG], "IDIEZ": headwords}
    print_table(
        ["Nahuatl", "Rows", "Called foreign, %"],
        [
            (name, len(rows), percent(len(foreign_lines(rows, PROFILE)), rows))
            for name, rows in (native | short).items()
        ],
    )
    nahuatl = [row for name, rows in native.items() if "wiki" not in name for row in rows]
    headings = ["Foreign", "Rows", "Called foreign in a file of their own, %", "Among Nahuatl rows, %"]
    print_table(headings, foreign_rows(options.data, options.ebible, nahuatl))


if __name__ == "__main__":
    main()

"""How well `normalize` unifies spellings and spares Spanish, and how fast, beside elotl."""

import csv
import gzip
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import corpora
from common import UNIGRAPHY, arguments, print_machine, print_table, timed
from elotl.nahuatl.orthography import Normalizer as Elotl

import unigraphy

STANDARDS = ["inali", "ilv", "sep", "ack"]
NAMES = 320  # the commonest
Respell = Callable[[Sequence[str], str], list[str]]

ELOTL = """
import sys
from elotl.nahuatl.orthography import Normalizer
for line in map(Normalizer("inali").normalize, open(sys.argv[1], encoding="utf-8")):
    print(line)
"""


def ours(words: Sequence[str], to: str) -> list[str]:
    """The words as one file, whose spelling is inferred."""
    return unigraphy.normalize("\n".join(words), to, profile="nahuatl").split("\n")


def ours_word_by_word(words: Sequence[str], to: str) -> list[str]:
    return [unigraphy.normalize(word, to) for word in words]


def elotl(words: Sequence[str], to: str) -> list[str]:
    return list(map(Elotl(to if to in STANDARDS else "inali").normalize, words))


def percent(matches: Sequence[bool]) -> str:
    return f"{100 * sum(matches) / len(matches):.1f}"


def equal(*columns: Sequence[str]) -> str:
    return percent([len(set(row)) == 1 for row in zip(*columns, strict=True)])


def modern(data: Path, respell: Respell) -> dict[str, str]:
    with (data / "normalization/nhi-four-orthographies.csv").open(encoding="utf-8") as stream:
        rows = [row for row in csv.DictReader(stream) if row["orig"].isalpha()]
    original = [row["orig"].lower() for row in rows]
    gold = {name: [row[f"{name}_keep_spanish"].lower() for row in rows] for name in STANDARDS}
    found = {}
    for to in ("unigraphy", "inali"):
        outputs = [respell(column, to) for column in (original, *gold.values())]
        merged = defaultdict(set)
        for word, output in zip(gold["inali"], outputs[1], strict=True):
            merged[output].add(word)
        found[f"Five spellings give one output, to {to}"] = equal(*outputs)
        found[f"Collisions, to {to}"] = percent([len(same) > 1 for same in merged.values() for _ in same])
        kept = zip(rows, original, outputs[0], strict=True)
        found[f"Spanish kept, to {to}"] = percent(
            [old == new for row, old, new in kept if row["is_spa"] == "1"]
        )
    return found | {f"Exact to {to}": equal(respell(original, to), gold[to]) for to in STANDARDS}


def colonial_pairs(data: Path) -> list[tuple[str, str]]:
    with gzip.open(data / "normalization/florentine-book-12.tsv.gz", "rt", encoding="utf-8") as stream:
        rows = [[cell.strip().lower() for cell in line.split("\t") if cell.strip()] for line in stream]
    return [(row[2], row[3]) for row in rows if row and row[2] != row[3] and " " not in row[2] + row[3]]


def colonial(data: Path, respell: Respell) -> dict[str, str]:
    written, edited = zip(*colonial_pairs(data), strict=True)
    found = {}
    for to in ("unigraphy", "fold"):
        found[f"Colonial and editors' forms unify, to {to}"] = equal(
            respell(written, to), respell(edited, to)
        )
        distinct = Counter(respell(sorted(set(edited)), to))
        found[f"Editors' forms still distinct, to {to}"] = f"{100 * len(distinct) / distinct.total():.1f}"
    return found


def bible_names(data: Path) -> list[str]:
    """Words of the Nahuatl Bibles that the Spanish Bible has too, nearly always with a capital."""
    with gzip.open(data / "spanish/reina-valera-1909.tsv.gz", "rt", encoding="utf-8") as stream:
        spanish = Counter(re.findall(r"(?<=[a-záéíóú,] )[^\W\d]+", stream.read()))
    nahuatl = Counter(re.findall(r"[^\W\d]+", "\n".join(corpora.verses(data))))
    found = [word for word, count in spanish.items() if word.istitle() and count > 5 * spanish[word.lower()]]
    return sorted(found, key=nahuatl.__getitem__, reverse=True)[:NAMES]


def names(data: Path, respell: Respell) -> dict[str, str]:
    found = bible_names(data)
    return {f"Spanish names unchanged, to {to}": equal(found, respell(found, to)) for to in STANDARDS}


def speed(data: Path, folder: Path) -> None:
    """elotl gets every tenth verse: its time grows with the text alone."""
    verses = corpora.verses(data)
    rates = {}
    commands = {"elotl": ([sys.executable, "-c", ELOTL], 10), "unigraphy": ([*UNIGRAPHY, "normalize"], 1)}
    for name, (command, step) in commands.items():
        size = (folder / name).write_bytes("\n".join(verses[::step]).encode())
        rates[name] = size / 1e6 / min(timed(*command, folder / name).cpu for _ in range(3))
    print_table(
        ["The whole process", "MB for each CPU second", "Times elotl"],
        [(name, f"{rate:.2f}", f"{rate / rates['elotl']:.0f}") for name, rate in rates.items()],
    )


def main() -> None:
    data = arguments(__doc__).parse_args().data
    print_machine()
    sides = [
        modern(data, side) | names(data, side) | colonial(data, side)
        for side in (elotl, ours, ours_word_by_word)
    ]
    print_table(
        ["Percent", "elotl", "unigraphy", "unigraphy, a word at a time"],
        [(name, *(side[name] for side in sides)) for name in sides[0]],
    )
    with tempfile.TemporaryDirectory() as folder:
        speed(data, Path(folder))


if __name__ == "__main__":
    main()

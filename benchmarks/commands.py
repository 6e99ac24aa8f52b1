"""Every command on a tiny input, a usual one and one ten times as large; and text in awkward shapes."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from itertools import accumulate, takewhile
from pathlib import Path

import corpora
import numpy as np
import scale
from common import UNIGRAPHY, Cost, arguments, print_machine, print_table, timed

import unigraphy

TINY, USUAL, LARGE = 0.01, 1, 10  # times a megabyte of text
COMMANDS = [
    "normalize text.txt",
    "normalize text.txt --out respelt.txt",
    "normalize some.txt --explain",
    "profile learn some.txt rest.txt --out profile",
    "corpus keyed.tsv --out corpus --workers 1",
    "search corpus in*",
    "train corpus --out model --threads 1",
    "train corpus --out word2vec --model word2vec --recipe plain --threads 1",
    "train corpus --out glove --model glove --recipe plain --threads 1",
    "train corpus --out lsa --model lsa --recipe plain --dim 20 --threads 1",
    "similar model cihuatl",
    "similar model ltauhic --translation",
    "search corpus cihuatl --meaning model",
    "search corpus ltauhic --meaning model --translation",
    "pair some.txt rest.txt --model model --out paired.csv",
    "dictionary corpus --model model --out dictionary.xlsx",
    "eval model --benchmark ranking.tsv",
    "export model --format word2vec --out vectors.txt",
    "eval vectors.txt --benchmark ranking.tsv",
    "export model --format model2vec --out static",
    "export model --format fasttext --out vectors.bin",
    "export corpus --format conllu --out corpus.conllu",
    "benchmark build keyed.tsv --out kit --blocks 3 --candidates 2",
    "refresh job.yaml --workers 1",
    "releases job.yaml",
    "publish job.yaml owner/name --dry-run",
    "normalizer sample text.txt --out sample.xlsx",
    "normalizer learn pairs.tsv --out normalizer",
    "normalizer eval pairs.tsv --folds 2",
    "normalize text.txt --model normalizer",
    "tagger learn tags.tsv --out tagger",
    "tagger eval tags.tsv --folds 2 --runs 1",
    "tag text.txt --model tagger",
    "normalize text.txt --lid tagger",
]


def write_inputs(rows: list[str], folder: Path) -> None:
    """The pairs' standard forms are the rules', and a word's tag is made up from its last letter."""
    some, half = rows[: len(rows) // 5], len(rows) // 2
    words = [(number, word) for number, row in enumerate(some) for word in row.split()]
    forms = unigraphy.normalize("\n".join(word for _, word in words), "inali").split("\n")
    files = {
        "text.txt": rows,
        "some.txt": some,
        "rest.txt": rows[-len(some) :],
        "keyed.tsv": [
            "key\ttext\ttranslation",
            *(f"{at % half}\t{row}\t{rows[at // 2][::-1]} {row[::-1]}" for at, row in enumerate(rows)),
        ],
        "ranking.tsv": ["block\treference\tcandidate\trank"]
        + [
            f"{at // 5}\t{some[at // 5]} ya\t{row} ya\t{at % 5}"
            for at, row in enumerate(some[: len(some) // 5 * 5])
        ],
        "pairs.tsv": [f"{word}\t{form}" for (_, word), form in zip(words, forms, strict=True)],
        "tags.tsv": [
            "sentence\tword\ttag",
            *(f"{number}\t{word}\t{ord(word[-1]) % 12}" for number, word in words),
        ],
        "job.yaml": [
            "sources: [{path: text.txt, licence: CC0}]",
            "models: {dim: 50}",
            "benchmarks: ranking.tsv",
        ],
    }
    folder.mkdir()
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), "utf-8")


def first_megabytes(rows: list[str], megabytes: float) -> list[str]:
    return rows[: sum(1 for _ in takewhile(lambda size: size < megabytes * 1e6, accumulate(map(len, rows))))]


def growth(verses: list[str], work: Path) -> None:
    for size in ("warm", TINY, USUAL, LARGE):
        write_inputs(first_megabytes(verses, TINY if size == "warm" else size), work / str(size))

    def row(command: str) -> list[str]:
        costs = []
        for size in ("warm", TINY, USUAL, LARGE):
            os.chdir(work / str(size))
            costs.append(timed(*UNIGRAPHY, *command.split()))
        seconds, peaks = (
            [f"{own.wall:.2f}" for own in costs[1:]],
            [f"{own.megabytes:.0f}" for own in costs[2:]],
        )
        return [
            f"`{re.sub(' --(out|workers|threads) (?!respelt)[^ ]+', '', command)}`",
            *seconds,
            f"{costs[3].wall / costs[2].wall:.1f}",
            *peaks,
        ]

    chosen = [command for command in COMMANDS if re.match(options.commands, command)]
    print_table(["Seconds", "Tiny", "Usual", "Large", "Times", "Usual MB", "Large MB"], map(row, chosen))


def shapes(verses: list[str], work: Path) -> None:
    def write(name: str, texts: list[str]) -> list[Path]:
        (work / name).mkdir()
        for number, text in enumerate(texts):
            (work / name / f"{number:05}.txt").write_text(text, "utf-8")
        return sorted((work / name).iterdir())

    def costs(files: list[Path], runs: int = 3) -> list[Cost]:
        found = []
        for _ in range(runs):
            found.append(
                [
                    timed(*UNIGRAPHY, "normalize", *files),
                    timed(*UNIGRAPHY, "corpus", *files, "--out", work / "out"),
                ]
            )
            shutil.rmtree(work / "out")
        return [min(own) for own in zip(*found, strict=True)]

    def rows() -> Iterator[list[str]]:
        for megabytes in (10, 27):
            texts = first_megabytes(verses, megabytes)
            pieces = ["\n".join(own) for own in np.array_split(np.array(texts, object), 10_000)]
            cases = {"one file": ["\n".join(texts)], "10,000 files": pieces, "one line": [" ".join(texts)]}
            for name, own in cases.items():
                yield row(f"{megabytes} MB, {name}", write(f"{megabytes} {name}", own))
        scale.write_texts(options.data, work / "pieces", 122)
        with (work / "huge.txt").open("wb") as huge:
            for piece in sorted((work / "pieces").iterdir()):
                huge.write(piece.read_bytes() + b"\n")
                piece.unlink()
        yield row("1 GB, one file", [work / "huge.txt"], runs=1)

    def row(name: str, files: list[Path], runs: int = 3) -> list[str]:
        size = sum(file.stat().st_size for file in files) / 1e6
        return [
            name,
            *(
                cell
                for own in costs(files, runs)
                for cell in (f"{size / own.wall:.1f}", f"{own.megabytes:.0f}")
            ),
        ]

    print_table(["Text", "`normalize`, MB/s", "Peak MB", "`corpus`, MB/s", "Peak MB"], rows())


def starting(verses: list[str], work: Path) -> None:
    (work / "line.txt").write_text(verses[0], "utf-8")
    commands = {"--help": [], "normalize": [work / "line.txt"], "profile": ["test", "nahuatl"]}
    seconds = {
        name: min(timed(*UNIGRAPHY, name, *more).wall for _ in range(5)) for name, more in commands.items()
    }
    print_table(["Command", "Seconds"], ((f"`{name}`", f"{taken:.2f}") for name, taken in seconds.items()))


if __name__ == "__main__":
    parts = {"starting": starting, "growth": growth, "shapes": shapes}
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--commands", default="", help="a pattern for those to time")
    options = parser.parse_args()
    options.data = options.data.resolve()
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        for part in options.only:
            parts[part](corpora.verses(options.data), Path(folder))

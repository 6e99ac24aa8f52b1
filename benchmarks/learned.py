"""Learned normalizers and taggers beside their peers. Needs: pip install phonetisaurus python-crfsuite"""

import csv
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from random import Random
from statistics import mean, median

import learned_peers as peers
from common import UNIGRAPHY, arguments, print_machine, print_table, timed

import unigraphy
from unigraphy.eval.folds import folds_of, split
from unigraphy.orthography.learned.synthetic import KINDS, with_error
from unigraphy.storage import Location
from unigraphy.tagging.tagged import read_tagged

NHI = "normalization/nhi-four-orthographies.csv"


def words(data: Path, work: Path) -> None:
    def rows() -> Iterator[list[str]]:
        for name in ("ridges", "icepahc", "bohoric"):
            train, test = (data / f"normalization/{name}.{part}.tsv.gz" for part in ("train", "test"))
            commands = [
                [*UNIGRAPHY, "normalizer", "learn", train, "--out", work / name],
                [sys.executable, peers.__file__, train, work / "model.fst"],
            ]
            costs = [[timed(*command).cpu for command in commands] for _ in range(3)]
            ours, theirs = map(median, zip(*costs, strict=True))
            old, new = zip(*peers.read(test), strict=True)
            model = unigraphy.load_normalizer(work / name)
            outputs = [
                peers.phonetisaurus_forms(train, work / "model.fst", old),
                model.normalize("\n".join(old)).split("\n"),
                model.correct(old),
            ]
            right = [100 * mean(map(str.__eq__, output, new)) for output in outputs]
            fewer = (right[1] - right[0]) / (100 - right[0])
            yield [name, *(f"{own:.1f}" for own in right), f"{fewer:.0%}", f"{ours:.1f}", f"{theirs:.1f}"]

    headings = [
        "Phonetisaurus",
        "unigraphy",
        "A word at a time",
        "Fewer errors",
        "Our seconds",
        "Its seconds",
    ]
    print_table(["Set", *headings], rows())


def tags(data: Path, work: Path) -> None:
    def crf(file: Path, labels: str | None, how: int | str) -> list[tuple[str, str]]:
        sentences = read_tagged(Location.parse(file), "", "UPOS", None, labels)
        folds = folds_of([own.source for own in sentences], how)
        return [
            pair
            for train, test in (split(sentences, folds, fold) for fold in set(folds))
            for pair in zip(
                chain(*(own.tags for own in test)), chain(*peers.crf_tags(train, test)), strict=True
            )
        ]

    treebank = data / "tagging/ud-nhi.conllu.gz"
    study = unigraphy.evaluate_taggers(treebank)
    rows = [
        [own.method, *(f"{100 * x:.1f}" for x in (own.accuracy, own.known, own.unknown))]
        for own in study.scores
    ]
    theirs = mean(gold == given for gold, given in crf(treebank, None, 10))
    print_table(
        ["Parts of speech", "Right", "Known", "Unknown"], [["CRFsuite", f"{100 * theirs:.1f}"], *rows]
    )
    print(f"Friedman's test: p = {study.friedman_p:.2g}")

    def spanish(how: int | str) -> list[object]:
        (ours,) = unigraphy.evaluate_taggers(
            data / NHI, lid=True, labels="is_spa", methods="crf", folds=how
        ).scores
        pairs = crf(data / NHI, "is_spa", how)
        f1 = 2 * pairs.count(("1", "1")) / list(chain(*pairs)).count("1")
        return [how, f"{100 * f1:.1f}", f"{100 * ours.labels[1].f1:.1f}"]

    print_table(["Spanish or not, by folds", "CRFsuite", "unigraphy"], map(spanish, ("source", 10)))


def sentences(data: Path, work: Path) -> None:
    """Every tenth sentence is held out. It is tested as it was written, and with a synthetic error more."""
    with (data / NHI).open(encoding="utf-8") as stream:
        grouped = groupby(csv.DictReader(stream), lambda row: (row["source"], row["sentid"]))
        pairs = [
            [*map(" ".join, zip(*((r["orig"], r["ilv_keep_spanish"]) for r in own), strict=True))]
            for _, own in grouped
        ]
    train, test = split(pairs, folds_of([""] * len(pairs), 10), 0)
    random = Random(0)
    noisy = [[with_error(old, random.choice(KINDS), random), new] for old, new in test]
    for name, rows in {"train": train, "real": test, "with errors": noisy}.items():
        with (work / f"{name}.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([["original", "standard"], *rows])
    start = time.process_time()
    tests = [work / "real.csv", work / "with errors.csv"]
    study = unigraphy.evaluate_normalizers(work / "train.csv", test=tests, methods="t5,ngram")
    rows = [
        [o.source, o.method, f"{100 * o.word_error_rate:.1f}", f"{100 * o.character_error_rate:.1f}"]
        for o in study.scores
    ]
    print_table(["Sentences", "Method", "WER", "CER"], rows)
    print(f"{time.process_time() - start:.0f} CPU seconds")


if __name__ == "__main__":
    parts = {"words": words, "tags": tags, "sentences": sentences}
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        for part in options.only:
            parts[part](options.data, Path(folder))

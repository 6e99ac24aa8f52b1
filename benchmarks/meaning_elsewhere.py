"""Search by meaning on data that the recipe was not made on: people's ratings of Nahuatl, and Guarani."""

import argparse
import csv
import tempfile
from pathlib import Path

import numpy as np
from common import print_table

import unigraphy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path, help="nahuatl-dev.csv of americasnlp2025's metrics task")
    parser.add_argument("guarani", type=Path, help="data/guarani-spanish of americasnlp2021")
    parser.add_argument("models", nargs="+", help="Nahuatl models")
    options = parser.parse_args()
    with options.ratings.open(encoding="utf-8") as stream:
        rated = [
            (row["Reference Translation"], row["Candidate Translation"], float(row["Score"]))
            for row in csv.DictReader(stream)
        ]
    print(unigraphy.compare(options.models, rated))

    def pairs(part: str) -> dict[str, list[str]]:
        sides = ((options.guarani / f"{part}.{code}").read_text("utf-8").split("\n") for code in ("gn", "es"))
        rows = [row for row in zip(*sides, strict=True) if all(map(str.strip, row))]
        return {"text": [row[0] for row in rows], "translation": [row[1] for row in rows]}

    dev = pairs("dev")
    with tempfile.TemporaryDirectory() as folder:
        corpus = unigraphy.build_corpus(pairs("train"), folder, profile="none", exclude=dev, workers=1)
        model = unigraphy.train(corpus, threads=1)
    print(unigraphy.compare(model, dev))
    found = model.rank(dev["translation"], dev["text"], 1, translation=True).places[:, 0]
    is_right = [dev["text"][place] == text for place, text in zip(found, dev["text"], strict=True)]
    print_table(["", "Top 1"], [["Guarani, by `rank`", f"{np.mean(is_right):.3f}"]])


if __name__ == "__main__":
    main()

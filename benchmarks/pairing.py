"""The F1 of `pair` on rows that the models never saw, where some rows have no partner.

Weights were fitted on the `dev` cases (`--fit`): Acts in three pairs of varieties, and the odd rows of the
Spanish benchmarks. The `test` cases are Romans in the other varieties, and the even rows.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import arguments, print_table
from corpora import table
from sklearn.linear_model import LogisticRegression

import unigraphy
from unigraphy.retrieval import matching

VARIETIES = {
    "dev": [("azz", "nhe"), ("ncj", "nhi"), ("nhy", "ncl")],
    "test": [("ngu", "nch"), ("nhg", "npl"), ("nhw", "azz"), ("nhi", "ncl"), ("nhy", "ncj")],
}


class Case(NamedTuple):
    name: str
    first: list[str]
    second: list[str]
    right: set[tuple[str, str]]
    translation: bool


def thinned(name: str, rows: list[tuple[str, str]], alone: float, in_order: bool, translation: bool) -> Case:
    """On each side, the share `alone` of the rows has no partner."""
    draw = random.Random(0)
    sides = draw.choices([{0, 1}, {0}, {1}], [1 - alone, alone, alone], k=len(rows))
    first, second = ([row[at] for row, has in zip(rows, sides, strict=True) if at in has] for at in (0, 1))
    if not in_order:
        draw.shuffle(second)
    right = {row for row, has in zip(rows, sides, strict=True) if len(has) == 2}
    return Case(name, first, second, right, translation)


def cases(data: Path, half: str) -> Iterator[Case]:
    verses: dict[str, dict[str, str]] = defaultdict(dict)
    for row in table(data / "benchmarks/nah-verses.tsv.gz"):
        if row["key"].startswith("ACT" if half == "dev" else "ROM"):
            verses[row["variety"]][row["key"]] = row["text"].strip()
    for one, other in VARIETIES[half]:
        rows = [(text, verses[other][key]) for key, text in verses[one].items() if key in verses[other]]
        yield thinned("Verses, shuffled, half alone", rows, 0.5, False, False)
        yield thinned("Verses, shuffled, nine in ten alone", rows, 0.9, False, False)
        yield thinned("A whole book in order", rows, 0, True, False)
        yield thinned("In order, a tenth alone", rows, 0.1, True, False)
        yield thinned("In order, half alone", rows, 0.5, True, False)
    for name, file in {"Axolotl": "nah-spa-axolotl.tsv", "AmericasNLP": "nah-spa-americasnlp.tsv"}.items():
        found = table(data / "benchmarks" / file)[half == "dev" :: 2]
        rows = [(row["text"].strip("\ufeff "), row["translation"].strip("\ufeff ")) for row in found]
        yield thinned(f"Spanish, {name}, shuffled, half alone", rows, 0.5, False, True)
        yield thinned(f"Spanish, {name}, all in order", rows, 0, True, True)
        yield thinned(f"Spanish, {name}, in order, a tenth alone", rows, 0.1, True, True)


def counts(case: Case, model: unigraphy.Model) -> tuple[int, int, int]:
    """How many pairs are right, were found, and there are."""
    pairs = unigraphy.pair({"text": case.first}, {"text": case.second}, model, translation=case.translation)
    found = {(pair.text, pair.translation) for pair in pairs}
    return len(found & case.right), len(found), len(case.right)


def fit(dev: Iterator[Case], model: unigraphy.Model) -> None:
    """Print the weights of `retrieval/matching.py`."""
    seen: dict[str, list] = {"ANYWHERE": [], "NEARBY": []}
    for case in dev:
        first, second = list(dict.fromkeys(case.first)), list(dict.fromkeys(case.second))
        scorer = matching.Scorer(model, first, second, case.translation)
        if "shuffled, half" in case.name:
            chosen = matching.one_to_one(*scorer.candidates, scorer.scores)
            kind, ours, theirs = "ANYWHERE", *(rows[chosen] for rows in scorer.candidates)
        elif case.name.lower().endswith(("a tenth alone", "in order, half alone")):
            true = np.array(sorted((first.index(a), second.index(b)) for a, b in case.right))
            # What order alone would pair wrongly: two rows without partners, between the same true pairs.
            lone = true[:-1][(np.diff(true, axis=0) > 1).all(axis=1)] + 1
            kind, ours, theirs = "NEARBY", *np.vstack([true, lone]).T
        else:
            continue
        is_right = [(first[a], second[b]) in case.right for a, b in zip(ours, theirs, strict=True)]
        seen[kind].append(
            np.column_stack([scorer.features(ours, theirs, scorer.score(ours, theirs)), is_right])
        )
    for kind, parts in seen.items():
        rows = np.vstack(parts)
        regression = LogisticRegression(fit_intercept=False, class_weight="balanced").fit(
            rows[:, :-1], rows[:, -1]
        )
        print(f"{kind} = np.array({regression.coef_[0].round(2).tolist()})")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("model", help="a model that was trained with the benchmarks kept out")
    parser.add_argument("--half", choices=list(VARIETIES), default="test")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    model, totals = unigraphy.load(options.model), defaultdict(lambda: np.zeros(3))
    if options.fit:
        fit(cases(options.data, "dev"), model)
        return
    for case in cases(options.data, options.half):
        totals[case.name] += counts(case, model)
    print_table(
        ["", "Precision", "Recall", "F1"],
        (
            [
                name,
                *(
                    f"{share:.3f}"
                    for share in (right / max(found, 1), right / real, 2 * right / (found + real))
                ),
            ]
            for name, (right, found, real) in totals.items()
        ),
    )


if __name__ == "__main__":
    main()

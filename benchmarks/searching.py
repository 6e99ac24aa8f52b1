"""`search --meaning` as a whole process: the first search, which indexes, and those after it."""

import argparse

from common import UNIGRAPHY, print_table, timed

import unigraphy

QUERIES = {"in cihuatl quichihua tlaxcalli": [], "la mujer hace tortillas": ["--translation"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="one that the model has not searched yet")
    parser.add_argument("model")
    options = parser.parse_args()
    search = [*UNIGRAPHY, "search", options.corpus, "--meaning", options.model]
    costs = {"The first": timed(*search, "atl")}
    costs |= {query: min(timed(*search, query, *flags) for _ in range(3)) for query, flags in QUERIES.items()}
    print(unigraphy.Corpus.open(options.corpus))
    print_table(
        ["", "CPU seconds", "Seconds", "MB"],
        (
            [name, f"{cost.cpu:.2f}", f"{cost.wall:.2f}", f"{cost.megabytes:.0f}"]
            for name, cost in costs.items()
        ),
    )


if __name__ == "__main__":
    main()

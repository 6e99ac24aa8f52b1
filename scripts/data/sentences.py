"""The sentence benchmark: rows of Axolotl, ranked by a model's similarity of their Spanish translations."""

import csv
from importlib.resources import files
from pathlib import Path

from tables import BLOCK_HEADER, format_tsv, read_numbers

CHOSEN_ROWS = Path(__file__).with_name("sentence_rows.txt")
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def read_axolotl() -> tuple[list[str], list[str]]:
    """Return the corpus's Spanish column, and its Nahuatl column with single spaces between words."""
    with (files("elotl") / "corpora/axolotl.csv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.reader(stream))
    return [row[0] for row in rows], [" ".join(row[1].split()) for row in rows]


def benchmark() -> bytes:
    # The import is here so that the other files can be rebuilt without this library.
    from sentence_transformers import SentenceTransformer

    spanish, nahuatl = read_axolotl()
    blocks = read_numbers(CHOSEN_ROWS)
    indices = sorted({index for block in blocks for index in block})
    embeddings = SentenceTransformer(MODEL).encode([spanish[i] for i in indices], normalize_embeddings=True)
    vectors = dict(zip(indices, embeddings, strict=True))
    rows = []
    for block, (reference, *candidates) in enumerate(blocks, 1):
        cosines = {index: vectors[reference] @ vectors[index] for index in candidates}
        ranking = sorted(candidates, key=cosines.__getitem__, reverse=True)
        for index in candidates:
            rows.append((block, nahuatl[reference], nahuatl[index], ranking.index(index) + 1))
    return format_tsv(BLOCK_HEADER, rows)

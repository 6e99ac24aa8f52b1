"""The Python calls that no command times, on the inputs of `commands.py`.

Each runs once, on objects that were just opened. Imports and compilation are done before.
"""

import os
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import corpora
from commands import LARGE, TINY, USUAL, first_megabytes, write_inputs
from common import arguments, print_machine, print_table
from threadpoolctl import threadpool_limits

import unigraphy

CALLS = [
    "normalize(rows)",
    "align(' '.join(some))",
    "Corpus.open('corpus').to_pandas()",
    "corpus.in_memory().rows(ids)",
    "corpus.around(ids[-1])",
    "list(search(corpus, 'in*'))",
    "dictionary(corpus, model).look_up('cihuatl')",
    "load('model')",
    "model.save('copy')",
    "model.encode(rows)",
    "[model.encode(row) for row in some]",
    "model.rank(some[:100], rows)",
    "model.most_similar('cihuatl')",
    "model.word_vectors(words)",
    "model.coverage(rows)",
    "to_sentence_transformer(model).encode(some)",
    "normalizer.correct(some)",
    "tagger.tag([row.split() for row in some])",
]


def prepare(verses: list[str], megabytes: float, folder: Path) -> None:
    """The model is barely trained, which changes neither its size nor its speed."""
    write_inputs(first_megabytes(verses, megabytes), folder)
    corpus = unigraphy.build_corpus(folder / "keyed.tsv", folder / "corpus")
    unigraphy.train(corpus, folder / "model", epochs=1, align=[])
    if megabytes <= USUAL:
        unigraphy.learn_normalizer(folder / "pairs.tsv", folder / "normalizer")
        unigraphy.learn_tagger(folder / "tags.tsv", folder / "tagger")


def seconds(call: str, folder: Path, learned: Path) -> float:
    os.chdir(folder)
    rows, some = (Path(name).read_text("utf-8").split("\n") for name in ("text.txt", "some.txt"))
    names = {name: getattr(unigraphy, name) for name in unigraphy.__all__ if name in call}
    names |= {"rows": rows, "some": some, "words": " ".join(some).split()}
    names["ids"] = unigraphy.Corpus.open("corpus").table(columns=["id"])["id"].to_pylist()[::10]
    openers = {
        "corpus": partial(unigraphy.Corpus.open, "corpus"),
        "model": partial(unigraphy.load, "model"),
        "normalizer": partial(unigraphy.load_normalizer, learned / "normalizer"),
        "tagger": partial(unigraphy.load_tagger, learned / "tagger"),
    }
    names |= {name: opened() for name, opened in openers.items() if name in call}
    start = time.process_time()
    eval(call, names)
    return time.process_time() - start


def rows(verses: list[str], work: Path) -> Iterator[list[str]]:
    folders = {size: work / str(size) for size in (TINY, USUAL, LARGE)}
    for size, folder in folders.items():
        prepare(verses, size, folder)
    prepare(verses[::-1], USUAL, work / "warm")
    for call in CALLS:
        _, *taken = (seconds(call, folder, folders[USUAL]) for folder in (work / "warm", *folders.values()))
        yield [f"`{call}`", *(f"{one:.2f}" for one in taken), f"{taken[2] / taken[1]:.1f}"]


if __name__ == "__main__":
    data = arguments(__doc__).parse_args().data.resolve()
    print_machine()
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        headings = ["CPU seconds", "10 KB", "1 MB", "10 MB", "Times, from 1 MB"]
        print_table(headings, rows(corpora.verses(data), Path(scratch)))

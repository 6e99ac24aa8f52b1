"""`encode` beside fastText and model2vec, and `similar`, on the Nahuatl corpus's model."""

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import corpora
import fasttext
from common import UNIGRAPHY, arguments, print_machine, print_table, timed
from model2vec import StaticModel

import unigraphy


def seconds(encode: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    start = time.process_time()
    encode(texts)
    return time.process_time() - start


def compare(folder: Path, peer: object, static: StaticModel, name: str, texts: Sequence[str]) -> list[str]:
    """Each run has a model that was just loaded and has set itself up, but met none of the texts' words."""

    def fresh() -> unigraphy.Model:
        model = unigraphy.load(folder)
        model.encode([f"qx{number}" for number in range(100)] * 50)  # the imports
        return model

    def singly(encode: Callable[[str], object]) -> Callable[[Sequence[str]], object]:
        return lambda some: [encode(text) for text in some]

    theirs = min(seconds(singly(peer.get_sentence_vector), texts) for _ in range(3))
    batch = min(seconds(fresh().encode, texts) for _ in range(3))
    single = min(seconds(singly(fresh().encode), texts) for _ in range(3))
    ratios = (f"{theirs / ours:.1f}" for ours in (batch, single))
    in_batches = min(seconds(static.encode, texts) for _ in range(3))
    return [name, f"{len(texts):,}", f"{1e6 * theirs / len(texts):.0f}", *ratios, f"{in_batches / batch:.1f}"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", type=Path, help="one that is trained already")
    options = parser.parse_args()
    print_machine()
    verses = [row["text"] for row in corpora.table(options.data / "benchmarks/nah-verses.tsv.gz")]
    with tempfile.TemporaryDirectory() as work:
        folder = options.model or Path(work, "model")
        if not options.model:
            unigraphy.train(corpora.build(options.data, "nahuatl", Path(work)), folder)
        unigraphy.export(folder, "fasttext", Path(work, "model.bin"))
        peer = fasttext.load_model(f"{work}/model.bin")
        static = StaticModel.from_pretrained(
            os.fspath(unigraphy.export(folder, "model2vec", Path(work, "static")))
        )
        texts = {
            "Held-out verses": verses,
            "The same in INALI": unigraphy.normalize("\n".join(verses), "inali").split("\n"),
            "A tenth of them": verses[::10],
        }
        headings = [
            "Texts",
            "How many",
            "fastText, µs each",
            "A batch, times as fast",
            "Singly",
            "A batch, times as fast as model2vec",
        ]
        print_table(headings, (compare(folder, peer, static, *own) for own in texts.items()))
        costs = (
            (word, min(timed(*UNIGRAPHY, "similar", folder, word) for _ in range(3)))
            for word in ("cihuatl", "cihuatzitzintinqx")
        )
        print_table(
            ["`similar`", "Seconds", "MB"], ((w, f"{c.wall:.2f}", f"{c.megabytes:.0f}") for w, c in costs)
        )


if __name__ == "__main__":
    main()

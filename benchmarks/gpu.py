"""Words a second and quality for every model, on the GPU and on one core. It needs no data folder.

The textbook models train on made-up text that is large enough for the GPU's batches, and whose words'
meanings are known. The default recipe trains on the Axolotl corpus, which the elotl package ships.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from common import print_machine, print_table

import unigraphy
from unigraphy.embeddings.gpu.device import open_device
from unigraphy.embeddings.trainers import common, glove, predictive
from unigraphy.eval.metrics import spearman_rho
from unigraphy.jobs.demo import write_demo

MODELS = {
    "word2vec-skipgram": {"model": "word2vec", "arch": "skipgram"},
    "word2vec-cbow": {"model": "word2vec", "arch": "cbow"},
    "fasttext-skipgram": {"model": "fasttext", "arch": "skipgram"},
    "fasttext-cbow": {"model": "fasttext", "arch": "cbow"},
    "glove": {"model": "glove"},
}
DEVICES = ("cpu", "cuda")
EPOCHS, GLOVE_EPOCHS = 2, 6  # so that the CPU's side takes about two minutes
WORDS, TOPICS, MEANING_DIM, WORDS_IN_A_ROW = 40_000, 500, 16, 20
SHARPNESS = 2.5  # how strongly a row prefers its own words
SCORED_WORDS = 3_000  # the commonest


class MadeUpLanguage:
    """Each word and each row has a meaning. A word is likelier in a row whose meaning is near its own."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(0)
        syllables = [consonant + vowel for consonant in "kmnpstx" for vowel in "aeio"]
        spelt = dict.fromkeys(map("".join, self.random.choice(syllables, (2 * WORDS, 4))))
        self.words = np.array(list(spelt)[:WORDS], object)
        meanings = self.random.normal(size=(WORDS, MEANING_DIM))
        self.meanings = meanings / np.linalg.norm(meanings, axis=1, keepdims=True)

    def write(self, file: Path, tokens: int) -> Path:
        rows = []
        for topic in self.random.normal(size=(TOPICS, MEANING_DIM)):
            odds = np.exp(SHARPNESS * self.meanings @ topic) / np.arange(3, WORDS + 3)  # Zipf's law
            shape = tokens // TOPICS // WORDS_IN_A_ROW, WORDS_IN_A_ROW
            rows += map(" ".join, self.random.choice(self.words, shape, p=odds / odds.sum()))
        self.random.shuffle(rows)
        file.write_text("\n".join(rows), "utf-8")
        return file

    def score(self, model: unigraphy.Model) -> float:
        """Spearman's rho between the model's cosines and the true ones."""
        first, second = np.random.default_rng(0).integers(0, SCORED_WORDS, (2, 20_000))
        vectors = model.encode(self.words[:SCORED_WORDS].tolist())
        found, true = (np.einsum("ij,ij->i", rows[first], rows[second]) for rows in (vectors, self.meanings))
        return spearman_rho(found, true)


@contextmanager
def timing_epochs() -> Iterator[list[float]]:
    """The seconds of each training's epochs. They include copying the model to the GPU and back."""
    seconds = []

    def run_epochs(*arguments: object) -> None:
        start = time.perf_counter()
        common.run_epochs(*arguments)
        seconds.append(time.perf_counter() - start)

    with patch.object(predictive, "run_epochs", run_epochs), patch.object(glove, "run_epochs", run_epochs):
        yield seconds


def textbook_rows(folder: Path, tokens: int) -> Iterator[list[str]]:
    language, plain = MadeUpLanguage(), {"recipe": "plain", "threads": 1}
    corpus, warm_up = (
        unigraphy.build_corpus(
            language.write(folder / f"{size}.txt", size), folder / str(size), profile="none"
        )
        for size in (tokens, 20_000)
    )
    for name, settings in MODELS.items():
        epochs, speeds, scores = GLOVE_EPOCHS if name == "glove" else EPOCHS, [], []
        for device in DEVICES:
            unigraphy.train(
                warm_up, folder / "model", device=device, epochs=1, **plain, **settings
            )  # compiles
            with timing_epochs() as seconds:
                model = unigraphy.train(
                    corpus, folder / "model", device=device, epochs=epochs, **plain, **settings
                )
            speeds.append(tokens * epochs / seconds[0] / 1e6)
            scores.append(language.score(model))
        yield [
            name,
            "{:.2f} / {:.2f}".format(*speeds),
            f"{speeds[1] / speeds[0]:.1f}",
            "{:.3f} / {:.3f}".format(*scores),
        ]


def default_recipe_row(folder: Path) -> list[str]:
    job = write_demo(folder / "demo")
    corpus, seconds, scores = unigraphy.run(job, until="corpus").corpus, [], []
    warm_up = unigraphy.Corpus.open(folder / "20000")
    for device in DEVICES:
        unigraphy.train(warm_up, folder / "model", device=device, threads=1, epochs=1)
        start = time.perf_counter()
        unigraphy.train(corpus, folder / "model", device=device, threads=1)
        seconds.append(time.perf_counter() - start)
        scores.append(unigraphy.evaluate(folder / "model", folder / "demo/benchmark.tsv")[0].score)
    return [
        "the default recipe",
        "{:.1f} / {:.1f}".format(*seconds),
        f"{seconds[0] / seconds[1]:.1f}",
        "{:.3f} / {:.3f}".format(*scores),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=6_000_000)
    parser.add_argument(
        "--simulate", action="store_true", help="without a GPU: only the quality means anything"
    )
    options, stand_in = parser.parse_args(), nullcontext()
    print_machine()
    if options.simulate:
        from simulated_gpu import simulated_gpu

        stand_in = simulated_gpu()
    else:
        try:
            print(torch.cuda.get_device_name(open_device()))
        except unigraphy.UserError:
            parser.error("torch finds no GPU. --simulate runs the GPU's batches on the CPU.")
    with tempfile.TemporaryDirectory() as name, stand_in:
        headings = ["One core / GPU", "Million words a second", "Times as fast", "Rho with the true meanings"]
        print_table(headings, textbook_rows(Path(name), options.tokens))
        print_table(
            ["On Axolotl", "Seconds", "Times as fast", "Sentences, tau"], [default_recipe_row(Path(name))]
        )


if __name__ == "__main__":
    main()

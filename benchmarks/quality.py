"""What each step of `--recipe best` adds, beside the paper's recipe and the four textbook models."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from arena import Arena
from common import Cost, arguments, print_machine, print_table

import unigraphy
from unigraphy.eval.scoring import score_baselines

PAPER = {
    "recipe": "plain",
    "model": "fasttext",
    "arch": "skipgram",
    "dim": 300,
    "form": "paper",
    "epochs": 20,
    "stop_words": ["iwan", "in", "tlen", "ipan"],
}
STEPS = {
    "+ translations: the default": {},
    "+ keys": {"align": "halves,keys"},
    "+ halves of rows": {"align": "halves"},
    "+ whitening and weights": {"align": "none"},
    "FastText on `fold`": {"recipe": "plain", "form": "fold", "min_count": 3},
}
TEXTBOOK = {
    f"plain {model}": {"recipe": "plain", "model": model}
    for model in ("word2vec", "fasttext", "glove", "lsa")
}


def mean_row(name: str, runs: list[tuple[Cost, list[float]]]) -> list[object]:
    scores = np.mean([scores for _, scores in runs], axis=0)
    return [
        name,
        len(runs),
        *(f"{score:.3f}" for score in scores),
        f"{np.mean([cost.cpu for cost, _ in runs]):.0f}",
    ]


def seeded(settings: dict, seeds: int) -> list[dict]:
    return [settings | {"threads": 1, "seed": seed} for seed in range(1, seeds + 1)]


def ours(arena: Arena, contestants: dict[str, dict], seeds: int, **where: object) -> Iterator[list[object]]:
    for name, settings in contestants.items():
        yield mean_row(name, [arena.ours(run, **where) for run in seeded(settings, seeds)])


def table(part: str, arena: Arena, seeds: int) -> Iterator[list[object]]:
    if part == "steps":
        yield from ours(arena, STEPS, seeds)
    elif part == "paper":
        yield mean_row(
            "The paper's recipe, in gensim", [arena.peer("gensim", run) for run in seeded(PAPER, seeds)]
        )
    elif part == "textbook":
        yield from ours(arena, TEXTBOOK, seeds)
        scores = score_baselines([arena.corpus.manifest.profile], arena.benchmarks).scores
        yield ["character TF-IDF", "", *(f"{one.score:.3f}" for one in scores if one.model != "chance"), ""]
    else:
        where = {}
        if part == "small":
            rows = random.Random(0).sample(arena.corpus.table(columns=["text"])["text"].to_pylist(), 1000)
            (arena.folder / "small.txt").write_text("\n".join(rows), "utf-8")
            where["corpus"] = unigraphy.build_corpus(
                arena.folder / "small.txt", arena.folder / "small"
            ).folder
        yield from ours(arena, {"plain": {"recipe": "plain"}, "best": {}}, seeds, **where)


def main() -> None:
    parser, parts = arguments(__doc__), ["steps", "paper", "textbook", "small", "english"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--peers", type=Path, help="keep the peers' runs here, and reuse those it holds")
    options = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts:
            arena = Arena(
                options.data, "english" if part == "english" else "nahuatl", Path(folder), options.peers
            )
            headings = [part, "Seeds", *(benchmark.name for benchmark in arena.benchmarks), "CPU seconds"]
            print_table(headings, table(part, arena, options.seeds))


if __name__ == "__main__":
    main()

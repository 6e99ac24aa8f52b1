"""Quality with GPU-sized batches beside the CPU's, on real text. It needs torch and Triton, but no GPU."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from arena import Arena
from common import arguments, print_table
from gpu import MODELS
from simulated_gpu import simulated_gpu

import unigraphy


def rows(arena: Arena, models: list[str], seeds: int) -> Iterator[list[str]]:
    def mean_scores(settings: dict) -> np.ndarray:
        out, plain = arena.folder / "model", {"recipe": "plain", "threads": 1}
        runs = (
            unigraphy.train(arena.corpus, out, seed=seed + 1, **plain, **settings) for seed in range(seeds)
        )
        return np.mean([arena.scores(model) for model in runs], axis=0)

    for name in models:
        on_cpu = mean_scores(MODELS[name] | {"device": "cpu"})
        with simulated_gpu():
            on_gpu = mean_scores(MODELS[name] | {"device": "cuda"})
        yield [name, *(f"{cpu:.3f} / {gpu:.3f}" for cpu, gpu in zip(on_cpu, on_gpu, strict=True))]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--languages", nargs="+", default=["nahuatl", "english"])
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    for language in options.languages:
        with tempfile.TemporaryDirectory() as folder:
            arena = Arena(options.data, language, Path(folder), peers=None)
            headings = [f"{language}: CPU / simulated GPU", *(one.name for one in arena.benchmarks)]
            print_table(headings, rows(arena, options.models, options.seeds))


if __name__ == "__main__":
    main()

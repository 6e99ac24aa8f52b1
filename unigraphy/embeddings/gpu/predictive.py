"""Word2Vec's and FastText's epochs on a GPU."""

import numpy as np
import torch
import triton
from numpy.lib.stride_tricks import sliding_window_view

from unigraphy.embeddings.gpu import kernels
from unigraphy.embeddings.gpu.device import LEAST_BATCHES, brakes, download, open_device, upload
from unigraphy.embeddings.tokens import END
from unigraphy.embeddings.trainers.common import Epochs
from unigraphy.embeddings.trainers.predictive import Problem
from unigraphy.embeddings.vocabulary import SKIPPED
from unigraphy.errors import UserError
from unigraphy.progress import Advance

MOST_WORDS = 1 << 14  # in a batch: over two tiles for each of an H100's multiprocessors
SPAN = 512  # tokens that stay together; short, so that no batch is full of one passage's words
SPANS_AT_ONCE = 1 << 14  # are uploaded together, so that the corpus need not fit in the GPU
WIDEST_WINDOW = 32


class OnGpu(Epochs):
    def __init__(self, problem: Problem) -> None:
        self.problem, settings, vocabulary = problem, problem.settings, problem.vocabulary
        if settings.window > WIDEST_WINDOW:
            raise UserError(f"on a GPU the window is at most {WIDEST_WINDOW}, not {settings.window}.")
        self.device = open_device([problem.inputs, problem.outputs, problem.noise, *problem.bags])
        self.side = max(kernels.TILE, triton.next_power_of_2(4 * settings.window))
        kept = vocabulary.counts * np.minimum(1, problem.kept_share[:-1])
        self.batch = int(np.clip(kept.sum() // LEAST_BATCHES, self.side, MOST_WORDS))
        self.pieces = -(-len(vocabulary.tokens.ids) // (SPAN * SPANS_AT_ONCE))

        # In usual steps.
        load = self.batch * (1 / 3 if settings.arch == "cbow" else (settings.window + 1) / 6)
        expected = kept * load / kept.sum()
        by_entry = np.repeat(expected, np.diff(problem.bags.starts))
        as_noise = np.bincount(problem.noise, minlength=len(kept)) * load / len(problem.noise)
        arrays = {
            **problem.bags._asdict(),
            **{name: getattr(problem, name) for name in ("inputs", "outputs", "noise", "kept_share")},
            "word_of_type": vocabulary.word_of_type,
            "input_brakes": brakes(np.bincount(problem.bags.rows, by_entry, len(problem.inputs))),
            "output_brakes": brakes(expected + settings.negatives * as_noise / 2),
        }
        self.on_gpu = {name: upload(array, self.device) for name, array in arrays.items()}
        self.vectors, self.gradients = torch.empty(
            (2, self.batch, problem.inputs.shape[1]), device=self.device
        )

    def run(self, epoch: int, advance: Advance) -> None:
        settings, ids, noise = self.problem.settings, self.problem.vocabulary.tokens.ids, self.on_gpu["noise"]
        random = np.random.default_rng([settings.seed, epoch])
        draw = torch.Generator(self.device).manual_seed(int(random.integers(1 << 62)))
        ids = np.pad(ids, (0, SPAN), constant_values=END) if len(ids) < SPAN else ids
        starts, done = random.permutation(np.arange(0, len(ids), SPAN).clip(max=len(ids) - SPAN)), 0
        for chosen in np.array_split(starts, self.pieces):
            spans = np.full((len(chosen), SPAN + 1), END, np.int32)
            spans[:, :SPAN] = sliding_window_view(ids, SPAN)[chosen]
            words = self._subsampled(torch.from_numpy(spans.ravel()).to(self.device), draw)
            reaches = torch.randint_like(words, 1, settings.window + 1, generator=draw)
            shape = triton.cdiv(len(words), self.batch), self._tiles(self.batch) * kernels.NEGATIVES.value
            draws = noise[torch.randint(len(noise), shape, generator=draw, device=self.device)]
            for number, batch in enumerate(
                zip(words.split(self.batch), reaches.split(self.batch), draws, strict=False)
            ):
                share = (done + len(chosen) * number / len(draws)) / len(starts)
                self.step(*batch, self.problem.rate((epoch + share) / settings.epochs))
            done += len(chosen)
            advance()

    def step(self, words: torch.Tensor, reaches: torch.Tensor, draws: torch.Tensor, rate: float) -> None:
        settings, on, width = self.problem.settings, self.on_gpu, self.vectors.shape[1]
        bags, row = (words, on["starts"], on["rows"]), triton.next_power_of_2(width)
        kernels.gather[(len(words),)](
            *bags, on["shares"], on["inputs"], self.vectors, self.gradients, width, row
        )
        kernels.descend[(self._tiles(len(words)),)](
            *(
                words,
                reaches,
                draws,
                on["sizes"],
                on["output_brakes"],
                self.vectors,
                self.gradients,
                on["outputs"],
            ),
            *(
                len(words),
                width,
                settings.window,
                settings.negatives,
                rate,
                self.side,
                settings.arch == "cbow",
            ),
        )
        kernels.scatter[(len(words),)](*bags, on["input_brakes"], on["inputs"], self.gradients, width, row)

    def settle(self) -> None:
        download([self.on_gpu["inputs"], self.on_gpu["outputs"]], [self.problem.inputs, self.problem.outputs])

    def _subsampled(self, types: torch.Tensor, draw: torch.Generator) -> torch.Tensor:
        words = self.on_gpu["word_of_type"][types]
        chances = self.on_gpu["kept_share"][words.clamp(min=END)]
        return words[
            (words != SKIPPED) & (torch.rand(len(words), generator=draw, device=self.device) < chances)
        ]

    def _tiles(self, words: int) -> int:
        return triton.cdiv(words, self.side - 2 * self.problem.settings.window)

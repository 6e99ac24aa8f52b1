"""Word2Vec's and FastText's epochs on a GPU."""

import numpy as np
import torch
import triton
from numpy.lib.stride_tricks import sliding_window_view

from unigraphy.embeddings.gpu.bags import pass_back, sum_bags
from unigraphy.embeddings.gpu.device import LEAST_BATCHES, download, open_device, upload
from unigraphy.embeddings.gpu.kernels.blocks import LAUNCH
from unigraphy.embeddings.gpu.kernels.predictive import CENTRES, NEGATIVES, cbow, skipgram, span
from unigraphy.embeddings.kernels.predictive import Bags
from unigraphy.embeddings.problems import Epochs, PredictiveProblem, update_scales
from unigraphy.embeddings.tokens import END
from unigraphy.embeddings.vocabulary import SKIPPED
from unigraphy.progress import Advance

MOST_WORDS = 1 << 14  # in a batch: about four tiles for each of an H100's multiprocessors
PASSAGE = 512  # tokens that stay together; short, so that no batch is full of one passage's words
PASSAGES_AT_ONCE = 1 << 14  # are uploaded together, so that the corpus need not fit in the GPU
CBOW_UPDATE = 1 / 3  # beside skip-gram's, since a mean of vectors is shorter than they are
ORDER_BLUR = 1 / 16
"""In corpus order, a passage still moves by up to this share of the corpus, to keep the batches mixed."""


class OnGpu(Epochs):
    def __init__(self, problem: PredictiveProblem) -> None:
        self.problem, vocabulary = problem, problem.vocabulary
        self.device = device = open_device([problem.inputs, problem.outputs, problem.noise, *problem.bags])
        kept_counts = problem.kept_counts
        most_words = min(int(kept_counts.sum()) // LEAST_BATCHES, MOST_WORDS)
        self.batch = CENTRES.value * max(2, most_words // CENTRES.value)
        self.pieces = triton.cdiv(len(vocabulary.tokens.ids), PASSAGE * PASSAGES_AT_ONCE)

        input_scales, output_scales = _scales(problem, kept_counts / kept_counts.sum(), self.batch)
        self.bags = Bags(*(upload(array, device) for array in problem.bags))
        # Each row of a bag gets the word's whole gradient, as in fastText, times its update scale.
        self.update_bags = self.bags._replace(shares=upload(input_scales[problem.bags.rows], device))
        self.output_scales = upload(output_scales, device)
        self.inputs, self.outputs = upload(problem.inputs, device), upload(problem.outputs, device)
        self.noise, self.kept_share = upload(problem.noise, device), upload(problem.kept_share, device)
        self.word_of_type = upload(vocabulary.word_of_type, device)
        self.vectors, self.gradients = torch.empty((2, self.batch, self.inputs.shape[1]), device=device)

    def run(self, epoch: int, advance: Advance) -> None:
        settings, ids = self.problem.settings, self.problem.vocabulary.tokens.ids
        random = np.random.default_rng([settings.seed, epoch])
        generator = torch.Generator(self.device).manual_seed(int(random.integers(1 << 62)))
        ids = np.pad(ids, (0, PASSAGE), constant_values=END) if len(ids) < PASSAGE else ids
        starts = np.arange(0, len(ids), PASSAGE).clip(max=len(ids) - PASSAGE)
        order = random.random(len(starts))
        if self.problem.reads_in_order:
            order = order * ORDER_BLUR + starts / len(ids)
        for piece, chosen in enumerate(np.array_split(starts[np.argsort(order)], self.pieces)):
            passages = np.full((len(chosen), PASSAGE + 1), END, np.int32)
            passages[:, :PASSAGE] = sliding_window_view(ids, PASSAGE)[chosen]
            words = self._subsampled(torch.from_numpy(passages.ravel()).to(self.device), generator)
            reaches = torch.randint_like(words, 1, settings.window + 1, generator=generator)
            shape = triton.cdiv(len(words), self.batch), self.batch // CENTRES.value * NEGATIVES.value
            draws = self.noise[torch.randint(len(self.noise), shape, generator=generator, device=self.device)]
            batches = zip(words.split(self.batch), reaches.split(self.batch), draws, strict=False)
            for number, batch in enumerate(batches):
                epochs_done = epoch + (piece + number / len(draws)) / self.pieces
                self.step(*batch, self.problem.rate(epochs_done / settings.epochs))
            advance()

    def step(self, words: torch.Tensor, reaches: torch.Tensor, draws: torch.Tensor, rate: float) -> None:
        """Train on one batch: `reaches` is each word's own window, and `draws` each tile's negatives."""
        settings = self.problem.settings
        kernel = cbow if settings.arch == "cbow" else skipgram
        sum_bags(words, self.bags, self.inputs, self.vectors)
        self.gradients.zero_()
        kernel[(triton.cdiv(len(words), CENTRES.value),)](
            words,
            reaches,
            draws,
            self.bags.sizes,
            self.output_scales,
            self.vectors,
            self.gradients,
            self.outputs,
            count=len(words),
            width=self.inputs.shape[1],
            window=settings.window,
            negatives=settings.negatives,
            rate=rate,
            SPAN=span(settings.window),
            **LAUNCH,
        )
        pass_back(words, self.gradients, self.update_bags, self.inputs)

    def settle(self) -> None:
        download(self.inputs, into=self.problem.inputs)
        download(self.outputs, into=self.problem.outputs)

    def _subsampled(self, types: torch.Tensor, generator: torch.Generator) -> torch.Tensor:
        words = self.word_of_type[types]
        chances = self.kept_share[words.clamp(min=END)]
        is_kept = torch.rand(len(words), generator=generator, device=self.device) < chances
        return words[is_kept & (words != SKIPPED)]


def _scales(problem: PredictiveProblem, word_shares: np.ndarray, batch: int) -> tuple[np.ndarray, np.ndarray]:
    """The update scales of the input rows and of the output rows.

    An update counts for 1 if it is that of skip-gram with a window of 5, which has 6 positives on average.
    """
    settings, bags = problem.settings, problem.bags
    updates = batch * (CBOW_UPDATE if settings.arch == "cbow" else (settings.window + 1) / 6)
    as_word = word_shares * updates
    as_noise = np.bincount(problem.noise, minlength=len(as_word)) / len(problem.noise) * updates
    as_input = bags.row_totals(as_word, len(problem.inputs))
    return update_scales(as_input), update_scales(as_word + settings.negatives * as_noise / 2)

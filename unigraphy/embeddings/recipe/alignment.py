"""Moving the rows so that texts which say the same thing get the same vector.

The loss is InfoNCE with in-batch negatives (van den Oord et al., "Representation Learning with
Contrastive Predictive Coding"), in both directions: each text of a batch of pairs should be nearest to
its own partner. Variety and spelling are no help in that, so they fade from the vectors. Batches are
drawn on the CPU, and the arithmetic runs on the model's device.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from types import ModuleType

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from unigraphy.arrays import distinct
from unigraphy.embeddings.kernels.bags import CPU, Array
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.recipe.links import key_groups, numbered
from unigraphy.embeddings.recipe.pooling import Batch, Pooled
from unigraphy.embeddings.recipe.terms import Terms
from unigraphy.embeddings.recipe.texts import Texts
from unigraphy.embeddings.trainers.common import in_threads
from unigraphy.embeddings.vectors import unit_length
from unigraphy.embeddings.vocabulary import Vocabulary
from unigraphy.progress import log, track

PAIRS = 256  # in a batch
MOST_IN_A_STEP, MOST_UNDER_WAY = 16, 32
"""Batches, in one thread and in all. With 64 in a step, rare words end further from their synonyms."""
SETTLING = 100  # batches, after which a step takes one more
RATE, RATE_FOR_HALVES = 2.5, 0.6
"""A corpus without parallel text learns its rows by heart at the higher one."""
NEIGHBOURS = 8
"""Keys that follow each other share a batch: they are the hardest to tell apart."""
SHORTEST_SHARE = 0.3
CROPPED_TRANSLATIONS = 0.7
"""The rest are taken whole, since two languages order their words in different ways."""
SHORTEST_HALVED = 4  # words

Pairs = tuple[np.ndarray, np.ndarray]
"""Some texts' terms, and how many each text has. The first half of the texts goes with the second."""


@dataclass(frozen=True)
class Pairing:
    """One source of pairs."""

    draw: Callable[[], Pairs]
    rows: int
    passes: float
    most_batches: int
    scale: float
    """One over the softmax's temperature. Loose pairs get a low one, or they would be learned by heart."""

    @property
    def batches(self) -> int:
        return min(self.most_batches, int(np.ceil(self.passes * self.rows / PAIRS))) if self.rows > 1 else 0


def align(model: Model, vocabulary: Vocabulary) -> Model:
    random, texts = np.random.default_rng([model.settings.seed, 0, 2]), Texts(model, vocabulary)
    pairings = {name: PAIRINGS[name](texts, random) for name in PAIRINGS if name in model.settings.align}
    log.info(
        "%s: aligning on %s",
        model.settings.name,
        ", ".join(f"{name} ({one.rows:,} rows)" for name, one in pairings.items()),
    )
    schedule = [pairing for pairing in pairings.values() for _ in range(pairing.batches)]
    device = texts.terms.device
    rate = RATE if any(pairings[name].batches for name in pairings if name != "halves") else RATE_FOR_HALVES
    squares = device.upload(np.full(len(texts.terms.rows), 1e-6, np.float32))

    def take_step(terms: Terms, turns: np.ndarray) -> None:
        words, sizes = zip(*(schedule[turn].draw() for turn in turns), strict=True)
        batch = Batch.of(terms, np.concatenate(words), np.concatenate(sizes))
        pooled, gradients = Pooled(terms, batch), terms.empty_rows(len(batch.starts) - 1)
        for turn, (start, end) in zip(turns, pairwise(accumulate(map(len, sizes), initial=0)), strict=True):
            _infonce(device.xp, pooled.vectors[start:end], schedule[turn].scale, gradients[start:end])
        device.adagrad_step(
            batch.terms, pooled.term_gradients(gradients), terms.bags, terms.rows, squares, rate
        )

    # Threads take whole steps side by side. A GPU is fed by one.
    settings = model.settings if device is CPU else model.settings.model_copy(update={"threads": 1})
    steps = [*in_steps(random.permutation(len(schedule)), settings.threads or 1)]
    with track("align", len(steps)) as advance, threadpool_limits(1), texts.terms.in_stripes() as terms:
        in_threads(partial(take_step, terms), steps, settings, advance)
    return texts.model()


def in_steps(turns: np.ndarray, threads: int) -> Iterator[np.ndarray]:
    """The batches whose gradients each step adds up: one at first, and more as the rows settle.

    Nearly all of a step's time goes to reading and writing n-grams' rows, once for each distinct word.
    """
    start, most = 0, min(MOST_IN_A_STEP, max(1, MOST_UNDER_WAY // threads))
    while start < len(turns):
        end = start + min(most, 1 + start // SETTLING)
        yield turns[start:end]
        start = end


def _infonce(xp: ModuleType, vectors: Array, scale: float, gradients: Array) -> None:
    """Write the way in which each vector should move. Those of the first half go with those of the second."""
    pairs = len(vectors) // 2
    first, second = vectors[:pairs], vectors[pairs:]
    odds = xp.exp(scale * (first @ second.T - 1))
    errors = odds * (-scale / odds.sum(1)[:, None] - scale / odds.sum(0))
    errors.reshape(-1)[:: pairs + 1] += 2 * scale  # the partners
    xp.matmul(errors, second, out=gradients[:pairs])
    xp.matmul(errors.T, first, out=gradients[pairs:])


def _halves(texts: Texts, random: np.random.Generator) -> Pairing:
    """A row's words, dealt into two heaps. A batch keeps to one file, and small files get extra turns."""
    table = texts.table
    rows = np.flatnonzero(table["is_trained"].to_numpy() & (texts.lengths[: len(table)] >= SHORTEST_HALVED))
    files = numbered(table["file"])[rows]
    firsts, sizes = (
        np.searchsorted(files, files),
        np.maximum(np.bincount(files)[files], min(len(rows), 2 * PAIRS)),
    )
    chances = np.cumsum(sizes**-0.5)

    def draw() -> Pairs:
        row = np.searchsorted(chances, random.random() * chances[-1])
        chosen = rows.take(
            firsts[row] + random.choice(sizes[row], min(PAIRS, sizes[row]), False), mode="wrap"
        )
        words, lengths = texts.words(chosen, random)
        heaps = random.integers(0, 2, len(words), np.int8)
        in_second = np.add.reduceat(heaps, lengths.cumsum() - lengths, dtype=np.int64)
        return words[np.argsort(heaps, kind="stable")], np.append(lengths - in_second, in_second)

    return Pairing(draw, len(rows), passes=3, most_batches=1000, scale=4)


def _keys(texts: Texts, random: np.random.Generator) -> Pairing:
    """The same stretch of two rows. Whole rows would be told apart by a few of their words alone."""
    groups = key_groups(texts, random)
    chances = np.cumsum(groups.sizes * (groups.sizes - 1.0))  # by their pairs

    def draw() -> Pairs:
        runs = np.searchsorted(chances, random.random(PAIRS // NEIGHBOURS) * chances[-1])
        places = groups.members(
            distinct(np.add.outer(runs, np.arange(NEIGHBOURS)).ravel() % groups.count), random
        )
        rows = np.append(groups.rows[places], groups.partners(places, random))
        return texts.words(rows, random, _stretches(len(places), random))

    return Pairing(draw, len(groups.rows), passes=16, most_batches=4000, scale=9)


def _translations(texts: Texts, random: np.random.Generator) -> Pairing:
    """Translations are one more variety. Their words start as the mean of the texts that they translate."""
    rows = np.flatnonzero((texts.translation_of_row >= 0) & (texts.lengths[: len(texts.table)] > 0))
    terms, translations = texts.terms, len(texts.table) + texts.translation_of_row
    side = texts.foreign
    foreign = np.zeros((len(side.words), terms.rows.shape[1]), np.float32)
    for some in np.array_split(rows, -(-len(rows) // 20_000)) if len(rows) else []:
        vectors = texts.vectors(some, random)
        words, lengths = texts.words(translations[some], random)
        owners = np.repeat(np.arange(len(some)), lengths)
        uses = csr_array(
            (np.ones(len(words), np.float32), (words - side.first_term, owners)),
            (len(foreign), len(some)),
        )
        foreign += uses @ (vectors - vectors.mean(axis=0))
    sizes = terms.bags.sizes[side.first_term :, None]
    terms.rows[side.first_row : side.ngram_rows.start] = sizes * terms.device.upload(unit_length(foreign))

    # A verse in twenty Bibles gets no more turns than a sentence that was translated once.
    chances = np.cumsum(1 / np.bincount(translations[rows])[translations[rows]])

    def draw() -> Pairs:
        chosen = rows[np.searchsorted(chances, random.random(PAIRS) * chances[-1])]
        chosen = chosen[np.unique(translations[chosen], return_index=True)[1]]
        stretches = _stretches(len(chosen), random, CROPPED_TRANSLATIONS)
        return texts.words(np.append(chosen, translations[chosen]), random, stretches)

    return Pairing(draw, len(rows), passes=30, most_batches=2000, scale=9)


def _stretches(pairs: int, random: np.random.Generator, cropped: float = 1) -> np.ndarray:
    """Where the texts of some pairs start and end, as shares of their lengths. Partners get the same."""
    share = np.where(random.random(pairs) < cropped, random.uniform(SHORTEST_SHARE, 1, pairs), 1)
    # Clipped, so that the ends of a row get their turns.
    start = np.clip(random.uniform(-0.2, 1.2, pairs), 0, 1) * (1 - share)
    return np.tile([start, start + share], 2)


PAIRINGS = {"halves": _halves, "keys": _keys, "translations": _translations}

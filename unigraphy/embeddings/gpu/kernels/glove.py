"""GloVe's AdaGrad step, with one program for every PAIRS co-occurrences."""

import triton
import triton.language as tl

from unigraphy.embeddings.gpu.kernels.blocks import BLOCK, Block, Pointer, add_block, load_block
from unigraphy.embeddings.kernels import glove

PAIRS = tl.constexpr(32)
BIAS, SQUARES, BIAS_SQUARES, MAX_ERROR = map(
    tl.constexpr, (glove.BIAS, glove.SQUARES, glove.BIAS_SQUARES, glove.MAX_ERROR)
)


@triton.jit
def _adagrad(states: Pointer, rows: Block, error: Block, speed: Block, squares: Block) -> Block:
    """Move the rows' biases, add to their sums of squares, and give the size of their vectors' step."""
    state, exists = states + rows.to(tl.int64) * 4, rows >= 0
    step = speed * error / tl.sqrt(tl.load(state + SQUARES, exists, 1.0))
    bias_step = speed * error / tl.sqrt(tl.load(state + BIAS_SQUARES, exists, 1.0))
    tl.atomic_add(state + BIAS, -bias_step, exists, sem="relaxed")
    tl.atomic_add(state + SQUARES, error * error * squares, exists, sem="relaxed")
    tl.atomic_add(state + BIAS_SQUARES, error * error, exists, sem="relaxed")
    return step


@triton.jit(do_not_specialize=["count", "dim"])
def fit(
    pairs: Pointer, targets: Pointer, scales: Pointer, vectors: Pointer, states: Pointer,
    count: int, width: int, dim: int, rate: float,
) -> None:  # fmt: skip
    pair = tl.program_id(0) * PAIRS + tl.arange(0, PAIRS)
    exists = pair < count
    i, j = tl.load(pairs + 2 * pair, exists, -1), tl.load(pairs + 2 * pair + 1, exists, -1)
    error = tl.load(states + 4 * i + BIAS, exists, 0.0) + tl.load(states + 4 * j + BIAS, exists, 0.0)
    word_squares, context_squares = tl.zeros([PAIRS], tl.float32), tl.zeros([PAIRS], tl.float32)
    for start in range(0, width, BLOCK):
        word, context = load_block(vectors, i, start, width), load_block(vectors, j, start, width)
        error += tl.sum(word * context, 1)
        word_squares += tl.sum(word * word, 1)
        context_squares += tl.sum(context * context, 1)
    error = tl.load(targets + 2 * pair + 1, exists, 0.0) * (error - tl.load(targets + 2 * pair, exists, 0.0))
    error = tl.minimum(tl.maximum(error, -MAX_ERROR), MAX_ERROR)

    word_step = _adagrad(states, i, error, rate * tl.load(scales + i, exists, 0.0), context_squares / dim)
    context_step = _adagrad(states, j, error, rate * tl.load(scales + j, exists, 0.0), word_squares / dim)
    for start in range(0, width, BLOCK):
        word, context = load_block(vectors, i, start, width), load_block(vectors, j, start, width)
        add_block(vectors, i, start, width, -word_step[:, None] * context)
        add_block(vectors, j, start, width, -context_step[:, None] * word)

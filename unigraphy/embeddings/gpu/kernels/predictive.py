"""Skip-gram and CBOW with negative sampling, with one program for each tile of consecutive centre words.

`vectors` holds the input vector of each of the batch's `words`, and `gradients` collects theirs. A
word below 0 is the end of a row of text. Scores and gradients are products of small matrices.
"""

import triton
import triton.language as tl

from unigraphy.embeddings.gpu.kernels.blocks import BLOCK, Block, Pointer, add_block, load_block
from unigraphy.embeddings.kernels import predictive

CENTRES = tl.constexpr(32)
NEGATIVES = tl.constexpr(32)
"""Shared by the centres of a tile, and weighted to keep the expected gradient."""
STRONGEST_PUSH = tl.constexpr(predictive.STRONGEST_PUSH)

# Triton would otherwise compile a kernel again whenever one of these is 1 or a multiple of 16.
_entry_point = triton.jit(do_not_specialize=["count", "window", "negatives"])


def span(window: int) -> int:
    """The kernels' SPAN: room for a tile's centres and a window on each side."""
    return triton.next_power_of_2(CENTRES.value + 2 * window)


@triton.jit
def _tile(
    words: Pointer, reaches: Pointer, count: int, window: int, SPAN: tl.constexpr
) -> tuple[Block, Block, Block]:
    """The places of the centres and of their neighbours, and a matrix with 1 for each centre's context."""
    first, offsets = tl.program_id(0) * CENTRES, tl.arange(0, SPAN)
    centres, neighbours = first + tl.arange(0, CENTRES), first - window + offsets
    is_centre = tl.load(words + centres, centres < count, -1) >= 0
    is_inside = (neighbours >= 0) & (neighbours < count) & (offsets < CENTRES + 2 * window)
    is_neighbour = tl.load(words + neighbours, is_inside, -1) >= 0

    distance = tl.abs(centres[:, None] - neighbours[None, :])
    text_row = tl.cumsum(tl.where(is_neighbour, 0, 1), 0)
    centre_text_row = tl.sum(tl.where(distance == 0, text_row[None, :], 0), 1)
    is_near = (distance > 0) & (distance <= tl.load(reaches + centres, is_centre, 0)[:, None])
    context = is_near & is_neighbour[None, :] & (centre_text_row[:, None] == text_row[None, :])
    return tl.where(is_centre, centres, -1), tl.where(is_neighbour, neighbours, -1), context.to(tl.float32)


@triton.jit
def _pushes(noise_scores: Block, positives: Block, negatives: int, rate: float) -> Block:
    """The step along each shared negative, for centres with these numbers of positives."""
    weighted = tl.minimum(positives[:, None] * tl.sigmoid(noise_scores), STRONGEST_PUSH)
    return weighted * (-rate * negatives / NEGATIVES)


@_entry_point
def skipgram(
    words: Pointer, reaches: Pointer, draws: Pointer, sizes: Pointer, scales: Pointer,
    vectors: Pointer, gradients: Pointer, outputs: Pointer,
    count: int, width: int, window: int, negatives: int, rate: float, SPAN: tl.constexpr,
) -> None:  # fmt: skip
    """Each centre's vector predicts its context. `sizes` is unused, and keeps the arguments like CBOW's."""
    centres, neighbours, context = _tile(words, reaches, count, window, SPAN)
    targets = tl.load(words + neighbours, neighbours >= 0, -1)
    noise = tl.load(draws + tl.program_id(0) * NEGATIVES + tl.arange(0, NEGATIVES))

    scores, noise_scores = tl.zeros([CENTRES, SPAN], tl.float32), tl.zeros([CENTRES, NEGATIVES], tl.float32)
    for start in range(0, width, BLOCK):
        hidden = load_block(vectors, centres, start, width)
        scores += tl.dot(hidden, tl.trans(load_block(outputs, targets, start, width)))
        noise_scores += tl.dot(hidden, tl.trans(load_block(outputs, noise, start, width)))
    pulls = rate * context * (1 - tl.sigmoid(scores))
    pushes = _pushes(noise_scores, tl.sum(context, 1), negatives, rate)

    target_scales, noise_scales = tl.load(scales + targets, targets >= 0, 0.0), tl.load(scales + noise)
    for start in range(0, width, BLOCK):
        hidden = load_block(vectors, centres, start, width)
        gradient = tl.dot(pulls, load_block(outputs, targets, start, width))
        gradient += tl.dot(pushes, load_block(outputs, noise, start, width))
        add_block(gradients, centres, start, width, gradient)
        add_block(outputs, targets, start, width, target_scales[:, None] * tl.dot(tl.trans(pulls), hidden))
        add_block(outputs, noise, start, width, noise_scales[:, None] * tl.dot(tl.trans(pushes), hidden))


@_entry_point
def cbow(
    words: Pointer, reaches: Pointer, draws: Pointer, sizes: Pointer, scales: Pointer,
    vectors: Pointer, gradients: Pointer, outputs: Pointer,
    count: int, width: int, window: int, negatives: int, rate: float, SPAN: tl.constexpr,
) -> None:  # fmt: skip
    """The mean of the context's rows predicts each centre. `sizes` says how many rows each word has."""
    centres, neighbours, context = _tile(words, reaches, count, window, SPAN)
    targets = tl.load(words + centres, centres >= 0, -1)
    noise = tl.load(draws + tl.program_id(0) * NEGATIVES + tl.arange(0, NEGATIVES))
    mixture = context * tl.load(sizes + tl.load(words + neighbours, neighbours >= 0, 0))[None, :]
    mixture /= tl.maximum(tl.sum(mixture, 1), 1.0)[:, None]

    scores, noise_scores = tl.zeros([CENTRES], tl.float32), tl.zeros([CENTRES, NEGATIVES], tl.float32)
    for start in range(0, width, BLOCK):
        hidden = tl.dot(mixture, load_block(vectors, neighbours, start, width))
        scores += tl.sum(hidden * load_block(outputs, targets, start, width), 1)
        noise_scores += tl.dot(hidden, tl.trans(load_block(outputs, noise, start, width)))
    has_context = tl.max(context, 1)
    pulls = (rate * has_context * (1 - tl.sigmoid(scores)))[:, None]
    pushes = _pushes(noise_scores, has_context, negatives, rate)

    target_scales, noise_scales = tl.load(scales + targets, targets >= 0, 0.0), tl.load(scales + noise)
    for start in range(0, width, BLOCK):
        hidden = tl.dot(mixture, load_block(vectors, neighbours, start, width))
        gradient = pulls * load_block(outputs, targets, start, width)
        gradient += tl.dot(pushes, load_block(outputs, noise, start, width))
        add_block(gradients, neighbours, start, width, tl.dot(tl.trans(context), gradient))
        add_block(outputs, targets, start, width, target_scales[:, None] * pulls * hidden)
        add_block(outputs, noise, start, width, noise_scales[:, None] * tl.dot(tl.trans(pushes), hidden))

"""Giving a model any amount of text, in bounded memory."""

from collections.abc import Callable, Sequence
from itertools import chain

from unigraphy.arrays import cut, sizes_of

LONGEST_SENTENCE = 400  # words; a longer one is taken in pieces
BATCH_WORDS = 200_000


def in_batches[T](
    model: Callable[[list], list[list[T]]], sentences: Sequence[Sequence[str]]
) -> list[list[T]]:
    """What the model gives for each sentence. It is never given an empty one."""
    by_sentence = [
        [words[at : at + LONGEST_SENTENCE] for at in range(0, len(words), LONGEST_SENTENCE)]
        for words in sentences
    ]
    found, batch, size = [], [], 0
    for piece in chain.from_iterable(by_sentence):
        batch.append(piece)
        size += len(piece)
        if size >= BATCH_WORDS:
            found += model(batch)
            batch, size = [], 0
    found += model(batch) if batch else []
    return [list(chain.from_iterable(pieces)) for pieces in cut(found, sizes_of(by_sentence))]

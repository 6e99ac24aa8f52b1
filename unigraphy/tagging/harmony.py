"""Searching for a sentence's best tags: harmony search, as Sierra Martínez et al. set it up, or exactly."""

from functools import partial
from typing import NamedTuple

import numpy as np

from unigraphy.compiled import kernel
from unigraphy.tagging.searches import Search

EVALUATIONS = 110  # of the objective, for each sentence
ALPHA = 0.5  # the odds that a seeded harmony gives a word its likeliest tag
NEIGHBOURS = 5  # that one climb tries

compiled = partial(kernel, fastmath=False)  # fast math assumes that nothing is -inf


class Sentence(NamedTuple):
    emissions: np.ndarray
    moves: np.ndarray
    likeliest: np.ndarray
    options: np.ndarray
    counts: np.ndarray
    """Word n may have the tags `options[n, : counts[n]]`."""


def decode(
    emissions: np.ndarray,
    likeliest: np.ndarray,
    moves: np.ndarray,
    sizes: np.ndarray,
    search: Search | None,
    seed: int,
) -> np.ndarray:
    """The tags of all the sentences' words. Without a `search`, they are the best that there are."""
    is_possible = emissions > -np.inf
    options, counts = np.argsort(~is_possible, kind="stable"), is_possible.sum(axis=1)
    ends, found = np.cumsum(sizes), []
    for words in map(slice, ends - sizes, ends):
        sentence = Sentence(emissions[words], moves, likeliest[words], options[words], counts[words])
        found.append(_harmonize(sentence, search, seed) if search else _viterbi(sentence))
    return np.concatenate(found)


@compiled
def objective(sentence: Sentence, tags: np.ndarray) -> float:
    total, second, first = 0.0, 0, 0
    for word, tag in enumerate(tags):
        total += sentence.emissions[word, tag] + sentence.moves[second, first, tag]
        second, first = first, tag + 1
    return total


@compiled
def _harmonize(sentence: Sentence, search: Search, seed: int) -> np.ndarray:
    np.random.seed(seed + int(-1000 * objective(sentence, sentence.likeliest)) & 0x7FFFFFFF)
    memory, fitness = np.empty((search.memory, len(sentence.counts)), np.int64), np.empty(search.memory)
    for at, harmony in enumerate(memory):
        for word in range(len(harmony)):
            leans = at < search.seeded * search.memory and np.random.random() < ALPHA
            harmony[word] = sentence.likeliest[word] if leans else _any_tag(sentence, word)
        fitness[at] = objective(sentence, harmony)
    spent, tabu = search.memory, np.zeros(sentence.emissions.shape, np.bool_)
    while spent < EVALUATIONS:
        best, worst = fitness.argmax(), fitness.argmin()
        harmony = _improvise(sentence, search, memory, best, spent / EVALUATIONS)
        score, spent = objective(sentence, harmony), spent + 1
        if score > fitness[best]:
            tabu[:] = False
        if score > fitness[worst]:
            memory[worst], fitness[worst] = harmony, score
        if np.random.random() < search.climbing:
            spent += _climb(sentence, memory, fitness, tabu, min(NEIGHBOURS, EVALUATIONS - spent))
    return memory[fitness.argmax()]


@compiled
def _improvise(
    sentence: Sentence, search: Search, memory: np.ndarray, best: int, progress: float
) -> np.ndarray:
    adjusting = search.first_adjusting + progress * (search.last_adjusting - search.first_adjusting)
    harmony = memory[best].copy()
    for word, count in enumerate(sentence.counts):
        if count == 1:
            continue
        if np.random.random() >= search.recall:
            harmony[word] = _any_tag(sentence, word)
        elif np.random.random() >= adjusting:
            harmony[word] = _recall(search, memory[:, word])
        elif not search.follows_best:
            place = np.searchsorted(sentence.options[word, :count], _recall(search, memory[:, word]))
            harmony[word] = sentence.options[word, (place + 1) % count]
    return harmony


@compiled
def _recall(search: Search, tags: np.ndarray) -> int:
    return int(np.bincount(tags).argmax()) if search.recalls_commonest else tags[np.random.randint(len(tags))]


@compiled
def _any_tag(sentence: Sentence, word: int) -> int:
    return sentence.options[word, np.random.randint(sentence.counts[word])]


@compiled
def _climb(
    sentence: Sentence, memory: np.ndarray, fitness: np.ndarray, tabu: np.ndarray, allowed: int
) -> int:
    """Change the best harmony a word at a time, and say how many evaluations that took.

    A change that was tried is tabu until another harmony becomes the best.
    """
    best, spent = fitness.argmax(), 0
    harmony = memory[best]
    for _ in range(4 * NEIGHBOURS):
        word = np.random.randint(len(harmony))
        old, new = harmony[word], _any_tag(sentence, word)
        if spent < allowed and new != old and not tabu[word, new]:
            harmony[word], tabu[word, new] = new, True
            score, spent = objective(sentence, harmony), spent + 1
            if score > fitness[best]:
                fitness[best] = score
            else:
                harmony[word] = old
    return spent


@compiled
def _viterbi(sentence: Sentence) -> np.ndarray:
    """A state is the last two tags, as their places among their words' options."""
    length, options, counts = len(sentence.counts), sentence.options, sentence.counts
    scores, came_from = np.zeros((1, 1)), []
    for word in range(length):
        reached = np.full((scores.shape[1], counts[word]), -np.inf)
        origins = np.zeros(reached.shape, np.int16)
        for second, first, choice in np.ndindex(*scores.shape, counts[word]):
            earlier = options[word - 2, second] + 1 if word > 1 else 0
            latest = options[word - 1, first] + 1 if word > 0 else 0
            tag = options[word, choice]
            score = (
                scores[second, first] + sentence.emissions[word, tag] + sentence.moves[earlier, latest, tag]
            )
            if score > reached[first, choice]:
                reached[first, choice], origins[first, choice] = score, second
        scores = reached
        came_from.append(origins)
    tags, (first, choice) = np.empty(length, np.int64), divmod(scores.argmax(), scores.shape[1])
    for word in range(length - 1, -1, -1):
        tags[word] = options[word, choice]
        first, choice = came_from[word][first, choice], first
    return tags

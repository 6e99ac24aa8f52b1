"""From each frame's letter probabilities to text, by CTC prefix beam search with letter n-grams.

The method is that of Hannun et al., "First-Pass Large Vocabulary Continuous Speech Recognition using
Bi-Directional Recurrent DNNs". The n-grams are of letters, since nearly half of the words that a language
like Nahuatl brings are new. All the hypotheses of a batch of utterances move together, as arrays.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz.distance import Levenshtein

from unigraphy.arrays import combine, sizes_of
from unigraphy.orthography.learned.ngrams import END, FIRST_SYMBOL, MAX_ORDER, UNKNOWN, Ngrams

BLANK = 0
BEAM, MARGIN = 24, 10.0  # hypotheses of an utterance, and how far below its best one may score
LEAST_LIKELY = -9.0  # the log probability of a letter that is still tried
AT_ONCE = 64  # utterances
CHOICES = {"weight": (0, 0.3, 0.5, 0.7, 0.9, 1.1), "bonus": (0, 0.5, 1, 1.5, 2), "share": (0.1, 0.3, 0.6)}


@dataclass(frozen=True)
class Alphabet:
    """Class 0 is CTC's blank, and class n is `letters[n - 1]`."""

    letters: str

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        return cls("".join(sorted({" ", *"".join(texts)})))

    def __len__(self) -> int:
        return len(self.letters) + 1

    def classes(self, text: str) -> list[int]:
        """A letter that the alphabet lacks gives the blank."""
        return [self.letters.find(letter) + 1 for letter in text]

    def text(self, classes: Sequence[int]) -> str:
        return " ".join("".join(self.letters[one - 1] for one in classes if one != BLANK).split())

    def greedy(self, log_odds: np.ndarray) -> str:
        return self.text([one for one, _ in groupby(log_odds.argmax(axis=1).tolist())])


class _Beam(NamedTuple):
    owners: np.ndarray
    """Each hypothesis's utterance."""
    prefixes: np.ndarray
    """A hash of its utterance and its letters."""
    nodes: np.ndarray
    """Where its last letter is in the tree of all that were kept."""
    last: np.ndarray
    states: np.ndarray
    """In each of the two n-gram models."""
    prior: np.ndarray
    ends_blank: np.ndarray
    ends_letter: np.ndarray
    """The log probabilities of its paths that end in a blank, and in its last letter."""

    def take(self, places: np.ndarray) -> _Beam:
        return _Beam(*(column[places] for column in self))

    @property
    def heard(self) -> np.ndarray:
        return np.logaddexp(self.ends_blank, self.ends_letter)


@dataclass(frozen=True)
class Decoder:
    alphabet: Alphabet
    transcripts: Ngrams
    corpus: Ngrams
    share: float = 0.0
    """The corpus's, in the mixture of the two models."""
    weight: float = 0.7
    bonus: float = 1
    """For each letter. It offsets what the n-grams take from longer texts."""

    @classmethod
    def of(cls, alphabet: Alphabet, transcripts: Sequence[str], corpus: Sequence[str]) -> Self:
        own, other = (_ngrams(alphabet, texts or [" "]) for texts in (transcripts, corpus))
        return cls(alphabet, own, other, share=0.3 if corpus else 0)

    def tuned(self, log_odds: Sequence[np.ndarray], texts: Sequence[str]) -> Self:
        """With the settings that give the fewest errors on these utterances, found one at a time."""
        errors: dict[tuple[float, ...], float] = {}

        def cost(decoder: Self) -> float:
            if (key := (decoder.weight, decoder.bonus, decoder.share)) not in errors:
                errors[key] = sum(wrong.sum() for wrong, _ in edits(decoder.decode(log_odds), texts))
            return errors[key]

        best = self
        for name in (*["share"] * bool(self.share), "weight", "bonus"):
            best = min([best, *(replace(best, **{name: value}) for value in CHOICES[name])], key=cost)  # type: ignore[arg-type]
        return best

    def decode(self, log_odds: Sequence[np.ndarray]) -> list[str]:
        """Each utterance has a row for each frame, and a column for each class."""
        order, found = np.argsort([len(one) for one in log_odds], kind="stable").tolist(), dict[int, str]()
        for start in range(0, len(order), AT_ONCE):
            places = order[start : start + AT_ONCE]
            found.update(zip(places, self._search([log_odds[at] for at in places]), strict=True))
        return [found[at] for at in range(len(order))]

    def _search(self, log_odds: Sequence[np.ndarray]) -> list[str]:
        count = len(log_odds)
        frames = np.full((max(map(len, log_odds)), count, len(self.alphabet)), -np.inf, np.float32)
        frames[:, :, BLANK] = 0  # after its end, an utterance is silent
        for owner, own in enumerate(log_odds):
            frames[: len(own), owner] = own
        owners, zeros, start = np.arange(count), np.zeros(count), Ngrams.start(count)
        states = np.column_stack([start, start])
        beam = _Beam(owners, combine(0, owners), owners * 0, owners * 0, states, zeros, zeros, zeros - np.inf)
        tree = [(0, BLANK)]  # each node's parent and letter
        for frame in frames:
            longer = self._extended(beam, frame)
            same = beam._replace(
                ends_blank=beam.heard + frame[beam.owners, BLANK],
                ends_letter=beam.ends_letter + frame[beam.owners, beam.last],
            )
            # Until it is known to be kept, a longer hypothesis has the complement of its parent's node.
            beam = _pruned(_merged(same, longer._replace(nodes=~longer.nodes)), BEAM)
            new = np.flatnonzero(beam.nodes < 0)
            tree += zip((~beam.nodes[new]).tolist(), beam.last[new].tolist(), strict=True)
            beam.nodes[new] = np.arange(len(tree) - len(new), len(tree))
        _, ending = self._step(beam.states, np.full(len(beam.nodes), END))
        best = _pruned(beam._replace(prior=beam.prior + self.weight * ending), 1)
        return [self.alphabet.text(_path(tree, node)) for node in best.nodes.tolist()]

    def _extended(self, beam: _Beam, frame: np.ndarray) -> _Beam:
        places, letters = np.nonzero(frame[beam.owners, 1:] > LEAST_LIKELY)
        parents, letters = beam.take(places), letters + 1
        before = np.where(letters == parents.last, parents.ends_blank, parents.heard)
        states, log_odds = self._step(parents.states, letters + FIRST_SYMBOL)
        return parents._replace(
            prefixes=combine(1, parents.prefixes, letters),
            last=letters,
            states=states,
            prior=parents.prior + self.weight * log_odds + self.bonus,
            ends_blank=np.full(len(letters), -np.inf),
            ends_letter=before + frame[parents.owners, letters],
        )

    def _step(self, states: np.ndarray, symbols: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        own, log_odds = self.transcripts.step(states[:, 0], symbols)
        other = states[:, 1]
        if self.share:
            other, elsewhere = self.corpus.step(other, symbols)
            log_odds = np.logaddexp(log_odds + np.log1p(-self.share), elsewhere + np.log(self.share))
        return np.column_stack([own, other]), log_odds


def edits(found: Sequence[str], texts: Sequence[str]) -> list[tuple[np.ndarray, np.ndarray]]:
    """For words and then for characters: each utterance's edit distance, and its text's length."""
    units: list[tuple[Sequence, Sequence]] = [
        ([*map(str.split, found)], [*map(str.split, texts)]),
        (found, texts),
    ]
    return [(np.array([*map(Levenshtein.distance, heard, said)]), sizes_of(said)) for heard, said in units]


def _ngrams(alphabet: Alphabet, texts: Sequence[str]) -> Ngrams:
    distinct = map(alphabet.classes, dict.fromkeys(texts))
    return Ngrams.estimate(
        [[one + FIRST_SYMBOL if one else UNKNOWN for one in row] for row in distinct], MAX_ORDER
    )


def _merged(same: _Beam, longer: _Beam) -> _Beam:
    """Paths that spell the same add up. Where one was already in the beam, it keeps its node."""
    both = _Beam(*map(np.concatenate, zip(same, longer, strict=True)))
    both = both.take(np.argsort(both.prefixes, kind="stable"))
    firsts = np.flatnonzero(np.append(True, both.prefixes[1:] != both.prefixes[:-1]))
    blank, letter = (np.logaddexp.reduceat(paths, firsts) for paths in (both.ends_blank, both.ends_letter))
    return both.take(firsts)._replace(ends_blank=blank, ends_letter=letter)


def _pruned(beam: _Beam, size: int) -> _Beam:
    """Each utterance's best hypotheses, in the order of the utterances."""
    scores = beam.heard + beam.prior
    order = np.lexsort((-scores, beam.owners))
    firsts = np.searchsorted(beam.owners[order], beam.owners[order])
    is_near = scores[order] >= scores[order[firsts]] - MARGIN
    return beam.take(order[is_near & (np.arange(len(order)) - firsts < size)])


def _path(tree: Sequence[tuple[int, int]], node: int) -> list[int]:
    letters = []
    while node:
        node, letter = tree[node]
        letters.append(letter)
    return letters[::-1]

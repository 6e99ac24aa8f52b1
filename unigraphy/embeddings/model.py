"""A trained model: word vectors, and the normalizer that takes any spelling to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from unigraphy.embeddings.encoder import Encoder
from unigraphy.embeddings.passages import Passages
from unigraphy.embeddings.subwords import Subwords
from unigraphy.embeddings.vectors import lengths
from unigraphy.errors import UserError
from unigraphy.orthography.normalizer import Normalizer
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.settings import Settings

SMOOTHING = 1e-3
"""A word with relative frequency p has the weight SMOOTHING / (SMOOTHING + p)."""


class Coverage(NamedTuple):
    """How many words, stop words aside, got their vector in each way."""

    known: int
    from_subwords: int
    missing: int


@dataclass(frozen=True, eq=False)
class Model:
    """Word2Vec, FastText, GloVe and LSA all give one of these."""

    settings: Settings
    profile: Profile = field(repr=False)
    words: list[str] = field(repr=False)
    """In the model's own spelling, the commonest first."""
    spellings: list[list[str]] = field(repr=False)
    """How the corpus writes each word, the commonest way first."""
    stop_words: list[str] = field(repr=False)
    counts: np.ndarray = field(repr=False)
    vectors: np.ndarray = field(repr=False)
    subwords: Subwords | None = field(repr=False)
    fingerprints: np.ndarray = field(repr=False)
    """Those of the rows that it was trained on, sorted."""
    passages: Passages | None = field(default=None, repr=False)
    """The runs of words that it was trained on. A model that was published has none."""

    def encode(self, texts: str | Iterable[str]) -> np.ndarray:
        """A float32 row of length 1 for each text, or of zeros if none of its words has a vector.

        One string gives one vector.
        """
        if isinstance(texts, str):
            return self._encoder.one(texts)
        texts = list(texts)
        if odd := [text for text in texts if not isinstance(text, str)]:
            raise UserError(f"encode takes texts, not {odd[0]!r}.")
        return self._encoder.one(texts[0])[None] if len(texts) == 1 else self._encoder.many(texts)

    def most_similar(self, text: str, count: int = 10) -> list[tuple[str, float]]:
        """The words nearest to a word or text, each in its commonest spelling, with their cosines."""
        if count < 1:
            raise UserError(f"count must be at least 1, not {count}.")
        query = self.encode(text)
        if not query.any():
            return []
        cosines = self.vectors @ query / self._lengths
        own = {self._places.get(token) for token in self.normalizer.tokens(text)}
        best = np.argpartition(-cosines, min(count + len(own), len(cosines) - 1))[: count + len(own)]
        nearest = [word for word in best[np.argsort(-cosines[best])].tolist() if word not in own]
        return [(self.spellings[word][0], float(cosines[word])) for word in nearest[:count]]

    def similarity(self, first: str, second: str) -> float:
        return float(np.dot(*self.encode([first, second])))

    def word_vectors(self, words: Iterable[str]) -> np.ndarray:
        """Each word's own vector, before it is scaled and weighted for a text."""
        return self._look_up(self.normalizer.forms(list(words)))[0]

    def coverage(self, texts: Iterable[str]) -> Coverage:
        tokens = [token for token in self._tokens(texts) if token not in self.stop_words]
        unseen = [token for token in tokens if token not in self._places]
        types = list(set(unseen))
        has_vector = dict(zip(types, map(np.any, self._look_up(types)[0]), strict=True))
        built = int(sum(map(has_vector.__getitem__, unseen)))
        return Coverage(len(tokens) - len(unseen), built, len(unseen) - built)

    @cached_property
    def normalizer(self) -> Normalizer:
        return Normalizer(self.profile, self.settings.form)

    @cached_property
    def weights(self) -> np.ndarray:
        """What each word counts for in a text. An unseen word counts for 1."""
        if self.settings.pooling in ("mean", "sum"):
            return np.ones(len(self.words))
        return SMOOTHING / (SMOOTHING + self.counts / self.counts.sum())

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def _lengths(self) -> np.ndarray:
        return lengths(self.vectors)

    @cached_property
    def _encoder(self) -> Encoder:
        if self.normalizer.rules:
            self.normalizer.remember(
                (own, word)
                for word, spellings in zip(self.words, self.spellings, strict=True)
                for own in spellings
            )
        return Encoder(self.normalizer, self._terms, self.vectors.shape[1])

    def _tokens(self, texts: Iterable[str]) -> list[str]:
        return self.normalizer.forms([*chain.from_iterable(map(self.normalizer.tokenizer.words, texts))])

    def _terms(self, tokens: Sequence[str]) -> np.ndarray:
        vectors, weights = self._look_up(tokens)
        vectors *= (weights if self.settings.pooling in ("learned", "sum") else weights / lengths(vectors))[
            :, None
        ]
        return vectors

    def _look_up(self, tokens: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        places = [self._places.get(token, -1) for token in tokens]
        vectors, weights = self.vectors.take(places, 0), self.weights.take(places).astype(np.float32)
        if unseen := [at for at, place in enumerate(places) if place < 0]:
            vectors[unseen], weights[unseen] = 0, 1
            if self.subwords and (built := [at for at in unseen if tokens[at] not in self.stop_words]):
                vectors[built] = self.subwords.vectors([tokens[at] for at in built])
        return vectors, weights

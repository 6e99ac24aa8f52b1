"""A trained model: word vectors, and the normalizer that takes any spelling to them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from itertools import compress, repeat
from typing import Any, NamedTuple

import numpy as np
import xxhash

from unigraphy.arrays import numbered
from unigraphy.columns import as_column, as_strings
from unigraphy.embeddings.encoder import Encoder
from unigraphy.embeddings.passages import Passages
from unigraphy.embeddings.ranking import Ranked, rank
from unigraphy.embeddings.subwords import Subwords
from unigraphy.embeddings.vectors import lengths, weighted_sums
from unigraphy.embeddings.words import Neighbour, Neighbours, WordList
from unigraphy.errors import UserError
from unigraphy.orthography.normalizer import FOLD, Normalizer
from unigraphy.orthography.respelling import Respelling
from unigraphy.orthography.rules import plain
from unigraphy.schemas.manifests import SourceSummary
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.settings import Settings
from unigraphy.storage import Location, PathLike, content_key

SMOOTHING = 1e-3
"""The a of the smooth inverse frequency (SIF) weight a / (a + p), for a word with relative frequency p.

From Arora, Liang and Ma, "A Simple but Tough-to-Beat Baseline for Sentence Embeddings".
"""
BATCH_SIZE = 50_000  # texts


class Coverage(NamedTuple):
    """How many words, stop words aside, got their vector in each way."""

    known: int
    from_subwords: int
    missing: int


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Word vectors, with the normalizer that takes any spelling to them. Every kind of model gives one.

    `words` lists its words, the commonest first, and `vectors` has a row for each.
    """

    settings: Settings
    profile: Profile
    forms: list[str]
    """The words in the spelling that was trained on, which under `fold` is not meant to be read."""
    spellings: list[list[str]]
    """How the corpus writes each word, the commonest way first."""
    stop_words: list[str]
    counts: np.ndarray
    vectors: np.ndarray
    subwords: Subwords | None
    fingerprints: np.ndarray
    """The sorted fingerprints of the rows that it was trained on."""
    passages: Passages | None = None
    """The runs of words that it was trained on. A model that was published has none."""
    sources: Sequence[SourceSummary] = ()
    """Its corpus's sources, with their licences and credits."""
    translations: Model | None = None
    """The words of the corpus's translations, in the same space, if it was aligned on any."""
    respelling: Respelling = field(default_factory=Respelling)
    """Its corpus's target spelling, for exports, and learned normalizers, for queries."""

    def __repr__(self) -> str:
        more = f" and {len(self.translations.forms):,} of translations" if self.translations else ""
        return f"Model({self.name}: {len(self.forms):,} words{more}, {self.profile.name} profile)"

    def __getstate__(self) -> dict[str, Any]:
        """Another process gets the model without its caches."""
        return {one.name: getattr(self, one.name) for one in fields(self)}

    @property
    def name(self) -> str:
        return self.settings.name

    @cached_property
    def key(self) -> str:
        """Names the model's content. A stored model has that of its manifest, which costs nothing to get."""
        vectors = xxhash.xxh3_128_hexdigest(np.ascontiguousarray(self.vectors).data)
        others = self.translations and self.translations.key
        return content_key(self.settings.values(), self.forms, vectors, others, asdict(self.respelling))

    @cached_property
    def words(self) -> WordList:
        readable = (
            (spellings[0] for spellings in self.spellings) if self.settings.form == FOLD else self.forms
        )
        return WordList(readable, self._place_of)

    def side(self, translation: bool) -> Model:
        """The model itself, or that of its translations' words.

        Args:
            translation: Whether the texts at hand are in the translations' language.
        """
        if not translation:
            return self
        if self.translations is None:
            raise UserError(
                "this model has no words of translations. Train one with the best recipe, "
                "on a corpus whose rows have a `translation`."
            )
        return self.translations

    def encode(
        self, texts: str | Iterable[str], batch_size: int = BATCH_SIZE, *, translation: bool = False
    ) -> np.ndarray:
        """A float32 row of length 1 for each text, or of zeros if none of its words has a vector.

        Args:
            texts: A list, an Arrow column or a pandas series. One string gives one vector.
            batch_size: How many texts are worked on together. It changes the memory used, not the result.
            translation: The texts are in a language of the corpus's translations.
        """
        if translation:
            return self.side(translation).encode(texts, batch_size)
        if isinstance(texts, str):
            return self._encoder.one(texts)
        if batch_size < 1:
            raise UserError(f"batch_size must be at least 1, not {batch_size}.")
        column = as_column(texts)
        if len(column) <= batch_size:
            return self._encode_batch(column)
        vectors = np.empty((len(column), self.vectors.shape[1]), np.float32)
        for start in range(0, len(column), batch_size):
            vectors[start : start + batch_size] = self._encode_batch(column[start : start + batch_size])
        return vectors

    def rank(
        self, queries: str | Iterable[str], texts: Iterable[str], k: int = 10, translation: bool = False
    ) -> Ranked:
        """The `places` of the texts that say most nearly what each query does, and their `scores`.

        Both have a row of `k` for each query, the best first. Candidates are found by cosine, less a
        margin for texts that are near many of the queries, and are then reranked by their words.

        Args:
            queries: A list, an Arrow column or a pandas series, or one string.
            texts: The texts to look in, in any spelling.
            k: How many to give for each query. With fewer texts than that, it gives them all.
            translation: The queries are in a language of the corpus's translations.
        """
        if k < 1:
            raise UserError(f"k must be at least 1, not {k}.")
        return rank(self, as_strings(as_column(queries)), as_strings(as_column(texts)), k, translation)

    def most_similar(self, text: str, count: int = 10) -> Neighbours:
        """The nearest words, each in its commonest spelling, with their cosines.

        Args:
            text: A word or a text, in any spelling.
            count: How many words to give.
        """
        if count < 1:
            raise UserError(f"count must be at least 1, not {count}.")
        query = self.encode(text)
        if not query.any():
            return Neighbours()
        cosines = self.vectors @ query / self._lengths
        asked = {self._places.get(token) for token in self.normalizer.tokens(text)}
        best = np.argpartition(-cosines, min(count + len(asked), len(cosines) - 1))[: count + len(asked)]
        nearest = [word for word in best[np.argsort(-cosines[best])].tolist() if word not in asked]
        return Neighbours(
            Neighbour(self.spellings[word][0], float(cosines[word])) for word in nearest[:count]
        )

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two texts' vectors.

        Args:
            first: A word or a text, in any spelling.
            second: Another.
        """
        return float(np.dot(*self.encode([first, second])))

    def word_vectors(self, words: Iterable[str]) -> np.ndarray:
        """Each word's own vector, before it is scaled and weighted for a text.

        Args:
            words: In any spelling.
        """
        forms, places = numbered(self.normalizer.forms(as_strings(as_column(words))))
        return self._look_up(forms)[0].take(places, 0)

    def save(self, out: PathLike) -> Location:
        """Write the model, for `load` to open, and give its folder.

        Args:
            out: A new or empty folder, or one with a model to replace. It may be a URI.
        """
        from unigraphy.embeddings.store import save_as

        return save_as(self, Location.parse(out))

    def coverage(self, texts: Iterable[str]) -> Coverage:
        """Count the words that are `known`, that get a vector `from_subwords`, and that are `missing`.

        Args:
            texts: A list, an Arrow column or a pandas series.
        """
        every, _ = self.normalizer.all_tokens(as_strings(as_column(texts)))
        counts = Counter(every)
        for word in self.stop_words:
            del counts[word]
        unseen = [word for word in counts if word not in self._places]
        uses = [counts[word] for word in unseen]
        built = sum(compress(uses, self._from_subwords(unseen).any(axis=1)))
        return Coverage(counts.total() - sum(uses), built, sum(uses) - built)

    def terms(self, forms: Sequence[str]) -> np.ndarray:
        """What each word adds to a text's vector.

        Args:
            forms: Words as `normalizer` gives them.
        """
        vectors, weights = self._look_up(forms)
        vectors *= (weights / lengths(vectors) if self._scales_words else weights)[:, None]
        return vectors

    @cached_property
    def normalizer(self) -> Normalizer:
        return self.respelling.normalizer(self.profile, self.settings.form, self._places)

    @cached_property
    def weights(self) -> np.ndarray:
        """What each word counts for in a text. An unseen word counts for 1."""
        if self.settings.pooling in ("mean", "sum"):
            return np.ones(len(self.forms))
        return SMOOTHING / (SMOOTHING + self.counts / self.counts.sum())

    @cached_property
    def _places(self) -> dict[str, int]:
        """Vectors from elsewhere may have words with other apostrophes than the normalizer gives."""
        places = dict(zip(self.forms, range(len(self.forms)), strict=True))
        if (plainer := plain(self.forms)) is not self.forms:
            for place, form in enumerate(plainer):
                places.setdefault(form, place)
        return places

    @cached_property
    def _lengths(self) -> np.ndarray:
        return lengths(self.vectors)

    @cached_property
    def _encoder(self) -> Encoder:
        if self.normalizer.rules:
            self.normalizer.remember(
                (spelling, form)
                for form, spellings in zip(self.forms, self.spellings, strict=True)
                for spelling in spellings
            )
        return Encoder(self.normalizer, self.terms, self._add_terms, self.vectors.shape[1])

    @property
    def _scales_words(self) -> bool:
        """Whether each word's vector gets length 1 before it is weighted."""
        return self.settings.pooling not in ("learned", "sum")

    def _place_of(self, word: str) -> int | None:
        return self._places.get(self.normalizer.forms([word.lower()])[0], self._places.get(word))

    def _encode_batch(self, column: Any) -> np.ndarray:
        texts = as_strings(column)
        return self._encoder.one(texts[0])[None] if len(texts) == 1 else self._encoder.many(texts)

    def _add_terms(self, forms: Sequence[str], ids: np.ndarray, sizes: np.ndarray, sums: np.ndarray) -> None:
        """Add runs of `terms(forms)[ids]` to `sums`, without copying the rows of the known words."""
        places = np.fromiter(map(self._places.get, forms, repeat(-1)), np.int64, len(forms))
        is_unseen = places < 0
        scales = self.weights[places] / (self._lengths[places] if self._scales_words else 1)
        scales = np.where(is_unseen, 0, scales).astype(np.float32)
        weighted_sums(self.vectors, places.clip(0).take(ids), scales.take(ids), sizes, sums)

        built = self._from_subwords([*compress(forms, is_unseen.tolist())])
        tokens = np.flatnonzero(is_unseen.take(ids))
        rows = (is_unseen.cumsum() - 1)[ids[tokens]]
        counts = np.diff(tokens.searchsorted(sizes.cumsum()), prepend=0)
        scales = 1 / lengths(built)[rows] if self._scales_words else np.ones(len(rows))
        weighted_sums(built, rows, scales, counts, sums)

    def _look_up(self, tokens: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        places = [self._places.get(token, -1) for token in tokens]
        vectors, weights = self.vectors.take(places, 0), self.weights.take(places).astype(np.float32)
        if unseen := [at for at, place in enumerate(places) if place < 0]:
            vectors[unseen], weights[unseen] = self._from_subwords([tokens[at] for at in unseen]), 1
        return vectors, weights

    def _from_subwords(self, unseen: Sequence[str]) -> np.ndarray:
        if not self.subwords:
            return np.zeros((len(unseen), self.vectors.shape[1]), np.float32)
        vectors = self.subwords.vectors(unseen)
        if self.stop_words:
            vectors[[word in self.stop_words for word in unseen]] = 0
        return vectors

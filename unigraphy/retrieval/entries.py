"""The draft of a dictionary: an entry for each word of a corpus."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.errors import UserError
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.progress import log, track
from unigraphy.results import Grid, Section
from unigraphy.retrieval.glosses import Equivalents, Glosser, word_vectors
from unigraphy.retrieval.lexicon import Example, Lexicon
from unigraphy.retrieval.meaning import opened
from unigraphy.retrieval.sheets import Sheet
from unigraphy.storage import PathLike

WORDS_AT_ONCE = 1000
SHOWN = 20  # entries, in print
MOST_LISTED = 30  # spellings, varieties or sources in a cell


class Entry(NamedTuple):
    word: str
    """Its commonest spelling."""
    normalized: str
    """In the spelling that the corpus was built in."""
    uses: int
    spellings: Counter[str]
    varieties: Counter[str]
    sources: Counter[str]
    translations: list[str]
    equivalents: dict[str, list[str]]
    """What other varieties say instead, each with those that say it."""
    examples: list[Example]


class Dictionary(Sheet):
    """Entries, the commonest word first. They are made as you iterate, or by `look_up`."""

    title = "Draft of a dictionary. Translations and equivalents are guesses, for a speaker to check."

    def __init__(
        self, corpus: Corpus, model: Model | None, words: Collection[str], count: int, examples: int
    ) -> None:
        self._corpus, self._model, self._examples = corpus, model, examples
        self._lexicon = lexicon = Lexicon(corpus)
        found = {word: lexicon.find(word) for word in words}
        if absent := [word for word, places in found.items() if not places]:
            log.warning("Not in the corpus: %s", ", ".join(absent))
        asked = dict.fromkeys(place for places in found.values() for place in places)
        self._words = np.array([*asked] if words else range(len(lexicon.counts))[: count or None], np.int64)
        self.columns = ["word", "normalized", "count", *Entry._fields[3:-1]]
        for number in range(1, examples + 1):
            self.columns += [f"example_{number}{part}" for part in ("", "_translation", "_place")]

    def __len__(self) -> int:
        return len(self._words)

    def __iter__(self) -> Iterator[Entry]:
        for start in range(0, len(self), WORDS_AT_ONCE):
            yield from self._entries(self._words[start : start + WORDS_AT_ONCE])

    @property
    def total(self) -> int:
        """How many words the corpus has."""
        return len(self._lexicon.counts)

    @property
    def sizes(self) -> dict[str, dict[str, int]]:
        """How many running words each `variety` and each `source` has, to turn counts into rates."""
        usages = {"variety": self._lexicon.varieties, "source": self._lexicon.sources}
        return {kind: dict(zip(one.names, one.sizes.tolist(), strict=True)) for kind, one in usages.items()}

    def commonest(self, count: int) -> list[str]:
        """The commonest words, each in its commonest spelling.

        Args:
            count: How many.
        """
        return self._lexicon.headwords[:count]

    def look_up(self, word: str) -> list[Entry]:
        """The entries that a spelling may stand for, the likeliest first: `tet` gives fire and stone.

        Args:
            word: In any spelling.
        """
        return list(self._entries(np.array(self._lexicon.find(word), np.int64)))

    def writers(self, word: str) -> dict[str, Counter[str]]:
        """Each spelling of a word, with how often each variety writes it; without varieties, each source.

        Args:
            word: In any spelling.
        """
        lexicon, usage = self._lexicon, self._lexicon.groups
        spellings = [at for place in lexicon.find(word)[:1] for at in lexicon.spellings(place)]
        sources = lexicon.sources
        return {
            lexicon.written[at]: usage.counts(usage.spellings, at) or sources.counts(sources.spellings, at)
            for at in spellings
        }

    def records(self) -> Iterator[dict[str, Any]]:
        with track("entries", max(1, len(self))) as advance:
            for entry in self:
                cells = [*entry[:3], *map(_counted, entry[3:6]), ", ".join(entry.translations)]
                cells.append(_equivalents(entry))
                for one in entry.examples:
                    variety = f", {one.variety}" if one.variety else ""
                    cells += [one.text, one.translation or "", f"{one.file}:{one.line}{variety}"]
                yield dict.fromkeys(self.columns, "") | dict(zip(self.columns, cells, strict=False))
                advance()

    def sections(self) -> Iterable[Section]:
        rows = [
            (one.word, ", ".join(islice(one.spellings, 1, 4)), ", ".join(one.translations), f"{one.uses:,}")
            for one in self._entries(self._words[:SHOWN])
        ]
        yield Grid(("word", "also spelt", "translations", "count"), rows, text_columns=3)
        yield f"{len(self):,} of the corpus's {self.total:,} words"

    def _entries(self, words: np.ndarray) -> Iterator[Entry]:
        if not len(words):
            return
        lexicon, profile = self._lexicon, self._corpus.manifest.profile
        headwords = [lexicon.headwords[word] for word in words]
        normalized = self._corpus.respelling.normalized(headwords, profile)
        vectors = word_vectors(self._model, headwords) if self._model else None
        glosses = self._glosser.glosses(words, vectors)
        equivalents = [{} for _ in words] if vectors is None else self._equivalents.of(words, vectors)
        for at, word in enumerate(words.tolist()):
            yield Entry(
                headwords[at],
                normalized[at][0],
                int(lexicon.counts[word]),
                Counter({lexicon.written[one]: int(lexicon.uses[one]) for one in lexicon.spellings(word)}),
                lexicon.varieties.counts(lexicon.varieties.words, word),
                lexicon.sources.counts(lexicon.sources.words, word),
                glosses[at],
                equivalents[at],
                lexicon.examples(word, self._examples),
            )

    @cached_property
    def _glosser(self) -> Glosser:
        return Glosser(self._lexicon, self._model)

    @cached_property
    def _equivalents(self) -> Equivalents:
        assert self._model
        return Equivalents(self._lexicon, self._model)


def dictionary(
    corpus: PathLike,
    model: Model | PathLike | None = None,
    *,
    words: Collection[str] = (),
    count: int = 50_000,
    examples: int = 2,
) -> Dictionary:
    """Draft a dictionary: each word's spellings, counts, likely translations, equivalents and examples.

    Args:
        corpus: A corpus, or its folder. Its kept rows are counted.
        model: A model, or its folder. Without one there are no equivalents, and translations are poorer.
        words: Only these words, in any spelling.
        count: Otherwise, how many of the commonest words. 0 is all.
        examples: How many examples to give for each word.
    """
    if count < 0 or not 0 <= examples <= 50:
        raise UserError("count must be at least 0, and examples from 0 to 50.")
    corpus = corpus if isinstance(corpus, Corpus) else Corpus.open(corpus)
    words = [words] if isinstance(words, str) else list(words)
    return Dictionary(corpus, None if model is None else opened(model), words, count, examples)


def _counted(counts: Mapping[str, int]) -> str:
    listed = [f"{name} ({count})" for name, count in islice(counts.items(), MOST_LISTED)]
    return ", ".join(listed) + (
        f", and {len(counts) - MOST_LISTED} more" if len(counts) > MOST_LISTED else ""
    )


def _equivalents(entry: Entry) -> str:
    return "; ".join(f"{word} ({', '.join(varieties)})" for word, varieties in entry.equivalents.items())

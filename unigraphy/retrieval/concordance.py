"""Finding a word or phrase in any spelling, and showing each hit in its context."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.errors import UserError
from unigraphy.orthography.learned.units import shared_cuts
from unigraphy.orthography.tokenizer import CLOSING, Tokenizer, mark_quotes
from unigraphy.pipelines.corpus.index import INDEXED
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.retrieval.filters import Filters, Where
from unigraphy.retrieval.occurrences import Phrase, covering
from unigraphy.retrieval.sheets import Sheet
from unigraphy.storage import Location, PathLike

CONTEXT = 2000  # letters on each side of a hit
SHOWN, WIDTH, MOST_COUNTS = 25, 35, 15  # in print: hits, letters on each side, and counts in a line


class Hit(NamedTuple):
    left: str
    match: str
    right: str
    """The three together are what was searched, as it was written, or its nearest CONTEXT letters."""
    source: str
    file: str
    line: int
    variety: str | None
    id: str
    kept: bool
    text: str
    translation: str | None
    """The row's own, up to CONTEXT letters of each."""


@dataclass(frozen=True, repr=False)
class Found(Sheet):
    """A concordance. `spellings`, `varieties` and `sources` count all the hits; iterating reads each one.

    `others` counts the spellings that were left out as other words, such as tetl in a search for tletl.
    """

    title, columns = "Hits of a search", Hit._fields

    spellings: Counter[str]
    varieties: Counter[str]
    sources: Counter[str]
    others: Counter[str]
    _corpus: Corpus
    _column: str
    _tokenizer: Tokenizer
    _places: dict[Location, np.ndarray]

    def __len__(self) -> int:
        return self.sources.total()

    def __iter__(self) -> Iterator[Hit]:
        return self.hits(0, len(self))

    def hits(self, start: int, stop: int) -> Iterator[Hit]:
        """Some of the hits, without reading those before them.

        Args:
            start: The place of the first, from 0.
            stop: The place after the last.
        """
        for part, every in self._places.items():
            places, start, stop = every[max(start, 0) : max(stop, 0)], start - len(every), stop - len(every)
            if not len(places):
                continue
            table = self._corpus.read(part, [name for name in Hit._fields[3:] if name != "kept"])
            for number, hits in groupby(places.tolist(), lambda hit: hit[0]):
                (row,) = table.slice(number, 1).to_pylist()
                text = row[self._column]
                row |= {name: row[name] and row[name][:CONTEXT] for name in ("text", "translation")}
                pieces = [piece.replace(CLOSING, "") for piece in self._tokenizer.split(mark_quotes(text))]
                ends = list(accumulate(map(len, pieces)))
                for _, first, after in hits:
                    begin, end = ends[2 * first], ends[2 * after - 1]
                    left, right = text[max(0, begin - CONTEXT) : begin], text[end : end + CONTEXT]
                    yield Hit(left, text[begin:end], right, kept=part.parent.name == "kept", **row)

    def records(self) -> Iterator[dict[str, Any]]:
        return map(Hit._asdict, self)

    def sections(self, limit: int = SHOWN, width: int = WIDTH) -> Iterator[str]:
        for hit in islice(self, limit or None):
            context = f"{hit.left[-width:]:>{width}}[{hit.match}]{hit.right[:width]:{width}}"
            yield f"{context}  {hit.file}:{hit.line}"
            if other := hit.translation if self._column == "text" else hit.text:
                yield f"    {other if len(other) <= 3 * width else other[: 3 * width] + '…'}"
        if self:
            yield ""
        shown = f", of which {limit} are shown" if 0 < limit < len(self) else ""
        yield f"{len(self):,} {'hit' if len(self) == 1 else 'hits'}{shown}"
        for name, counts in {
            "By spelling": self.spellings,
            "By variety": self.varieties,
            "By source": self.sources,
            "Left out as other words": self.others,
        }.items():
            listed = [f"{value} {count:,}" for value, count in counts.most_common(MOST_COUNTS)]
            if len(counts) > MOST_COUNTS:
                listed.append(f"and {len(counts) - MOST_COUNTS:,} more")
            if listed:
                yield f"{name}: {', '.join(listed)}"


def search(
    corpus: PathLike,
    query: str,
    *,
    exact: bool = False,
    translation: bool = False,
    source: Collection[str] = (),
    variety: Collection[str] = (),
    where: Where = (),
    tag: Collection[str] = (),
    kept_only: bool = False,
) -> Found:
    """Find a word or phrase in any spelling, in kept and removed rows.

    Args:
        corpus: A corpus, or its folder.
        query: Words, in which `*` is any letters and `?` is one.
        exact: Find only this spelling.
        translation: Look in the rows' translations, with or without accents.
        source: Look only in these sources.
        variety: Look only in these varieties.
        where: Look only in rows with these values, as in `{"author": "Sahagún", "year": "1550..1600"}`.
            A list allows several, and `*` is any letters.
        tag: Find only words with one of these tags. `DET NOUN` gives one for each word of a phrase.
        kept_only: Leave out the removed rows.
    """
    corpus = corpus if isinstance(corpus, Corpus) else Corpus.open(corpus)
    phrase = Phrase(corpus, query, exact, translation)
    filters = Filters.of(corpus, where, source=source, variety=variety, word_tags=tag)
    if translation and filters.words:
        raise UserError("the words of translations have no tags. Search the texts instead.")
    parts = [part for fate in INDEXED for part in corpus.parts(fate)]
    if translation and not any(pc.count(corpus.read(part, ["translation"])[0]).as_py() for part in parts):
        raise UserError(f"{corpus.folder} has no translations to search.")

    found, attesting = {}, [set[str]() for _ in phrase.words]
    for part in parts:
        hits = phrase.find(part)
        rows = corpus.read(part, [*{"variety", "source", *filters.columns}])
        for sources, having in zip(attesting, hits.attesting, strict=True):
            sources.update(rows["source"].take(having).unique().to_pylist())
        if len(hits.places) and (part.parent.name == "kept" or not kept_only):
            chosen = filters.chosen(rows)[hits.places[:, 0]]
            if filters.words:
                labelled = corpus.read(part, ["text", "corrected", *filters.words])
                chosen[chosen] = [*_have_labels(labelled, hits.places[chosen], filters, phrase.tokenizer)]
            labels = rows.select(["variety", "source"]).take(hits.places[chosen, 0])
            labels = labels.append_column("spelling", hits.spellings.filter(chosen))
            found[part] = hits.places[chosen], hits.is_rival[chosen], labels

    counts: dict[str, Counter[str]] = {name: Counter() for name in ("spelling", "variety", "source")}
    others, places = Counter[str](), {}
    for part, (own, is_rival, labels) in found.items():
        is_other = np.zeros(len(own), bool)
        for at, sources in enumerate(attesting):
            is_other |= (
                is_rival[:, at] & pc.is_in(labels["source"], pa.array(sources, pa.string())).to_numpy()
            )
        others.update(_counted(labels["spelling"].filter(is_other)))
        for column, counter in counts.items():
            counter.update(_counted(labels[column].filter(~is_other)))
        if not is_other.all():
            places[part] = own[~is_other]
    spellings, varieties, by_source = (Counter(dict(counter.most_common())) for counter in counts.values())
    column = "translation" if translation else "text"
    return Found(spellings, varieties, by_source, others, corpus, column, phrase.tokenizer, places)


def _counted(values: pa.ChunkedArray) -> dict[str, int]:
    return dict(zip(*(side.to_pylist() for side in values.drop_null().value_counts().flatten()), strict=True))


def _have_labels(
    table: pa.Table, places: np.ndarray, filters: Filters, tokenizer: Tokenizer
) -> Iterator[bool]:
    """Labels go with the words and signs of the corrected text, and hits with the written words."""
    for number, hits in groupby(places.tolist(), lambda hit: hit[0]):
        (row,) = table.slice(number, 1).to_pylist()
        labelled = row["corrected"] or row["text"]
        words, pieces = tokenizer.words(labelled), enumerate(tokenizer.pieces(labelled))
        of_word = [next(at for at, piece in pieces if piece == word) for word in words]
        cuts = shared_cuts(tokenizer.words(row["text"]), words) if labelled != row["text"] else None
        for _, start, end in hits:
            if cuts:
                start, end = covering(start, end, *zip(*cuts, strict=True))
            yield all(
                filters.allow(column, [row[column][at] for at in of_word[start:end]])
                for column in filters.words
            )

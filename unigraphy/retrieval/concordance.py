"""Finding a word or phrase in any spelling, from the corpus's index."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.arrays import spans
from unigraphy.errors import UserError, unknown
from unigraphy.orthography.columns import Column
from unigraphy.orthography.learned.units import shared_cuts
from unigraphy.orthography.normalizer import FOLD, UNCHANGED, shared_normalizer
from unigraphy.orthography.patterns import AS_LETTERS, word_pattern
from unigraphy.orthography.tokenizer import CLOSING, mark_quotes
from unigraphy.pipelines.corpus.index import INDEXED, Index
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.results import Result
from unigraphy.schemas.sources import column_name
from unigraphy.storage import Location, PathLike
from unigraphy.storage.ownership import user_named
from unigraphy.storage.sheets import save_csv
from unigraphy.storage.tables import read_table

MAX_PHRASE = 200  # words
CONTEXT = 2000  # letters on each side of a hit
SHOWN, WIDTH, MOST_COUNTS = 25, 35, 15  # in print: hits, letters on each side, and counts in a line


class Hit(NamedTuple):
    left: str
    match: str
    right: str
    """The three together are the row's text as it was written, or its nearest CONTEXT letters."""
    source: str
    file: str
    line: int
    variety: str | None
    id: str
    kept: bool


class _Places(NamedTuple):
    part: Location
    rows: np.ndarray
    words: np.ndarray
    """Where in its row each hit begins and ends."""


@dataclass(frozen=True, repr=False)
class Found(Result):
    """A concordance. `spellings`, `varieties` and `sources` count all the hits; iterating reads each one."""

    spellings: Counter[str]
    varieties: Counter[str]
    sources: Counter[str]
    _corpus: Corpus
    _places: Sequence[_Places]

    def __len__(self) -> int:
        return self.sources.total()

    def __iter__(self) -> Iterator[Hit]:
        tokenizer = shared_normalizer(self._corpus.manifest.profile, UNCHANGED).tokenizer
        for part, rows, words in self._places:
            table, is_kept = read_table(part, ["text", *Hit._fields[3:-1]]), part.parent.name == "kept"
            for row, hits in groupby(zip(rows.tolist(), words.tolist(), strict=True), lambda hit: hit[0]):
                text, *place = (column[row].as_py() for column in table.columns)
                pieces = [piece.replace(CLOSING, "") for piece in tokenizer.split(mark_quotes(text))]
                ends = list(accumulate(map(len, pieces)))
                for _, (first, after) in hits:
                    start, end = ends[2 * first], ends[2 * after - 1]
                    sides = text[max(0, start - CONTEXT) : start], text[start:end], text[end : end + CONTEXT]
                    yield Hit(*sides, *place, is_kept)  # type: ignore[call-arg]

    def records(self) -> Iterator[dict[str, Any]]:
        return map(Hit._asdict, self)

    def sections(self, limit: int = SHOWN, width: int = WIDTH) -> Iterator[str]:
        for hit in islice(self, limit or None):
            context = f"{hit.left[-width:]:>{width}}[{hit.match}]{hit.right[:width]:{width}}"
            yield f"{context}  {hit.file}:{hit.line}"
        if self:
            yield ""
        shown = f", of which {limit} are shown" if 0 < limit < len(self) else ""
        yield f"{len(self):,} {'hit' if len(self) == 1 else 'hits'}{shown}"
        for name, counts in {
            "spelling": self.spellings,
            "variety": self.varieties,
            "source": self.sources,
        }.items():
            listed = [f"{value} {count:,}" for value, count in counts.most_common(MOST_COUNTS)]
            if len(counts) > MOST_COUNTS:
                listed.append(f"and {len(counts) - MOST_COUNTS:,} more")
            if listed:
                yield f"By {name}: {', '.join(listed)}"

    def save(self, file: PathLike) -> Location:
        """Write every hit as a row of a spreadsheet.

        Args:
            file: A `.csv` or `.tsv`. One that an earlier search wrote is replaced.
        """
        with user_named(place := Location.parse(file), may_replace=True):
            save_csv(chain([Hit._fields], self), place)
        return place


def search(
    corpus: PathLike,
    query: str,
    *,
    exact: bool = False,
    source: Collection[str] = (),
    variety: Collection[str] = (),
    kept_only: bool = False,
) -> Found:
    """Find a word or phrase in any spelling, in kept and removed rows.

    Args:
        corpus: A corpus, or its folder.
        query: Words, in which `*` is any letters and `?` is one.
        exact: Find only this spelling.
        source: Look only in these sources.
        variety: Look only in these varieties.
        kept_only: Leave out the removed rows.
    """
    corpus = corpus if isinstance(corpus, Corpus) else Corpus.open(corpus)
    as_written, folder = (shared_normalizer(corpus.manifest.profile, to) for to in (UNCHANGED, FOLD))
    is_question = query.lstrip().startswith("¿")
    words = folder.tokenizer.words((query.rstrip("? ") if is_question else query).translate(AS_LETTERS))
    if not 0 < len(words) <= MAX_PHRASE:
        raise UserError(f"search for 1 to {MAX_PHRASE} words, not {len(words)}.")
    readers = {"written": as_written} if exact else {"written": as_written, "folded": folder}
    patterns = [{column: word_pattern(word, reader) for column, reader in readers.items()} for word in words]
    filters = {"source": source, "variety": variety}
    filters = {
        column: [names] if isinstance(names, str) else names for column, names in filters.items() if names
    }

    counts: dict[str, Counter[str]] = {name: Counter() for name in ("spelling", "variety", "source")}
    places, seen = [], {column: set[str]() for column in filters}
    for part in (part for fate in INDEXED[: 1 if kept_only else None] for part in corpus.parts(fate)):
        index, labels = corpus.words(part), read_table(part, ["variety", "source", "corrected"])
        hits = _matches(index, patterns)
        if labels["corrected"].null_count < len(labels):
            texts = read_table(part, ["text"])["text"]
            hits = hits[pc.not_equal(labels["corrected"], texts).fill_null(False).to_numpy()[hits[:, 0]]]
            corrected, index = index, Index.of(Column(texts, folder.tokenizer).words, folder)
            hits = np.unique(
                np.concatenate([_matches(index, patterns), _traced(hits, corrected, index)]), axis=0
            )
        labels = labels.drop_columns("corrected")
        for column, names in filters.items():
            present = labels[column].drop_null().unique().to_pylist()
            seen[column].update(map(column_name, present))
            wanted = pa.array(
                [name for name in present if column_name(name) in map(column_name, names)], pa.string()
            )
            chosen = pc.is_in(labels[column].take(hits[:, 0]), wanted).to_numpy()
            hits = hits[chosen]
        if len(hits):
            found = labels.take(hits[:, 0]).append_column("spelling", _spellings(index, hits))
            for column, counter in counts.items():
                counted = found[column].drop_null().value_counts()
                counter.update(dict(zip(*(side.to_pylist() for side in counted.flatten()), strict=True)))
            places.append(_Places(part, hits[:, 0], hits[:, 1:]))
    for column, names in filters.items():
        if absent := [name for name in names if column_name(name) not in seen[column]]:
            raise UserError(unknown(column, absent[0], sorted(seen[column])))
    spellings, varieties, sources = (Counter(dict(counter.most_common())) for counter in counts.values())
    return Found(spellings, varieties, sources, corpus, places)


def _matches(index: Index, patterns: Sequence[dict[str, str]]) -> np.ndarray:
    """For each hit, its row, and where among the row's words it begins and ends."""
    ids, starts = index.ids, np.zeros(0, np.int64)
    for at, by_column in enumerate(patterns):
        fits = np.zeros(len(index.types), bool)
        for column, pattern in by_column.items():
            fits |= pc.match_substring_regex(index.types[column], f"^{pattern}$").to_numpy()
        starts = starts[fits[ids.take(starts + at, mode="clip")]] if at else np.flatnonzero(fits[ids])
    rows = np.searchsorted(index.offsets, starts, "right") - 1
    inside = starts + len(patterns) <= index.offsets[rows + 1]
    starts = starts - index.offsets[rows]
    return np.column_stack([rows, starts, starts + len(patterns)])[inside]


def _traced(hits: np.ndarray, corrected: Index, written: Index) -> np.ndarray:
    """From hits among the words that a learned normalizer made, to the words that it made them from."""
    traced = []
    for row, same in groupby(hits.tolist(), lambda hit: hit[0]):
        old, new = (
            side.types["written"].take(side.rows[row].values).to_pylist() for side in (written, corrected)
        )
        before, after = zip(*shared_cuts(old, new), strict=True)
        for _, start, end in same if old else ():
            traced.append((row, before[bisect_right(after, start) - 1], before[bisect_left(after, end)]))
    return np.array(traced, np.int64).reshape(-1, 3)


def _spellings(index: Index, hits: np.ndarray) -> pa.Array:
    rows, starts, ends = hits.T
    places, _ = spans(index.offsets[rows] + starts, ends - starts)
    words = index.types["written"].take(index.ids[places]).combine_chunks()
    return pc.binary_join(pa.LargeListArray.from_arrays(np.append(0, np.cumsum(ends - starts)), words), " ")

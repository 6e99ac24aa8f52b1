"""The texts to learn from, as counted words: one `Source` for each file or variety."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from scipy.sparse import csr_array

from unigraphy.arrays import numbered
from unigraphy.errors import UserError, unknown
from unigraphy.orthography.columns import Column, Words
from unigraphy.orthography.normalizer import FOLD, Normalizer
from unigraphy.orthography.tokenizer import numerals_and_addresses
from unigraphy.schemas.profile import Profile

MOST_SOURCES, MOST_ROWS = 24, 40_000  # the largest, and the first rows of each, are learned from
FEWEST_WORDS = 100  # of a source
COMMON = 3000
_SPELLABLE = regex.compile(r"[\p{L}\p{M}:']{1,40}")


@dataclass(frozen=True, eq=False)
class Source:
    """Rows that are taken to be in one spelling."""

    name: str
    rows: pa.Table
    """With the columns `text`, `key` and `translation`."""
    words: list[str]
    """The word types, the commonest first."""
    counts: np.ndarray
    tokens: np.ndarray
    """The running text, as places in `words`."""
    token_rows: np.ndarray

    @classmethod
    def of(cls, name: str, rows: pa.Table, profile: Profile) -> Source:
        found = words_of(rows["text"], profile)
        counts = np.bincount(found.ids, minlength=len(found.types))
        counts[[at for at, word in enumerate(found.types) if not _SPELLABLE.fullmatch(word)]] = 0
        counts[numerals_and_addresses(found.types)] = 0
        order = np.argsort(-counts, kind="stable")
        tokens, order = np.argsort(order)[found.ids], order[: np.count_nonzero(counts)]
        is_word = tokens < len(order)
        words = [found.types[at] for at in order]
        return cls(name, rows, words, counts[order], tokens[is_word], found.rows()[is_word])

    @cached_property
    def occurrences(self) -> csr_array:
        """Words by rows: 1 where the row has the word."""
        return incidence(self.tokens, self.token_rows, (len(self.words), len(self.rows)))


def gather(batches: Iterable[pa.Table]) -> dict[str, pa.Table]:
    """Rows by their variety, or else by their file."""
    parts: dict[str, list[pa.Table]] = defaultdict(list)
    for batch in batches:
        variety = pc.if_else(pc.equal(batch["variety"], ""), None, batch["variety"])
        names = pc.coalesce(variety, batch["file"])
        for name in pc.unique(names).to_pylist():
            if (room := MOST_ROWS - sum(map(len, parts[name]))) > 0:
                parts[name].append(batch.filter(pc.equal(names, name))[:room])
    tables = {name: pa.concat_tables(some, promote_options="permissive") for name, some in parts.items()}
    ends = Counter(rows["line"][-1].as_py() for rows in tables.values())
    return {
        name: _keyed_by_line(rows) if ends[rows["line"][-1].as_py()] > 1 else rows
        for name, rows in tables.items()
    }


def _keyed_by_line(rows: pa.Table) -> pa.Table:
    """Files of one length may be aligned line for line. Their keys are tested like any others."""
    keys = pc.coalesce(rows["key"], rows["line"].cast(pa.string()))
    return rows.drop_columns("key").append_column("key", keys)


def ranked_sources(tables: dict[str, pa.Table], profile: Profile, standard: str | None) -> list[Source]:
    """The standard first: the one that is named, or else the one whose words make up most of all the text."""
    if standard and standard not in tables:
        raise UserError(unknown("source", standard, tables))
    names = sorted(tables, key=lambda name: (name != standard, -tables[name]["text"].nbytes))[:MOST_SOURCES]
    sources = [Source.of(name, tables[name], profile) for name in names]
    sources = [source for source in sources if len(source.tokens) >= FEWEST_WORDS or source.name == standard]
    if len(sources) < 2:
        raise UserError(
            f"spellings are learned by comparing two sources or more, of {FEWEST_WORDS} words each. "
            "Put each spelling in a file of its own, or name it in a column `variety`."
        )
    everywhere: Counter[str] = Counter()
    for source in sources:
        everywhere.update(dict(zip(source.words[:COMMON], source.counts.tolist(), strict=False)))
    first = max(
        sources, key=lambda one: (one.name == standard, sum(map(everywhere.__getitem__, one.words[:COMMON])))
    )
    return [first, *(source for source in sources if source is not first)]


def words_of(texts: pa.ChunkedArray, profile: Profile) -> Words:
    """The words as a profile's first rule would see them."""
    normalizer = Normalizer(profile, FOLD)
    found = Column(texts, normalizer.tokenizer).words
    types, places = numbered(normalizer.forms(found.types))
    return Words(pa.array(types, pa.string()), places[found.ids], found.offsets)


def incidence(rows: np.ndarray, columns: np.ndarray, shape: Sequence[int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape).sign()

"""The rows of two texts that say the same, as a table that a corpus can read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from unigraphy.embeddings.model import Model
from unigraphy.retrieval.matching import match
from unigraphy.retrieval.sheets import Sheet
from unigraphy.storage import content_key

SHOWN = 10  # pairs, in print


class Row(NamedTuple):
    text: str
    file: str
    line: int


class Pair(NamedTuple):
    text: str
    translation: str
    """The row of the second text, whether that is in another language or in another variety."""
    score: float
    """An estimate of the chance that the pair is right."""
    text_file: str
    text_line: int
    other_file: str
    other_line: int


@dataclass(frozen=True, repr=False)
class Pairs(Sheet, Sequence[Pair]):
    """Pairs, in the first text's order. `unpaired` has the rows that each text has left."""

    title = "Rows that say the same"

    _pairs: list[Pair]
    unpaired: tuple[list[Row], list[Row]]
    is_ordered: bool
    """Whether the texts were found to run in the same order, which then helped to pair them."""
    _is_keyed: bool

    @property
    def columns(self) -> Sequence[str]:  # type: ignore[override]
        return ("key", "text", "score", "text_file", "text_line") if self._is_keyed else Pair._fields

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, place: Any) -> Any:
        return self._pairs[place]

    def records(self) -> Iterator[dict[str, Any]]:
        for pair in self:
            if not self._is_keyed:
                yield pair._asdict()
                continue
            for text, file, line in [(pair.text, *pair[3:5]), (pair.translation, *pair[5:])]:
                yield dict(
                    zip(self.columns, (content_key(pair.text), text, pair.score, file, line), strict=True)
                )

    def sections(self) -> Iterator[str]:
        for pair in self[:SHOWN]:
            yield from (f"{pair.score:.2f}  {pair.text}", f"      {pair.translation}")
        yield self.summary()

    def summary(self) -> str:
        first, second = map(len, self.unpaired)
        order = " The texts run in the same order." if self.is_ordered else ""
        return f"Pairs: {len(self):,}. Rows left unpaired: {first:,} of A and {second:,} of B.{order}"


def pair_rows(
    model: Model, first: list[Row], second: list[Row], translation: bool, threshold: float, keyed: bool
) -> Pairs:
    found = match(model, [row.text for row in first], [row.text for row in second], translation)
    is_taken = found.chances >= threshold
    ours, theirs, chances = (column[is_taken].tolist() for column in found[:3])
    pairs = [
        Pair(first[a].text, second[b].text, round(chance, 3), *first[a][1:], *second[b][1:])
        for a, b, chance in zip(ours, theirs, chances, strict=True)
    ]
    return Pairs(pairs, (_others(first, {*ours}), _others(second, {*theirs})), found.is_ordered, keyed)


def _others(rows: list[Row], taken: set[int]) -> list[Row]:
    return [row for at, row in enumerate(rows) if at not in taken]

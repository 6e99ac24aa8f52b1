"""Finding the rows of a corpus that say what a query says."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import load
from unigraphy.errors import UserError
from unigraphy.pipelines.corpus.index import INDEXED
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.progress import log
from unigraphy.results import Results, printable
from unigraphy.retrieval.filters import Filters, Where
from unigraphy.retrieval.row_vectors import cosines, searched_texts
from unigraphy.retrieval.sheets import Sheet
from unigraphy.storage import Location, PathLike

CANDIDATES = 100  # by cosine, beyond those asked for, that `Model.rank` puts in order
MOST_MATCHES = 10_000
SHOWN_LETTERS = 400


class Match(NamedTuple):
    score: float
    text: str
    translation: str | None
    variety: str | None
    source: str
    file: str
    line: int
    id: str
    kept: bool


class Matches(Sheet, Results[Match]):
    """Rows of a corpus, the nearest in meaning first."""

    title, columns = "Rows found by meaning", Match._fields

    def sections(self) -> Iterator[str]:
        for match in self:
            yield f"{match.score:5.2f}  {_shortened(match.text)}"
            if match.translation:
                yield f"       {_shortened(match.translation)}"
            yield f"       {match.file}:{match.line}" + (f", {match.variety}" if match.variety else "")
        if not self:
            yield "0 rows"


def search_by_meaning(
    corpus: PathLike,
    query: str,
    model: Model | PathLike,
    *,
    translation: bool = False,
    count: int = 10,
    source: Collection[str] = (),
    variety: Collection[str] = (),
    where: Where = (),
    tag: Collection[str] = (),
    kept_only: bool = False,
) -> Matches:
    """Find the rows that say most nearly what a query says. A model's first search indexes the corpus.

    Args:
        corpus: A corpus, or its folder.
        query: A word or a text, in any spelling.
        model: A model, or its folder. It need not have been trained on this corpus.
        translation: The query is in a language of the model's translations.
        count: How many rows to give.
        source: Look only in these sources.
        variety: Look only in these varieties.
        where: Look only in rows with these values, as in `search`.
        tag: Look only in rows that have a word with one of these tags.
        kept_only: Leave out the removed rows.
    """
    if not 0 < count <= MOST_MATCHES:
        raise UserError(f"ask for 1 to {MOST_MATCHES:,} rows, not {count:,}.")
    corpus = corpus if isinstance(corpus, Corpus) else Corpus.open(corpus)
    filters = Filters.of(corpus, where, source=source, variety=variety, word_tags=tag)
    model = opened(model)
    if not (vector := query_vector(model, query, translation)).any():
        return Matches()
    parts = [part for fate in INDEXED[: 1 if kept_only else None] for part in corpus.parts(fate)]
    by_part = cosines(corpus, parts, model, vector)
    for part, scores in zip(parts, by_part, strict=True):
        if filters.columns:
            scores[~filters.chosen(corpus.read(part, filters.columns))] = -np.inf
    rows = _without_copies(_best_rows(corpus, parts, by_part, count + CANDIDATES))
    (places,), (scores,) = model.rank([query], [row["searched"] for row in rows], count, translation)
    return Matches(
        Match(round(score, 4), *(rows[place][name] for name in Match._fields[1:]))
        for place, score in zip(places.tolist(), scores.tolist(), strict=True)
    )


def opened(model: Model | PathLike) -> Model:
    return model if isinstance(model, Model) else load(model)


def query_vector(model: Model, query: str, translation: bool) -> np.ndarray:
    """With a warning if it is all zeros, or if the query seems to be in the model's other language."""
    vector = model.encode(query, translation=translation)
    if not vector.any():
        log.warning("The model has no vector for '%s'.", printable(query))
    warn_of_other_language(model, query, translation, "The query")
    return vector


def warn_of_other_language(
    model: Model, text: str, translation: bool, name: str, advice: str | None = None
) -> None:
    if is_other_language(model, text, translation):
        advice = advice or f"{'Leave out' if translation else 'Add'} --translation."
        log.warning("%s seems to be in the model's other language. %s", name, advice)


def is_other_language(model: Model, text: str, translation: bool) -> bool:
    """Whether the model's other side has met the text's words far more often."""
    if model.translations is None:
        return False
    return _surprise(model.side(translation), text) > _surprise(model.side(not translation), text) + 2


def _surprise(side: Model, text: str) -> float:
    """The mean of the words' negative log probabilities, with one for any unseen word."""
    words, total = side.normalizer.tokenizer.words(text), side.counts.sum()
    shares = [side.counts[side.words.index(word)] / total if word in side.words else 0 for word in words]
    return float(np.mean(-np.log(np.add(shares or [0], 1e-7))))


def _best_rows(
    corpus: Corpus, parts: Sequence[Location], by_part: Sequence[np.ndarray], count: int
) -> list[dict[str, Any]]:
    """In the corpus's order, so kept rows come first."""
    scores, starts = np.concatenate(by_part), np.cumsum([0, *map(len, by_part)])
    best = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    best = np.sort(best[np.isfinite(scores[best])])
    rows = []
    for part, start, own in zip(
        parts, starts, np.split(best, np.searchsorted(best, starts[1:])), strict=False
    ):
        if len(own):
            is_kept = part.parent.name == "kept"
            columns = [*Match._fields[1:-1], "corrected", "fingerprint", *([] if is_kept else ["kept_id"])]
            table = corpus.read(part, columns).take(own - start)
            table = table.append_column("searched", searched_texts(table))
            rows += [row | {"kept": is_kept} for row in table.to_pylist()]
    return rows


def _without_copies(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A removed row stands only where its original does not, as when a filter leaves that out."""
    seen, distinct = set[Any](), []
    for row in rows:
        names = {row.get("kept_id") or row["id"], row["fingerprint"]}
        if row["kept"] or not names & seen:
            distinct.append(row)
        seen |= names
    return distinct


def _shortened(text: str) -> str:
    return text if len(text) <= SHOWN_LETTERS else f"{text[:SHOWN_LETTERS]}…"

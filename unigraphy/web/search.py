"""Searching, a row among its neighbours, and its recording."""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for

import unigraphy
from unigraphy.api.collection import Contents
from unigraphy.pipelines.corpus.sharing import source_columns
from unigraphy.retrieval.meaning import is_other_language
from unigraphy.web.paging import Page
from unigraphy.web.site import contents, site

pages = Blueprint("search", __name__)

BY_MEANING, MAX_QUERY, AROUND = 50, 2000, 6  # rows, letters, and rows on each side
MOST_SAVED = 100_000  # hits
SHOWN_LETTERS = 400  # on each side of a hit
WAYS = {
    "word": (False, False),
    "meaning": (True, False),
    "translation": (False, True),
    "translation-meaning": (True, True),
}
"""Whether each goes by meaning, and whether its query is in the translations' language."""


class Shown(NamedTuple):
    """A row as the page shows it. A text is three pieces, of which the middle one is marked."""

    row: dict[str, Any]
    text: tuple[str, str, str]
    translation: tuple[str, str, str] | None
    is_heard: bool


@pages.get("/search")
def page() -> Any:
    found_in, arguments = contents(), request.args
    if "column" in arguments:  # the form's new filter joins the others, so that the address is plain
        plain = {name: arguments.getlist(name) for name in ("q", "by", "to") if arguments.get(name)}
        new = [f"{arguments['column']}={arguments['value']}"] if arguments.get("value") else []
        return redirect(url_for(".page", **plain, where=[*arguments.getlist("where"), *new]))  # type: ignore[arg-type]
    corpus = found_in.corpus
    columns = [name for name in ("variety", "source", "language", "key") if name in corpus.columns]
    values: dict[str, Any] = {"ways": _ways(found_in), "columns": columns + source_columns(corpus)}
    values["columns"] += ["translation", "spelling", "file", "word_tags"]
    if not arguments.get("q", "").strip():
        return render_template("search.html", rows=corpus.manifest.total("kept"), **values)
    try:
        found = _found(found_in)
        shown = Page.of(len(found))
        is_by_word = isinstance(found, unigraphy.Found)
        hits = found.hits(shown.start, shown.stop) if is_by_word else found[shown.start : shown.stop]
        values |= {"hits": _shown_hits(found_in, [*hits]), "shown": shown, "counts": is_by_word and found}
        values["can_save"] = len(found) <= MOST_SAVED
        values["other_way"] = None if is_by_word else _other_way(found_in)
    except unigraphy.UserError as error:
        return render_template("search.html", fault=str(error), **values), 400
    return render_template("search.html", **values)


@pages.get("/search.xlsx", endpoint="xlsx", defaults={"ending": "xlsx"})
@pages.get("/search.csv", endpoint="csv", defaults={"ending": "csv"})
def sheet(ending: str) -> Any:
    if len(found := _found(contents())) > MOST_SAVED:
        raise unigraphy.UserError(f"there are more hits than the limit of {MOST_SAVED:,}. Add a filter.")
    with tempfile.TemporaryDirectory(dir=site().scratch) as folder:
        saved = found.save(Path(folder, f"search.{ending}"))
        return send_file(io.BytesIO(saved.read_bytes()), as_attachment=True, download_name=saved.name)


@pages.get("/row")
def row() -> str:
    found_in, wanted = contents(), request.args["id"]
    rows = found_in.corpus.around(wanted, AROUND) or abort(404)
    shown = [_shown(found_in, one) for one in rows]
    own = next(one for one in shown if one.row["id"] == wanted)
    return render_template("row.html", rows=shown, own=own, columns=source_columns(found_in.corpus))


@pages.get("/recording")
def recording() -> Any:
    found_in, wanted = contents(), request.args["id"]
    file = found_in.recording(found_in.corpus.rows([wanted]).get(wanted) or abort(404))
    return send_file(file.path) if file and file.is_local else abort(404)


def _ways(found_in: Contents) -> list[str]:
    corpus, model = found_in.corpus, found_in.model
    is_translated = any(rows[0].null_count < len(rows) for rows in corpus.tables(columns=["translation"]))
    possible = [True, model, is_translated, model and model.translations]
    return [way for way, is_possible in zip(WAYS, possible, strict=True) if is_possible]


def _other_way(found_in: Contents) -> str | None:
    """The search by meaning that suits the query's language better, if one does."""
    translation, model = WAYS[request.args["by"]][1], found_in.model
    if model and is_other_language(model, request.args["q"], translation):
        return "meaning" if translation else "translation-meaning"
    return None


def _found(found_in: Contents) -> Any:
    query, way = request.args.get("q", ""), request.args.get("by", "word")
    if len(query) > MAX_QUERY:
        raise unigraphy.UserError(f"the query is longer than the limit of {MAX_QUERY:,} letters.")
    by_meaning, translation = WAYS.get(way) or abort(404)
    options: dict[str, Any] = {"translation": translation, "where": request.args.getlist("where")}
    if not by_meaning:
        return unigraphy.search(found_in.corpus, query, **options)
    if not found_in.model:
        raise unigraphy.UserError("a search by meaning needs a model.")
    return unigraphy.search_by_meaning(found_in.corpus, query, found_in.model, count=BY_MEANING, **options)


def _shown_hits(found_in: Contents, hits: Sequence[Any]) -> list[Shown]:
    rows = found_in.corpus.rows({hit.id for hit in hits})
    column = "translation" if request.args.get("by") == "translation" else "text"
    marked = (
        {column: _near(hit.left, hit.match, hit.right)} if hasattr(hit, "match") else {} for hit in hits
    )
    return [_shown(found_in, rows[hit.id], **own) for hit, own in zip(hits, marked, strict=True)]


def _shown(found_in: Contents, row: dict[str, Any], **marked: tuple[str, str, str]) -> Shown:
    text, translation = (
        marked.get(name) or (row[name] and _near("", "", row[name], 5 * SHOWN_LETTERS))
        for name in ("text", "translation")
    )
    if to := request.args.get("to"):
        text = tuple(found_in.respelt(row, piece, to) for piece in text)
    return Shown(row, text, translation, found_in.recording(row) is not None)


def _near(left: str, match: str, right: str, letters: int = SHOWN_LETTERS) -> tuple[str, str, str]:
    if len(left) > letters:
        left = "…" + left[-letters:].split(" ", 1)[-1]
    if len(right) > letters:
        right = right[:letters].rsplit(" ", 1)[0] + "…"
    return left, match, right

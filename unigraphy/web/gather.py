"""Gathering: the files, what became of their rows, and the buttons that build and train."""

from typing import Any, BinaryIO, cast

from flask import Blueprint, abort, jsonify, redirect, render_template, request, url_for

from unigraphy.api.gathering import Gathering
from unigraphy.formats.registry import RECORDINGS
from unigraphy.web.language import say
from unigraphy.web.paging import Page
from unigraphy.web.site import contents, require_owner, site

pages = Blueprint("gather", __name__)


@pages.get("/gather")
def page() -> str:
    collection, is_owner = site().collection, not site().access.is_read_only
    gathering, found = collection.gathering if is_owner else None, collection.contents
    sources = found.corpus.manifest.sources if found else []
    files, shown = gathering.files() if gathering else [], Page.of(len(sources), size=100)
    read = {source.name for source in sources}
    return render_template(
        "gather.html",
        contents=found,
        gathering=gathering,
        sources=sources[shown.start : shown.stop],
        shown=shown,
        files=set(files),
        recordings=[name for name in files if name.lower().endswith(RECORDINGS)],
        unread=[name for name in files if name not in read and not name.lower().endswith(RECORDINGS)],
        progress=_progress() if is_owner else None,
        failure=site().worker.failure if is_owner else None,
    )


@pages.get("/gather/<any(removed, rejected):fate>")
def set_aside(fate: str) -> str:
    """Duplicates beside the rows that they repeat; or the rows that could not be read."""
    corpus = contents().corpus
    table = corpus.table(cast(Any, fate))
    if source := request.args.get("source"):
        table = (
            table.filter([name == source for name in table["source"].to_pylist()]) if len(table) else table
        )
    shown = Page.of(len(table))
    rows = table[shown.start : shown.stop].to_pylist()
    originals = corpus.rows([row["kept_id"] for row in rows if row.get("kept_id")])
    return render_template("set_aside.html", fate=fate, rows=rows, originals=originals, shown=shown)


@pages.get("/progress")
def progress() -> Any:
    require_owner()
    return jsonify(_progress())


@pages.post("/gather/files")
def add() -> Any:
    gathering = _gathering()
    for file in request.files.getlist("files"):
        if file.filename:
            gathering.receive(file.filename, cast(BinaryIO, file.stream))
    return _ask("build")


@pages.post("/gather/demo")
def add_demo() -> Any:
    _gathering().receive_demo()
    return _ask("build")


@pages.post("/gather/remove")
def remove() -> Any:
    gathering, name = _gathering(), request.form["name"]
    if name not in gathering.refused():
        site().worker.stop()  # it may be reading the file, or training on it
    gathering.remove(name)
    return _ask("build") if not gathering.is_built() else redirect(url_for(".page"), 303)


@pages.post("/gather/<any(build, train, stop):task>")
def work(task: str) -> Any:
    require_owner()
    if task != "stop":
        return _ask(task)
    site().worker.stop()
    return redirect(url_for(".page"), 303)


def _gathering() -> Gathering:
    require_owner()
    return site().collection.gathering or abort(403)


def _ask(task: str) -> Any:
    site().worker.ask(task)
    return redirect(url_for(".page"), 303)


def _progress() -> dict[str, Any] | None:
    if not (now := site().worker.progress):
        return None
    step = say(f"step {now.step}", fallback=say("step learn") if now.task == "train" and now.step else "")
    return {"text": f"{say(f'doing {now.task}')} {step}".strip(), "percent": now.percent}

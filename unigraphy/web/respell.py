"""Respelling pasted text and documents, and the user's own words."""

import io
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, render_template, request, send_file

import unigraphy
from unigraphy.api.gathering import safe_name
from unigraphy.formats.readers import read_texts
from unigraphy.orthography.alignment import Alignment, Change
from unigraphy.storage import Location
from unigraphy.web.site import require_owner, site

pages = Blueprint("respell", __name__)

MAX_LETTERS = 50_000  # that are shown with their changes
KEPT_DOCUMENTS = 10


@pages.route("/respell", methods=["GET", "POST"])
def page() -> Any:
    """One form holds it all, so that a change to the user's words shows at once."""
    text, document, values = request.form.get("text", "").replace("\r\n", "\n"), None, dict[str, Any]()
    try:
        document = _document()
        _change_words()
        if document and "download" in request.form:
            return _respelt_document(document)
        shown = "\n".join(read_texts(Location.parse(document))) if document else text
        if len(text) > MAX_LETTERS:
            raise unigraphy.UserError(f"the text is longer than the limit of {MAX_LETTERS:,} letters.")
        if document and not shown:
            raise unigraphy.UserError(f"{document.name} holds no text.")
        values["is_cut"] = len(shown) > MAX_LETTERS
        aligned = unigraphy.align(shown[:MAX_LETTERS], **_options()) if shown.strip() else None
    except unigraphy.UserError as error:
        aligned, values["fault"] = None, str(error)
    if aligned:
        changes = {change.word: change for change in aligned.changes}
        values |= {"pieces": [*_pieces(aligned)], "changes": changes, "count": len(aligned.changes)}
        values["numbers"] = {word: number for number, word in enumerate(changes)}
    words = {} if site().access.is_read_only else site().collection.words.entries()
    shown_page = render_template("respell.html", text=text, document=document, words=words, **values)
    return shown_page, 400 if "fault" in values else 200


def _options() -> dict[str, Any]:
    collection = site().collection
    has_words = collection.words.file.is_file() and not collection.is_public
    to = request.form.get("to") or next(iter(collection.targets), "unigraphy")
    return {"to": to, "profile": collection.profile, "words": collection.words.file if has_words else None}


def _pieces(aligned: Alignment) -> Iterator[str | Change]:
    done = 0
    for change in aligned.changes:
        yield from (aligned.original[done : change.span[0]], change)
        done = change.span[1]
    yield aligned.original[done:]


def _change_words() -> None:
    form, words = request.form, site().collection.words
    if form.keys() & {"protect", "correct", "forget"}:
        require_owner()
    if word := form.get("protect"):
        words.protect(word)
    if word := form.get("correct"):
        words.correct(word, form.get(f"as {word}", ""))
    if word := form.get("forget"):
        words.forget(word)


def _document() -> Path | None:
    """The one that was just sent, or the one that the form names. The last few are kept."""
    upload, name, scratch = request.files.get("document"), request.form.get("held", ""), site().scratch
    if upload and upload.filename:
        require_owner()
        held = [folder for folder in scratch.iterdir() if _is_held(folder.name)]
        for old in sorted(held, key=lambda folder: -folder.stat().st_mtime)[KEPT_DOCUMENTS:]:
            shutil.rmtree(old, ignore_errors=True)
        file = scratch / uuid.uuid4().hex / safe_name(upload.filename)
        file.parent.mkdir()
        upload.save(file)
        return file
    if not _is_held(name):
        return None
    return next((scratch / name).glob("*"), None) or abort(410)


def _is_held(name: str) -> bool:
    return re.fullmatch("[0-9a-f]{32}", name) is not None


def _respelt_document(document: Path) -> Any:
    options = _options()
    with tempfile.TemporaryDirectory(dir=site().scratch) as folder:
        (saved,) = unigraphy.save_normalized(document, folder, **options)
        name = Path(saved.name).with_stem(f"{document.stem}-{options['to']}").name
        return send_file(io.BytesIO(saved.read_bytes()), as_attachment=True, download_name=name)

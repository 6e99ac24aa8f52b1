"""The Flask application: its checks, its error pages and what its templates can use."""

import logging
import re
import tempfile
from typing import Any
from urllib.parse import urlencode

from flask import Flask, Response, redirect, render_template, request, url_for
from werkzeug.exceptions import HTTPException

from unigraphy.api.collection import Collection
from unigraphy.errors import UserError
from unigraphy.formats.limits import MAX_DOCUMENT
from unigraphy.storage import Location
from unigraphy.web import gather, language, respell, search, word
from unigraphy.web.access import HEADERS, Access
from unigraphy.web.site import Site

MAX_UPLOAD = 4 * MAX_DOCUMENT  # a recording may be larger than a text
MAX_FORM, MAX_FILES = 4 << 20, 5000


def create_app(collection: Collection, access: Access) -> tuple[Flask, Site]:
    app, site = Flask(__name__), Site(collection, access)
    app.extensions["unigraphy"] = site
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_FORM if access.is_read_only else MAX_UPLOAD,
        MAX_FORM_MEMORY_SIZE=MAX_FORM,
        MAX_FORM_PARTS=MAX_FILES + respell.MAX_LETTERS // 2,
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    for views in (gather, search, word, respell):
        app.register_blueprint(views.pages)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters["n"] = "{:,}".format
    app.jinja_env.globals |= {"site": site, "say": language.say, "in_brief": language.in_brief}
    app.jinja_env.globals |= {"language": language.language, "languages": language.LANGUAGES}
    app.jinja_env.globals |= {
        "address": _address,
        "without_folders": lambda text: _without_folders(text, site),
    }
    app.before_request(lambda: access.refusal(request))
    app.after_request(_with_headers)

    @app.get("/")
    def home() -> Any:
        return redirect(url_for("search.page" if collection.contents else "gather.page"))

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[str, int]:
        heading = language.say(f"status {error.code}", fallback=language.say("status 500"))
        return render_template("error.html", heading=heading), error.code or 500

    @app.errorhandler(UserError)
    @app.errorhandler(OSError)
    def failed(error: Exception) -> tuple[str, int]:
        page = render_template("error.html", heading=language.say("status 400"), fault=str(error))
        return page, 400 if isinstance(error, UserError) else 500

    return app, site


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.vary.update(["Accept-Language", "Cookie"])
    if request.endpoint != "static":
        response.cache_control.private = response.cache_control.no_cache = True
    if request.args.get("lang") in language.LANGUAGES:
        response.set_cookie(language.COOKIE, request.args["lang"], 400 * 86400, httponly=True, samesite="Lax")
    return response


def _address(endpoint: str | None = None, **changes: object) -> str:
    """This page's address with some of its arguments changed. None leaves one out."""
    arguments = {**request.args.to_dict(flat=False), "lang": None, "page": None, **changes}
    query = urlencode({name: value for name, value in arguments.items() if value is not None}, doseq=True)
    return f"{url_for(endpoint) if endpoint else ''}?{query}"


def _without_folders(message: str, site: Site) -> str:
    """Where files are on this computer is nothing to a reader."""
    temporary = re.escape(Location.parse(tempfile.gettempdir()).path)
    message = message.replace(f"{site.collection.folder}/", "").replace(str(site.collection.folder), "corpus")
    return re.sub(rf"{temporary}/unigraphy\w+(/[0-9a-f]{{32}})?/?", "", message)

"""What every view shares."""

import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from flask import abort, current_app, redirect, url_for

import unigraphy
from unigraphy.api.collection import Collection, Contents
from unigraphy.web.access import Access
from unigraphy.web.worker import Worker


class Site:
    def __init__(self, collection: Collection, access: Access) -> None:
        self.collection, self.access = collection, access
        self.worker = Worker(collection.place, self._warm_up)
        self._scratch = tempfile.TemporaryDirectory(prefix="unigraphy", ignore_cleanup_errors=True)
        self.scratch = Path(self._scratch.name)
        """For documents that are being respelt."""

    def start(self) -> None:
        """Finish what an earlier run left, and read the corpus before the first search does."""
        gathering = self.collection.gathering
        if gathering and not self.access.is_read_only:
            gathering.tidy()
            if not gathering.is_built():
                self.worker.ask("build")
        threading.Thread(target=self._warm_up, daemon=True).start()

    def _warm_up(self) -> None:
        with suppress(unigraphy.UserError, OSError):  # the request that meets it tells the user
            if contents := self.collection.contents:
                unigraphy.search(contents.corpus, "a")
                if model := contents.model:
                    unigraphy.search_by_meaning(contents.corpus, model.words[0], model)
                for entry in contents.dictionary.look_up(model.words[0] if model else "a"):
                    contents.dictionary.writers(entry.word)


def site() -> Site:
    return current_app.extensions["unigraphy"]


def contents() -> Contents:
    """Without a corpus, the reader is sent to where one is gathered."""
    return site().collection.contents or abort(redirect(url_for("gather.page")))


def require_owner() -> None:
    if site().access.is_read_only:
        abort(403)

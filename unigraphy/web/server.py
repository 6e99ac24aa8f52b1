"""Starting the server, and the browser."""

import os
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress

from waitress import create_server

from unigraphy.api.collection import Collection
from unigraphy.errors import UserError
from unigraphy.progress import log, use_lines
from unigraphy.storage import PathLike
from unigraphy.web.access import PASSWORD, Access
from unigraphy.web.app import create_app

PORT, THREADS = 8642, 32


def serve(
    where: PathLike = "unigraphy-collection",
    model: PathLike | None = None,
    *,
    port: int = PORT,
    host: str = "127.0.0.1",
    names: Sequence[str] = (),
    public: bool = False,
    profile: PathLike | None = None,
    media: Sequence[PathLike] = (),
    browser: bool = True,
) -> None:
    """Serve the page until Python is interrupted.

    Args:
        where: A corpus, a job's file or output, or a folder in which to gather files.
        model: The model for searches by meaning.
        port: The port. With 0, any free one.
        host: The address to listen on. On any but loopback the page is read-only, and needs the password
            in `UNIGRAPHY_PASSWORD`.
        names: Other host names by which readers reach it, as through a proxy. They make it read-only too.
        public: Ask for no password, and show only what `publish` would send.
        profile: The language's rules, for a new folder.
        media: Folders of recordings.
        browser: Open the page in this computer's browser, if it is on loopback.
    """
    if not 0 <= port < 1 << 16:
        raise UserError(f"a port is from 0 to 65535, not {port}.")
    access = Access.of(host, names, public, os.environ.get(PASSWORD))
    collection = Collection(where, model, profile=profile, media=media, public=public)
    if not collection.contents and access.is_read_only:
        raise UserError(f"{collection.folder} has no corpus to show yet.")
    app, site = create_app(collection, access)
    try:
        server = create_server(
            app,
            host=host,
            port=port,
            threads=THREADS,
            max_request_body_size=app.config["MAX_CONTENT_LENGTH"],
            asyncore_use_poll=True,
        )
    except (OSError, ValueError) as error:
        raise UserError(f"cannot listen on {host}, port {port}: {error}. Try another --port.") from None
    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    use_lines(15)  # searches in several threads would each draw a bar
    site.start()
    log.info("%s is at %s (Ctrl-C ends it)", collection.place, address)
    if browser and not access.is_read_only and _has_screen():
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    try:
        with suppress(KeyboardInterrupt):
            server.run()
    finally:
        site.worker.stop()
        threading.Thread(target=server.close, daemon=True).start()  # a signal may have left its lock held


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in the terminal."""
    return (
        os.name == "nt"
        or os.uname().sysname == "Darwin"
        or bool({"DISPLAY", "WAYLAND_DISPLAY"} & {*os.environ})
    )

"""The command that opens the page in the browser."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.options import Profile, flag, given, option

app = typer.Typer()


@app.command()
def serve(
    where: Annotated[
        str | None, typer.Argument(metavar="[CORPUS|JOB.yaml|DIR]", help="A new folder gathers files.")
    ] = None,
    model: Annotated[str | None, option("DIR", "The model for searches by meaning.")] = None,
    port: Annotated[int | None, option("N", "The port: 8642, or 0 for any free one.")] = None,
    host: Annotated[
        str | None,
        option("ADDRESS", "Let others read the page. They need the password in UNIGRAPHY_PASSWORD."),
    ] = None,
    name: Annotated[list[str] | None, option("HOST", "A host name by which others reach it.")] = None,
    public: Annotated[bool, flag("--public", "No password, and only what `publish` would send.")] = False,
    media: Annotated[list[str] | None, option("DIR", "A folder of the corpus's recordings.")] = None,
    profile: Profile = None,
    no_browser: Annotated[bool, flag("--no-browser", "Only print the page's address.")] = False,
) -> None:
    """Open a page in the browser: gather files, search them, look at words, and respell."""
    options = given(where=where, model=model, port=port, host=host, names=name, media=media, profile=profile)
    unigraphy.serve(public=public, browser=not no_browser, **options)

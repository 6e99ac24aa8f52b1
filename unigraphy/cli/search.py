"""The command that searches a corpus."""

import sys
from itertools import chain
from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.options import flag, given, option
from unigraphy.cli.printing import show

app = typer.Typer()


@app.command()
def search(
    corpus: Annotated[str, typer.Argument(metavar="CORPUS")],
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="* is any letters, and ? is one.")],
    exact: Annotated[bool, flag("--exact", "Find only this spelling.")] = False,
    source: Annotated[list[str] | None, option("NAME", "Only in this source. Repeat it for several.")] = None,
    variety: Annotated[
        list[str] | None, option("NAME", "Only in this variety. Repeat it for several.")
    ] = None,
    kept_only: Annotated[bool, flag("--kept-only", "Leave out the removed rows.")] = False,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="How many hits to show; 0 shows all.")
    ] = None,
    width: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Letters of context on each side.")
    ] = None,
    csv: Annotated[
        str | None, option("FILE", "Write every hit to this file, or to - for standard output.")
    ] = None,
) -> None:
    """Find a word or phrase in any spelling. Each hit is shown as it was written."""
    from unigraphy.retrieval.concordance import Hit
    from unigraphy.storage.sheets import write_csv

    found = unigraphy.search(
        corpus, " ".join(words), exact=exact, kept_only=kept_only, **given(source=source, variety=variety)
    )
    if csv == "-":
        write_csv(chain([Hit._fields], found), sys.stdout)
        return
    if csv:
        found.save(csv)
    show(found.sections(**given(limit=limit, width=width)))

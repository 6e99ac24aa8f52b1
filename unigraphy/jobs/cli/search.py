"""The command that searches a corpus."""

import sys
from collections import Counter
from itertools import chain, islice
from typing import Annotated

import typer

from unigraphy.jobs.cli.options import flag, option
from unigraphy.jobs.cli.printing import printable

app = typer.Typer()

MOST_COUNTS = 15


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
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many hits to show; 0 shows all.")] = 25,
    width: Annotated[int, typer.Option(metavar="N", min=1, help="Letters of context on each side.")] = 35,
    csv: Annotated[
        str | None, option("FILE", "Write every hit to this file, or to - for standard output.")
    ] = None,
) -> None:
    """Find a word or phrase in any spelling. Each hit is shown as it was written."""
    from unigraphy.pipelines.search import Hit, search
    from unigraphy.storage import Location
    from unigraphy.storage.ownership import user_named
    from unigraphy.storage.sheets import save_csv, write_csv

    filters = {"source": source or (), "variety": variety or ()}
    found = search(corpus, " ".join(words), exact=exact, kept_only=kept_only, **filters)
    if csv == "-":
        write_csv(chain([Hit._fields], found), sys.stdout)
        return
    if csv:
        with user_named(file := Location.parse(csv), may_replace=True):
            save_csv(chain([Hit._fields], found), file)
    for hit in islice(found, limit or None):
        context = f"{hit.left[-width:]:>{width}}[{hit.match}]{hit.right[:width]:{width}}"
        print(printable(f"{context}  {hit.file}:{hit.line}"))
    shown = f", of which {limit} are shown" if 0 < limit < len(found) else ""
    print(f"\n{len(found):,} {'hit' if len(found) == 1 else 'hits'}{shown}".lstrip("" if found else "\n"))
    for name, counts in {
        "spelling": found.spellings,
        "variety": found.varieties,
        "source": found.sources,
    }.items():
        if counts:
            print(printable(f"By {name}: {_listed(counts)}"))


def _listed(counts: Counter[str]) -> str:
    more = [f"and {len(counts) - MOST_COUNTS:,} more"] * (len(counts) > MOST_COUNTS)
    return ", ".join([f"{name} {count:,}" for name, count in counts.most_common(MOST_COUNTS)] + more)

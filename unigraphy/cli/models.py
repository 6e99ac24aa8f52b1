"""Commands for models."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.declared import SETTINGS, with_flags
from unigraphy.cli.options import Out, Profile, names_job, option, required
from unigraphy.cli.printing import print_outcome
from unigraphy.progress import log
from unigraphy.storage import Location

app = typer.Typer()


@app.command(cls=with_flags(SETTINGS))
def train(
    context: typer.Context,
    corpus: Annotated[str, typer.Argument(metavar="CORPUS|FILE|JOB.yaml")],
    out: Out = None,
    profile: Profile = None,
) -> None:
    """Train a model on a corpus."""
    settings = SETTINGS.given(context)
    if names_job([corpus], profile=profile, **settings):
        print_outcome(unigraphy.run(corpus, out=out, until="train"))
    else:
        unigraphy.train(corpus, folder := Location.parse(required(out)), profile=profile, **settings)
        print(folder)


@app.command()
def similar(
    model: Annotated[str, typer.Argument(metavar="MODEL")],
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    count: Annotated[int, option("N", "How many words to list.")] = 10,
) -> None:
    """List the words nearest to a word or text, in any spelling."""
    nearest = unigraphy.load(model).most_similar(text, count)
    for word, cosine in nearest:
        print(f"{word}\t{cosine:.3f}")
    if not nearest:
        log.warning("The model has no vector for '%s'.", text)

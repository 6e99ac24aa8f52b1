"""Commands for models."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.declared import SETTINGS, with_flags
from unigraphy.cli.options import Out, Profile, flag, names_job, option, required
from unigraphy.cli.printing import print_outcome
from unigraphy.errors import UserError
from unigraphy.progress import log
from unigraphy.storage import Location

app = typer.Typer()

SHOWN_FORMS = 5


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
    translation: Annotated[bool, flag("--translation", "The text is in the translations' language.")] = False,
    forms: Annotated[
        bool, flag("--forms", "List the nearest words as they are, the text's own forms too.")
    ] = False,
) -> None:
    """List other words of like meaning. A line has the word, its cosine, count, translations and forms."""
    if forms and translation:
        raise UserError("--forms cannot go with --translation.")
    if not forms:
        for word, cosine, uses, glosses, others in unigraphy.similar(
            model, text, count, translation=translation
        ):
            print(word, f"{cosine:.3f}", uses, ", ".join(glosses), ", ".join(others[:SHOWN_FORMS]), sep="\t")
        return
    nearest = unigraphy.load(model).most_similar(text, count)
    for word, cosine in nearest:
        print(f"{word}\t{cosine:.3f}")
    if not nearest:
        log.warning("The model has no vector for '%s'.", text)

"""Commands for a language's profile."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.options import given, option, paths
from unigraphy.errors import UserError

app = typer.Typer(name="profile", help="Make and test a language's folder of rules.", no_args_is_help=True)


@app.command()
def new(
    folder: Annotated[str, typer.Argument(metavar="DIR")],
    like: Annotated[str | None, option("NAME|DIR", "A profile to copy.")] = None,
) -> None:
    """Start a profile in a folder of your own."""
    written = unigraphy.new_profile(folder, like=like)
    print(f"Wrote {written}. Edit it, then check it with `unigraphy profile test`.")


@app.command()
def learn(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="A file or a variety for each spelling.")
    ],
    out: Annotated[str, option("DIR", "A new folder for the profile.")],
    language: Annotated[str | None, option("CODE", "The language's ISO 639 code.")] = None,
    standard: Annotated[
        str | None,
        option("NAME", "The variety or file whose spelling to write. The default is the commonest."),
    ] = None,
    variants: Annotated[str | None, option("FILE", "A corrected copy of a profile's variants.csv.")] = None,
    model: Annotated[str | None, option("DIR", "A model of these texts, as more evidence.")] = None,
    column: Annotated[str | None, option("NAME", "The header or number of a table's text column.")] = None,
    encoding: Annotated[str | None, option("NAME", "The files' encoding, if it is not detected.")] = None,
) -> None:
    """Learn a profile from texts in several spellings."""
    options = given(language=language, standard=standard, variants=variants, model=model)
    written = unigraphy.learn_profile(paths(files), out, **options, **given(column=column, encoding=encoding))
    print(f"Wrote {written}. Read its rules and variants.csv, and use it with --profile {out}.")


@app.command()
def test(profile: Annotated[str, typer.Argument(metavar="NAME|DIR")]) -> None:
    """Run the profile's table of examples."""
    examples = unigraphy.check_profile(profile)
    failed = [example for example in examples if not example.passes]
    for one in failed:
        print(f"line {one.line}, {one.to}: {one.text} gives {one.found}, not {one.expected}")
    if failed:
        raise UserError(f"{len(failed)} of {len(examples)} examples fail. `normalize --explain` shows why.")
    print(f"All {len(examples)} examples pass.")

"""Commands for a language's profile."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.options import option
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
def test(profile: Annotated[str, typer.Argument(metavar="NAME|DIR")]) -> None:
    """Run the profile's table of examples."""
    examples = unigraphy.check_profile(profile)
    failed = [example for example in examples if not example.passes]
    for one in failed:
        print(f"line {one.line}, {one.to}: {one.text} gives {one.found}, not {one.expected}")
    if failed:
        raise UserError(f"{len(failed)} of {len(examples)} examples fail. `normalize --explain` shows why.")
    print(f"All {len(examples)} examples pass.")

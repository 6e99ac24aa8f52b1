"""Options that several commands share."""

from typing import Annotated, Any, NamedTuple

from typer import Argument, Context, Option

from unigraphy.cli.declared import LLM
from unigraphy.errors import UserError

WITH_BEAM_OPTIONS = {"allow_extra_args": True, "ignore_unknown_options": True}

JobFile = Annotated[str, Argument(metavar="JOB.yaml")]
Out = Annotated[str | None, Option(metavar="DIR", help="The output folder: a path or a URI.")]
Profile = Annotated[
    str | None,
    Option(
        metavar="NAME|DIR",
        help="The language's rules: nahuatl (the default), nasa-yuwe, none, or a profile's folder.",
    ),
]
To = Annotated[
    str | None,
    Option(
        metavar="TARGET",
        help="The spelling to write: unigraphy (the default), inali, sep, ack, ilv, paper or fold.",
    ),
]
Words = Annotated[
    str | None, Option(metavar="FILE", help="A file of words to leave alone, and of exceptions.")
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The files' encoding, if it is not detected.")]
Engine = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="What runs the tasks: local (the default), ray or beam. Beam takes its own options too.",
    ),
]
Workers = Annotated[int | None, Option(metavar="N", help="How many cores to use. The default is all.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Files = Annotated[list[str] | None, Argument(metavar="[FILE]...")]
OneLlm = Annotated[str | None, Option(metavar="PROVIDER/MODEL", help="The LLM, for the method llm.")]
Replies = Annotated[
    str | None, Option(metavar="DIR", help="The folder where an LLM's replies are stored. Default: replies.")
]


def option(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


def flag(name: str, help: str) -> Any:
    return Option(name, help=help)


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The library has the defaults."""
    return {name: value for name, value in options.items() if value is not None}


def llm_of(model: str | None, context: Context) -> dict[str, Any] | None:
    """An LLM as a job file would name it."""
    return {"model": model, **LLM.given(context)} if model else None


def names_job(paths: list[str], **job_has: Any) -> bool:
    """Whether a stage's command was given a job file, which leaves no room for the options in `job_has`."""
    if len(paths) != 1 or not paths[0].lower().endswith((".yaml", ".yml")):
        return False
    if clashing := given(**job_has):
        raise UserError(
            f"--{next(iter(clashing)).replace('_', '-')} cannot go with a job file. Set it there."
        )
    return True


def required(out: str | None) -> str:
    if not out:
        raise UserError("name the output folder with --out.")
    return out


def paths(arguments: list[str] | None) -> list[Any]:
    """In Python a list of strings may be texts. On the command line each is a path."""
    return [*map(_Path, arguments or [])]


class _Path(NamedTuple):
    as_typed: str

    def __fspath__(self) -> str:
        return self.as_typed

"""Options that several commands share."""

from typing import Annotated, Any

from typer import Argument, Option

from unigraphy.errors import UserError

WITH_BEAM_OPTIONS = {"allow_extra_args": True, "ignore_unknown_options": True}

JobFile = Annotated[str, Argument(metavar="JOB.yaml")]
Out = Annotated[str | None, Option(metavar="DIR", help="The output folder: a path or a URI.")]
Profile = Annotated[
    str | None,
    Option(metavar="NAME|DIR", help="nahuatl (the default), nasa-yuwe, none, or a profile's folder."),
]
To = Annotated[
    str | None, Option(metavar="TARGET", help="unigraphy (the default), inali, sep, ack, ilv, paper or fold.")
]
From = Annotated[
    str | None,
    Option(
        "--from",
        metavar="SPELLING",
        help="ack, inali, sep, practical, ilv or colonial. Otherwise it is inferred.",
    ),
]
Words = Annotated[str | None, Option(metavar="FILE", help="Words to leave alone, and exceptions.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The files' encoding, if it is not detected.")]
Engine = Annotated[
    str | None,
    Option(metavar="NAME", help="local (the default), ray or beam. Beam takes its own options too."),
]
Workers = Annotated[int | None, Option(metavar="N", help="How many cores to use. The default is all.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Files = Annotated[list[str] | None, Argument(metavar="[FILE]...")]
Lid = Annotated[
    str | None, Option(metavar="DIR", help="A language identifier: other languages' words are left alone.")
]

Base = Annotated[str | None, Option(metavar="NAME|DIR", help="The pretrained transformer to start from.")]
Steps = Annotated[int | None, Option(metavar="N", help="Of fine-tuning.")]
Device = Annotated[str | None, Option(metavar="NAME", help="auto (the default), cpu or cuda.")]
Seed = Annotated[int | None, Option(metavar="N", help="For what is random: 1.")]

OneLlm = Annotated[str | None, Option(metavar="PROVIDER/MODEL", help="The LLM, for the method llm.")]
Url = Annotated[str | None, Option("--url", metavar="URL", help="Another OpenAI-compatible endpoint.")]
KeyVariable = Annotated[
    str | None, Option(metavar="NAME", help="The environment variable with that endpoint's key.")
]
PerMinute = Annotated[float | None, Option(metavar="N", help="Requests to each LLM: 60.")]
MaxRequests = Annotated[int | None, Option(metavar="N", help="The cap for each LLM: 2000. 0 stays offline.")]
Replies = Annotated[str | None, Option(metavar="DIR", help="Where replies are stored: replies.")]


def option(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


def flag(name: str, help: str) -> Any:
    return Option(name, help=help)


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set. The library has the defaults."""
    return {name: value for name, value in options.items() if value is not None}


def llm_of(
    model: str | None,
    url: str | None,
    key_variable: str | None,
    per_minute: float | None,
    max_requests: int | None,
) -> dict[str, Any] | None:
    """An LLM as a job file would name it."""
    asking = given(url=url, key_variable=key_variable, per_minute=per_minute, max_requests=max_requests)
    return {"model": model, **asking} if model else None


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

"""Commands for jobs that run elsewhere, or again and again."""

import re
from datetime import timedelta
from typing import Annotated, Any, cast

import typer

import unigraphy
from unigraphy.cli.options import Engine, JobFile, Out, Workers, flag, given, option
from unigraphy.cli.printing import held_back
from unigraphy.errors import UserError
from unigraphy.progress import log
from unigraphy.results import WHEN, printable

app = typer.Typer()

Address = Annotated[
    str | None, option("URL", "The Ray cluster's jobs server. Default: http://127.0.0.1:8265.")
]
JobId = Annotated[str, typer.Argument(metavar="ID")]


@app.command()
def submit(
    job: JobFile,
    address: Address = None,
    out: Out = None,
    refresh: Annotated[bool, flag("--refresh", "Refresh, and make a release.")] = False,
    wait: Annotated[bool, flag("--wait/--no-wait", "Show the log until the job ends.")] = True,
    install: Annotated[
        bool, flag("--install/--no-install", "Have the cluster install the libraries.")
    ] = True,
) -> None:
    """Run a job on a Ray cluster, and print its id."""
    cluster = unigraphy.Cluster(address)
    name = cluster.submit(job, out=out, refresh=refresh, install=install)
    print(name, flush=True)
    if wait:
        for text in cluster.follow(name):
            typer.echo(text, nl=False, err=True)
        raise typer.Exit(cluster.exit_status(name))


@app.command()
def logs(
    job: JobId,
    address: Address = None,
    follow: Annotated[bool, flag("--follow", "Go on printing until the job ends.")] = False,
) -> None:
    """Print a submitted job's log."""
    cluster = unigraphy.Cluster(address)
    for text in cluster.follow(job) if follow else [cluster.logs(job)]:
        print(text, end="", flush=True)


@app.command()
def stop(job: JobId, address: Address = None) -> None:
    """Stop a submitted job. Submitting it again goes on from its finished work."""
    print("Stopping." if unigraphy.Cluster(address).stop(job) else "It had already ended.")


@app.command()
def status(
    job: Annotated[str, typer.Argument(metavar="JOB.yaml|OUT|ID")],
    address: Address = None,
    max_age: Annotated[str | None, option("AGE", "Stale after this long, such as 36h or 10d.")] = None,
) -> None:
    """Show the last refresh, or a submitted job's state. Exit with 1 if it is stale or has failed."""
    if address or re.fullmatch("unigraphy-[0-9a-f]{12}", job):
        print(state := unigraphy.Cluster(address).status(job))
        raise typer.Exit(state in ("FAILED", "STOPPED"))
    found = unigraphy.status(job, _duration(max_age) if max_age else None)
    success, failure = found.refreshes.last_success, found.refreshes.last_failure
    print(f"Last success: {success:{WHEN}}" if success else f"No refresh of {found.out} has succeeded.")
    if failure:
        print(printable(f"Last failure: {failure:{WHEN}}: {found.refreshes.fault}"))
    if found.latest.newest:
        print(f"Latest release: {found.latest.release or 'none'}, and the newest is {found.latest.newest}")
    if found.held_back:
        print(printable(held_back(found.latest.newest, found.held_back, job)))
    if found.schedule:
        print(f"Schedule: {found.schedule.cron} ({found.schedule.timezone})")
    if found.stale_from:
        print(f"{'STALE since' if found.is_stale else 'Fresh until'} {found.stale_from:{WHEN}}")
    raise typer.Exit(found.is_stale)


def _duration(text: str) -> timedelta:
    units = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
    if not (found := re.fullmatch(r"(\d{1,5}(?:\.\d+)?) ?([smhdw])", text.strip().lower())):
        raise UserError(f"'{text}' is not an age such as 90m, 36h, 10d or 2w.")
    return timedelta(**{units[found[2]]: float(found[1])})


@app.command()
def schedule(
    job: JobFile,
    cron: Annotated[str | None, option("EXPRESSION", "When to refresh, such as '0 3 * * mon'.")] = None,
    timezone: Annotated[
        str | None, option("NAME", "UTC (the default), or one such as America/Mexico_City.")
    ] = None,
    address: Annotated[str | None, option("URL", "Submit each refresh to this Ray cluster.")] = None,
    out: Out = None,
    engine: Engine = None,
    workers: Workers = None,
    once: Annotated[bool, flag("--once", "Refresh if one is due, and end.")] = False,
    form: Annotated[
        str | None,
        typer.Option(
            "--print", metavar="FORM", help="Print it for systemd, crontab or windows (Task Scheduler)."
        ),
    ] = None,
) -> None:
    """Refresh a job on a schedule, until stopped."""
    from unigraphy.storage.locks import Busy

    planned = unigraphy.schedule(
        job, cron, timezone, **given(out=out, engine=engine, workers=workers, address=address)
    )
    if form:
        print(planned.timer(cast(Any, form)))
        return
    try:
        raise typer.Exit(planned.run(once))
    except Busy:
        if not once:  # cron asks again while a long refresh still runs
            raise


@app.command()
def releases(
    job: Annotated[str, typer.Argument(metavar="JOB.yaml|OUT")],
    diff: Annotated[tuple[int, int] | None, option("A B", "Say what differs between two releases.")] = None,
    use: Annotated[int | None, option("N", "Point `latest` at this release.")] = None,
    prune: Annotated[
        int | None, option("KEEP", "Delete all but this many of the newest, and `latest`.")
    ] = None,
    forget: Annotated[
        str | None, option("FILE", "Delete the releases that hold this withdrawn file.")
    ] = None,
    yes: Annotated[bool, flag("--yes", "With --forget, do not ask first.")] = False,
) -> None:
    """List, compare, restore or delete a job's releases."""
    found = unigraphy.Releases(job)
    if diff:
        if (use, prune, forget) != (None, None, None):
            raise UserError("--diff changes nothing, so it cannot go with --use, --prune or --forget.")
        print(*map(printable, found.differences(*diff) or ["Nothing differs."]), sep="\n")
        return
    if forget is not None:
        _forget(found, forget, yes)
    if use is not None:
        found.use(use)
    if prune is not None:
        log.info("deleted: %s", ", ".join(map(str, found.prune(prune))) or "none")
    if not found.numbers():
        raise UserError(f"{found.out} has no release. `unigraphy refresh` makes one.")
    print(found)


def _forget(releases: unigraphy.Releases, file: str, is_confirmed: bool) -> None:
    plan = releases.forget(file, dry_run=True)
    numbers = ", ".join(map(str, plan.releases))
    if plan.releases:
        question = printable(f"Delete release {numbers}, with the text of {', '.join(plan.names)}, for good?")
        if not is_confirmed:
            typer.confirm(question, abort=True, err=True)
        print(f"Deleted release {numbers}. The latest is {releases.forget(file).latest}.")
    for note in plan.published:
        what = "corpus" if note.corpus else "model"
        print(printable(f"Its {what} was published on {note.day} to {note.repository}, as {note.tag}."))
    if plan.published:
        print("The Hub keeps every commit, so delete those repositories there, and publish anew.\n")
    else:
        print("This job has no record of publishing it.\n")

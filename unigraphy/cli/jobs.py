"""Commands for whole jobs."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.options import WITH_BEAM_OPTIONS, Engine, JobFile, Out, Workers, given
from unigraphy.cli.printing import held_back, print_differences, print_outcome
from unigraphy.results import printable

app = typer.Typer()


@app.command()
def demo(out: Out = None, workers: Workers = None) -> None:
    """Run the whole job on the bundled Axolotl corpus."""
    print_outcome(unigraphy.run_demo(**given(out=out, workers=workers)))


@app.command()
def init(file: Annotated[str, typer.Argument(metavar="[FILE]")] = "job.yaml") -> None:
    """Write a commented job file."""
    print(f"Wrote {unigraphy.init_job(file)}. Name your texts in it, then start it with `unigraphy run`.")


@app.command(context_settings=WITH_BEAM_OPTIONS)
def run(
    context: typer.Context, job: JobFile, out: Out = None, engine: Engine = None, workers: Workers = None
) -> None:
    """Run a job file: corpus, models, scores and report."""
    print_outcome(
        unigraphy.run(job, beam_options=context.args, **given(out=out, engine=engine, workers=workers))
    )


@app.command(context_settings=WITH_BEAM_OPTIONS)
def refresh(
    context: typer.Context, job: JobFile, out: Out = None, engine: Engine = None, workers: Workers = None
) -> None:
    """Redo what changed, and make a release. `latest` moves unless scores fell or many rows went."""
    done = unigraphy.refresh(job, beam_options=context.args, **given(out=out, engine=engine, workers=workers))
    release = done.release.manifest
    state = f"Release {release.number} is now the latest."
    if is_waiting := release.held_back and done.latest != release.number:
        state = printable(held_back(release.number, release.held_back or "", out or job))
    if not done.is_new:
        print(f"Nothing has changed since release {release.number}.")
        if is_waiting:
            print(state)
        return
    try:
        print_outcome(done.outcome)
    finally:
        print_differences(f"Beside release {release.compared_with}", release.differences)
        print(f"\n{state}")

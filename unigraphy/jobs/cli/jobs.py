"""Commands for whole jobs."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.jobs.cli.options import WITH_BEAM_OPTIONS, Engine, JobFile, Out, Workers, given
from unigraphy.jobs.cli.printing import print_differences, print_outcome

app = typer.Typer()


@app.command()
def demo(out: Out = None, workers: Workers = None) -> None:
    """Run the whole job on the bundled Axolotl corpus."""
    from unigraphy.jobs.demo import run_demo

    print_outcome(run_demo(out or "demo", workers))


@app.command()
def init(file: Annotated[str, typer.Argument(metavar="[FILE]")] = "job.yaml") -> None:
    """Write a commented job file."""
    from unigraphy.jobs.template import write_template

    print(f"Wrote {write_template(file)}. Name your texts in it, then start it with `unigraphy run`.")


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
    """Redo what changed, and make a release. `latest` moves unless the scores clearly fell."""
    done = unigraphy.refresh(job, beam_options=context.args, **given(out=out, engine=engine, workers=workers))
    release = done.release.manifest
    if not done.is_new:
        print(f"Nothing has changed since release {release.number}.")
        return
    try:
        print_outcome(done.outcome)
    finally:
        print_differences(f"Beside release {release.compared_with}", release.differences)
        state = f"is held back: {release.held_back}" if release.held_back else "is now the latest"
        print(f"\nRelease {release.number} {state}.")

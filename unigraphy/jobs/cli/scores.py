"""The command that scores models and LLMs."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.errors import raise_failures
from unigraphy.jobs.cli.options import (
    Json,
    KeyVariable,
    MaxRequests,
    PerMinute,
    Replies,
    Url,
    flag,
    given,
    names_job,
    option,
)
from unigraphy.jobs.cli.printing import print_json, print_outcome, print_standings, print_table

app = typer.Typer()


@app.command("eval")
def evaluate(
    models: Annotated[list[str] | None, typer.Argument(metavar="[MODEL]...|JOB.yaml")] = None,
    benchmark: Annotated[list[str] | None, option("FILE", "A benchmark. Repeat it for several.")] = None,
    llm: Annotated[list[str] | None, option("PROVIDER/MODEL", "An LLM. Repeat it for several.")] = None,
    url: Url = None,
    key_variable: KeyVariable = None,
    protocol: Annotated[str | None, option("NAME", "labels (the default), or paper.")] = None,
    prompt: Annotated[str | None, option("FILE", "Your own, with {reference} and {candidates}.")] = None,
    per_minute: PerMinute = None,
    max_requests: MaxRequests = None,
    replies: Replies = None,
    rankings: Annotated[list[str] | None, option("FILE", "Rankings pasted from a chat.")] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Only count the LLMs' requests and tokens.")] = False,
    save: Annotated[
        list[str] | None, option("FILE", "Write a .csv, .tex or .svg. Repeat it for several.")
    ] = None,
    json: Json = False,
) -> None:
    """Score models and LLMs on benchmarks. Character TF-IDF and chance stand beside them."""
    from unigraphy.eval.report.for_papers import writer_for
    from unigraphy.eval.standings import standings
    from unigraphy.jobs.resolve import plan_job
    from unigraphy.jobs.stages import measure, panel_for
    from unigraphy.storage import Location
    from unigraphy.storage.ownership import user_named

    models, asking = models or [], given(url=url, key_variable=key_variable, protocol=protocol, prompt=prompt)
    asking |= given(per_minute=per_minute, max_requests=max_requests)
    if names_job(
        models, benchmark=benchmark, llm=llm, rankings=rankings, replies=replies, save=save, **asking
    ):
        if not dry_run:
            return print_outcome(unigraphy.run(models[0]), json)
        panel = plan_job(models[0]).panel
    else:
        llms = [{"model": name, **asking} for name in llm or []]
        panel = panel_for(benchmark or [], llms, rankings or [], replies or "replies")
    if dry_run:
        rows = [(name, *(f"{count:,}" for count in counts)) for name, *counts in panel.estimates()]
        return print_table(("LLM", "Replies stored", "Requests", "Tokens, roughly"), rows)
    writers = {file: writer_for(file) for file in map(Location.parse, save or [])}
    scores, failures = measure(models, panel)
    ranked = standings(panel.benchmarks, scores) if writers or not json else []
    for file, write in writers.items():
        with user_named(file):
            file.write_bytes(write(ranked).encode())
    if json:
        print_json(scores.scores)
    else:
        print_standings(ranked)
    return raise_failures(failures)

"""The command that scores models and LLMs."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.declared import BENCHMARK_COLUMNS, RANKING_LLM, with_flags
from unigraphy.cli.options import Json, Replies, flag, given, names_job, option, paths
from unigraphy.cli.printing import print_json, print_outcome, show
from unigraphy.errors import raise_failures

app = typer.Typer()


@app.command("eval", cls=with_flags(RANKING_LLM, BENCHMARK_COLUMNS))
def evaluate(
    context: typer.Context,
    models: Annotated[list[str] | None, typer.Argument(metavar="[MODEL]...|JOB.yaml")] = None,
    benchmark: Annotated[list[str] | None, option("FILE", "A benchmark. Repeat it for several.")] = None,
    llm: Annotated[list[str] | None, option("PROVIDER/MODEL", "An LLM. Repeat it for several.")] = None,
    replies: Replies = None,
    rankings: Annotated[list[str] | None, option("FILE", "Rankings pasted from a chat.")] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Only count the LLMs' requests and tokens.")] = False,
    save: Annotated[
        list[str] | None, option("FILE", "Write the scores as .csv, .tex or .svg. Repeat it for several.")
    ] = None,
    json: Json = False,
) -> None:
    """Score models and LLMs on benchmarks. Character TF-IDF and chance stand beside them."""
    models, llm_settings = models or [], RANKING_LLM.given(context)
    columns = BENCHMARK_COLUMNS.given(context) or None
    is_job = names_job(
        models,
        benchmark=benchmark,
        llm=llm,
        rankings=rankings,
        replies=replies,
        save=save,
        columns=columns,
        **llm_settings,
    )
    asked = given(
        llms=[{"model": name, **llm_settings} for name in llm or []], replies=replies, columns=columns
    )
    if dry_run:
        print(unigraphy.estimate_requests(models[0] if is_job else paths(benchmark), **asked))
    elif is_job:
        print_outcome(unigraphy.run(models[0]), json)
    else:
        scores = unigraphy.evaluate(
            models, paths(benchmark), keep_going=True, **asked, **given(rankings=rankings, save=save)
        )
        if json:
            print_json(scores)
        else:
            show(scores.sections())
        raise_failures(scores.failures)

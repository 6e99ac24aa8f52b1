"""The command that scores models and LLMs."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.declared import BENCHMARK_COLUMNS, RANKING_LLM, with_flags
from unigraphy.cli.options import Json, Profile, Replies, flag, given, names_job, option, paths
from unigraphy.cli.printing import print_json, print_outcome, show
from unigraphy.errors import raise_failures

app = typer.Typer()


@app.command("eval", cls=with_flags(RANKING_LLM, BENCHMARK_COLUMNS))
def evaluate(
    context: typer.Context,
    models: Annotated[list[str] | None, typer.Argument(metavar="[MODEL]...|JOB.yaml")] = None,
    benchmark: Annotated[list[str] | None, option("FILE", "A benchmark. Repeat it for several.")] = None,
    endpoint: Annotated[
        list[str] | None, option("PROVIDER/MODEL", "An embedding model on a server. Repeat it for several.")
    ] = None,
    normalize: Annotated[
        list[str] | None,
        option("TARGET", "Score others' models behind our normalizer too, in a spelling such as unigraphy."),
    ] = None,
    profile: Profile = None,
    llm: Annotated[list[str] | None, option("PROVIDER/MODEL", "An LLM. Repeat it for several.")] = None,
    replies: Replies = None,
    rankings: Annotated[list[str] | None, option("FILE", "Rankings pasted from a chat.")] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Only count the requests and their tokens.")] = False,
    save: Annotated[
        list[str] | None, option("FILE", "Write the scores as .csv, .tex or .svg. Repeat it for several.")
    ] = None,
    json: Json = False,
) -> None:
    """Score models and LLMs on benchmarks. Character TF-IDF and chance stand beside them.

    A MODEL is ours or anyone's: a folder or a Hub id of unigraphy, sentence-transformers or model2vec,
    or a file of word2vec, GloVe or fastText.
    """
    models, llm_settings = models or [], RANKING_LLM.given(context)
    columns = BENCHMARK_COLUMNS.given(context) or None
    is_job = names_job(
        models,
        benchmark=benchmark,
        endpoint=endpoint,
        normalize=normalize,
        profile=profile,
        llm=llm,
        rankings=rankings,
        replies=replies,
        save=save,
        columns=columns,
        **llm_settings,
    )
    server = {key: value for key, value in llm_settings.items() if key not in ("protocol", "prompt")}
    asked = given(
        endpoints=[{"model": name, **server} for name in endpoint or []],
        normalize=normalize,
        profile=profile,
        llms=[{"model": name, **llm_settings} for name in llm or []],
        replies=replies,
        columns=columns,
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

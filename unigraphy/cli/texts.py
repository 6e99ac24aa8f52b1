"""Commands for texts and corpora."""

import sys
from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.declared import LLM, SOURCE, with_flags
from unigraphy.cli.options import (
    WITH_BEAM_OPTIONS,
    Engine,
    Files,
    OneLlm,
    Out,
    Profile,
    Replies,
    To,
    Words,
    Workers,
    flag,
    given,
    llm_of,
    names_job,
    option,
    paths,
    required,
)

app = typer.Typer()

LINE_BY_LINE = SOURCE._replace(only={"spelling", "encoding", "lid", "leave_alone"})


@app.command(cls=with_flags(LINE_BY_LINE, LLM))
def normalize(
    context: typer.Context,
    files: Files = None,
    profile: Profile = None,
    to: To = None,
    words: Words = None,
    explain: Annotated[bool, flag("--explain", "Show which rule changed which letters.")] = False,
    model: Annotated[str | None, option("DIR", "A learned normalizer. Rules follow only with --to.")] = None,
    llm: OneLlm = None,
    replies: Replies = None,
) -> None:
    """Respell files, or standard input, line for line."""
    options = given(profile=profile, to=to, words=words, explain=explain, normalizer=model, replies=replies)
    for block in unigraphy.normalize_files(
        files or "-", llm=llm_of(llm, context), **options, **LINE_BY_LINE.given(context)
    ):
        sys.stdout.write(block)
        sys.stdout.flush()


@app.command(cls=with_flags(SOURCE), context_settings=WITH_BEAM_OPTIONS)
def corpus(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(metavar="FILE...|JOB.yaml")],
    out: Out = None,
    profile: Profile = None,
    to: To = None,
    column: Annotated[str | None, option("NAME", "The header or number of a table's text column.")] = None,
    words: Words = None,
    duplicates: Annotated[
        str | None, option("KIND", "Which duplicates to remove: near (the default), exact or none.")
    ] = None,
    threshold: Annotated[
        float | None,
        option("X", "How much of its letters a near copy shares with its original, from 0.6 to 1."),
    ] = None,
    exclude: Annotated[list[str] | None, option("BENCHMARK", "Keep this benchmark's texts out.")] = None,
    engine: Engine = None,
    workers: Workers = None,
) -> None:
    """Normalize and deduplicate files into a Parquet corpus."""
    end = next((at for at, word in enumerate(files) if word.startswith("--")), len(files))
    files, placing = files[:end], given(engine=engine, workers=workers, beam_options=files[end:])
    options = given(profile=profile, to=to, column=column, words=words) | SOURCE.given(context)
    options |= given(duplicates=duplicates, threshold=threshold, exclude=exclude and paths(exclude))
    if names_job(files, **options):
        print(unigraphy.run(files[0], out=out, until="corpus", **placing).corpus)
    else:
        print(unigraphy.build_corpus(paths(files), required(out), **options, **placing))

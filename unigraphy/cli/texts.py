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
from unigraphy.errors import UserError

app = typer.Typer()

RESPELLING = SOURCE._replace(only={"spelling", "encoding", "tier", "lid", "leave_alone"})
Column = Annotated[str | None, option("NAME", "The header or number of a table's text column.")]


@app.command(cls=with_flags(RESPELLING, LLM))
def normalize(
    context: typer.Context,
    files: Files = None,
    out: Annotated[
        str | None, option("PATH", "Save the file, or a folder of them, with only its text respelt.")
    ] = None,
    profile: Profile = None,
    to: To = None,
    column: Column = None,
    words: Words = None,
    explain: Annotated[bool, flag("--explain", "Show which rule changed which letters.")] = False,
    model: Annotated[str | None, option("DIR", "A learned normalizer. Rules follow only with --to.")] = None,
    llm: OneLlm = None,
    replies: Replies = None,
) -> None:
    """Respell files or standard input. Print the text, or with --out save the same documents."""
    options = given(profile=profile, to=to, column=column, words=words, normalizer=model, replies=replies)
    options |= {"llm": llm_of(llm, context), **RESPELLING.given(context)}
    if out and explain:
        raise UserError("--explain prints, and cannot go with --out.")
    if out:
        saved = unigraphy.save_normalized(files or "-", out, **options)
        print(f"{len(saved):,} files in {out}" if len(saved) > 1 else saved[0])
        return
    for block in unigraphy.normalize_files(files or "-", explain=explain, **options):
        sys.stdout.write(block)
        sys.stdout.flush()


@app.command(cls=with_flags(SOURCE), context_settings=WITH_BEAM_OPTIONS)
def corpus(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(metavar="FILE...|JOB.yaml")],
    out: Out = None,
    profile: Profile = None,
    to: To = None,
    column: Column = None,
    variety_column: Annotated[str | None, option("NAME", "That of the column of varieties.")] = None,
    key_column: Annotated[str | None, option("NAME", "That of the column of keys.")] = None,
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
    options |= given(columns=given(variety=variety_column, key=key_column) or None)
    if names_job(files, **options):
        print(unigraphy.run(files[0], out=out, until="corpus", **placing).corpus)
    else:
        print(unigraphy.build_corpus(paths(files), required(out), **options, **placing))

"""Commands for texts and corpora."""

import sys
from typing import Annotated

import typer

from unigraphy.jobs.cli.options import (
    WITH_BEAM_OPTIONS,
    Encoding,
    Engine,
    Files,
    From,
    KeyVariable,
    Lid,
    MaxRequests,
    OneLlm,
    Out,
    PerMinute,
    Profile,
    Replies,
    To,
    Url,
    Words,
    Workers,
    flag,
    given,
    llm_of,
    names_job,
    option,
    required,
)

app = typer.Typer()


@app.command()
def normalize(
    files: Files = None,
    profile: Profile = None,
    to: To = None,
    spelling: From = None,
    words: Words = None,
    encoding: Encoding = None,
    explain: Annotated[bool, flag("--explain", "Show which rule changed which letters.")] = False,
    model: Annotated[str | None, option("DIR", "A learned normalizer. Rules follow only with --to.")] = None,
    lid: Lid = None,
    leave_alone: Annotated[
        list[str] | None, option("LABEL", "Which of its labels. Repeat it for several.")
    ] = None,
    llm: OneLlm = None,
    url: Url = None,
    key_variable: KeyVariable = None,
    per_minute: PerMinute = None,
    max_requests: MaxRequests = None,
    replies: Replies = None,
) -> None:
    """Respell files, or standard input, line for line."""
    from unigraphy.jobs.respell import normalize_files

    for block in normalize_files(
        files or ["-"],
        **given(profile=profile, to=to, spelling=spelling, words=words, encoding=encoding, explain=explain),
        **given(normalizer=model, lid=lid, leave_alone=leave_alone, replies=replies),
        llm=llm_of(llm, url, key_variable, per_minute, max_requests),
    ):
        sys.stdout.write(block)
        sys.stdout.flush()


@app.command(context_settings=WITH_BEAM_OPTIONS)
def corpus(
    files: Annotated[list[str], typer.Argument(metavar="FILE...|JOB.yaml")],
    out: Out = None,
    profile: Profile = None,
    to: To = None,
    spelling: From = None,
    column: Annotated[str | None, option("NAME", "The header or number of a table's text column.")] = None,
    encoding: Encoding = None,
    words: Words = None,
    tier: Annotated[str | None, option("NAME", "The ELAN tier to read; * is a wildcard.")] = None,
    wrapped: Annotated[bool | None, flag("--wrapped", "Join a text file's lines into paragraphs.")] = None,
    sentences: Annotated[bool | None, flag("--sentences", "Split rows into sentences.")] = None,
    normalizer: Annotated[
        str | None, option("DIR", "A learned normalizer, to apply before the rules.")
    ] = None,
    tagger: Annotated[str | None, option("DIR", "A tagger, for a column of tags.")] = None,
    lid: Lid = None,
    duplicates: Annotated[
        str | None, option("KIND", "Which to remove: near (the default), exact or none.")
    ] = None,
    threshold: Annotated[float | None, option("X", "How alike near duplicates are: 0.8.")] = None,
    exclude: Annotated[list[str] | None, option("BENCHMARK", "Keep this benchmark's texts out.")] = None,
    engine: Engine = None,
    workers: Workers = None,
) -> None:
    """Normalize and deduplicate files into a Parquet corpus."""
    import unigraphy

    end = next((at for at, word in enumerate(files) if word.startswith("--")), len(files))
    files, placing = files[:end], given(engine=engine, workers=workers, beam_options=files[end:])
    options = given(
        profile=profile,
        to=to,
        spelling=spelling,
        column=column,
        encoding=encoding,
        words=words,
        tier=tier,
        wrapped=wrapped,
        sentences=sentences,
        normalizer=normalizer,
        tagger=tagger,
        lid=lid,
        duplicates=duplicates,
        threshold=threshold,
        exclude=exclude,
    )
    if names_job(files, **options):
        built = unigraphy.run(files[0], out=out, until="corpus", **placing).corpus
    else:
        built = unigraphy.build_corpus(files, required(out), **options, **placing)
    print(f"{built.folder}: {built.manifest.summary()}")

"""Commands that hand a model or a corpus to others."""

from typing import Annotated, Any, cast

import typer

import unigraphy
from unigraphy.cli.options import flag, option, paths

app = typer.Typer()

FORMATS = "word2vec, word2vec-binary, fasttext, projector or model2vec; for a corpus, text, jsonl or conllu."


@app.command()
def export(
    source: Annotated[str, typer.Argument(metavar="MODEL|CORPUS")],
    format: Annotated[str, option("NAME", FORMATS)],
    out: Annotated[str, option("PATH", "The file to write; for projector and model2vec, the folder.")],
    benchmark: Annotated[list[str] | None, option("FILE", "Score the export on this too.")] = None,
) -> None:
    """Write a model or a corpus in another program's format."""
    done = unigraphy.export(source, cast(Any, format), out, benchmarks=paths(benchmark))
    print(done)
    if done.losses and not done.scores:
        print("--benchmark FILE gives the export's own score.")


@app.command()
def publish(
    source: Annotated[str, typer.Argument(metavar="JOB.yaml|OUT|MODEL|CORPUS")],
    repository: Annotated[str, typer.Argument(metavar="OWNER/NAME")],
    release: Annotated[int | None, option("N", "Which release to send. The default is the latest.")] = None,
    model: Annotated[str | None, option("NAME", "Which of the release's models.")] = None,
    corpus: Annotated[bool, flag("--corpus", "Send the corpus's kept rows, as a data set.")] = False,
    column: Annotated[
        list[str] | None, option("NAME", "Send this column of the sources too. Repeat it for several.")
    ] = None,
    tag: Annotated[
        str | None, option("NAME", "The tag of the commit on the Hub. The default is release-N.")
    ] = None,
    public: Annotated[bool, flag("--public", "Make the repository public, or write to one that is.")] = False,
    despite_licences: Annotated[
        bool, flag("--despite-licences", "Make a model public even if a source may not be shared.")
    ] = False,
    dry_run: Annotated[bool, flag("--dry-run", "Only list what would go up.")] = False,
) -> None:
    """Send a model or a corpus to the Hugging Face Hub."""
    done = unigraphy.publish(
        source,
        repository,
        release=release,
        tag=tag,
        dry_run=dry_run,
        model=model,
        corpus=corpus,
        columns=column or (),
        public=public,
        despite_licences=despite_licences,
    )
    print(done)
    state = "would get these" if dry_run else "now has these" if done.is_new else "already had these"
    print(f"{repository} {state}, as {done.tag}.")

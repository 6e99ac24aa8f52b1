"""Commands for learned normalizers."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.declared import HYPERPARAMETERS, LLM, with_flags
from unigraphy.cli.options import Json, OneLlm, Replies, given, llm_of, option, paths

app = typer.Typer(name="normalizer", help="Learn a spelling from pairs.", no_args_is_help=True)

Pairs = Annotated[list[str], typer.Argument(metavar="PAIRS...")]
Original = Annotated[str | None, option("NAME", "The column of original forms.")]
Standard = Annotated[str | None, option("NAME", "The column of standard forms.")]
Lexicon = Annotated[list[str] | None, option("FILE", "More words or text in the standard spelling.")]


@app.command(cls=with_flags(HYPERPARAMETERS))
def learn(
    context: typer.Context,
    pairs: Pairs,
    out: Annotated[str, option("DIR", "The model's folder.")],
    method: Annotated[str | None, option("NAME", "The method: ngram (the default), t5 or llm.")] = None,
    original: Original = None,
    standard: Standard = None,
    lexicon: Lexicon = None,
    only: Annotated[
        list[str] | None, option("NAME", "Learn only from this variety or source. Repeat it for several.")
    ] = None,
) -> None:
    """Learn a normalizer from pairs of words or of sentences."""
    options = given(method=method, original=original, standard=standard, only=only) | HYPERPARAMETERS.given(
        context
    )
    print(unigraphy.learn_normalizer(paths(pairs), out, lexicon=paths(lexicon), **options))


@app.command("eval", cls=with_flags(HYPERPARAMETERS, LLM))
def evaluate(
    context: typer.Context,
    pairs: Pairs,
    method: Annotated[
        list[str] | None, option("NAME", "A method: ngram (the default), t5 or llm. Repeat it for several.")
    ] = None,
    folds: Annotated[int | None, option("N", "How many folds each text is cut into. Default: 10.")] = None,
    test: Annotated[list[str] | None, option("PAIRS", "Test on these, and not in folds.")] = None,
    model: Annotated[str | None, option("DIR", "Score this stored model.")] = None,
    original: Original = None,
    standard: Standard = None,
    lexicon: Lexicon = None,
    llm: OneLlm = None,
    replies: Replies = None,
    json: Json = False,
) -> None:
    """Score normalizers beside two baselines, and find which texts should share one."""
    options = given(methods=method, folds=folds, model=model, original=original, standard=standard)
    options |= given(llm=llm_of(llm, context), replies=replies) | HYPERPARAMETERS.given(context)
    study = unigraphy.evaluate_normalizers(paths(pairs), test=paths(test), lexicon=paths(lexicon), **options)
    print(study.model_dump_json(indent=1) if json else study)


@app.command()
def sample(
    texts: Annotated[list[str], typer.Argument(metavar="CORPUS|FILE...")],
    out: Annotated[str, option("FILE", "The sheet to write: .xlsx, .csv or .tsv.")],
    share: Annotated[float | None, option("X", "How much of each text to draw. Default: 0.1.")] = None,
    model: Annotated[str | None, option("DIR", "A normalizer that drafts the standard forms.")] = None,
    seed: Annotated[int | None, option("N", "Another seed gives another sample.")] = None,
) -> None:
    """Draw a share of each text, as a sheet to correct and then learn from."""
    count = unigraphy.draw_sample(paths(texts), out, **given(share=share, model=model, seed=seed))
    print(f"{out}: {count:,} words to correct.")

"""Commands for learned normalizers."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.jobs.cli.options import (
    Base,
    Device,
    Json,
    KeyVariable,
    MaxRequests,
    OneLlm,
    PerMinute,
    Replies,
    Seed,
    Steps,
    Url,
    given,
    llm_of,
    option,
)
from unigraphy.jobs.cli.printing import percent, print_table, printable

app = typer.Typer(name="normalizer", help="Learn a spelling from pairs.", no_args_is_help=True)

Pairs = Annotated[list[str], typer.Argument(metavar="PAIRS...")]
Original = Annotated[str | None, option("NAME", "The column of original forms.")]
Standard = Annotated[str | None, option("NAME", "The column of standard forms.")]
Lexicon = Annotated[list[str] | None, option("FILE", "More words or text in the standard spelling.")]


@app.command()
def learn(
    pairs: Pairs,
    out: Annotated[str, option("DIR", "The model's folder.")],
    method: Annotated[str | None, option("NAME", "ngram (the default), t5 or llm.")] = None,
    original: Original = None,
    standard: Standard = None,
    lexicon: Lexicon = None,
    only: Annotated[list[str] | None, option("NAME", "A variety or source. Repeat it for several.")] = None,
    base: Base = None,
    steps: Steps = None,
    device: Device = None,
    seed: Seed = None,
) -> None:
    """Learn a normalizer from pairs of words or of sentences."""
    options = given(method=method, original=original, standard=standard, lexicon=lexicon, only=only)
    print(
        unigraphy.learn_normalizer(
            pairs, out, **options, **given(base=base, steps=steps, device=device, seed=seed)
        )
    )


@app.command("eval")
def evaluate(
    pairs: Pairs,
    method: Annotated[
        list[str] | None, option("NAME", "ngram (the default), t5 or llm. Repeat it for several.")
    ] = None,
    folds: Annotated[int | None, option("N", "How many: 10.")] = None,
    test: Annotated[list[str] | None, option("PAIRS", "Test on these, and not in folds.")] = None,
    model: Annotated[str | None, option("DIR", "Score this stored model.")] = None,
    original: Original = None,
    standard: Standard = None,
    lexicon: Lexicon = None,
    base: Base = None,
    steps: Steps = None,
    device: Device = None,
    seed: Seed = None,
    llm: OneLlm = None,
    url: Url = None,
    key_variable: KeyVariable = None,
    per_minute: PerMinute = None,
    max_requests: MaxRequests = None,
    replies: Replies = None,
    json: Json = False,
) -> None:
    """Score normalizers beside two baselines, and find which texts should share one."""
    study = unigraphy.evaluate_normalizers(
        pairs,
        **given(methods=method, folds=folds, test=test, model=model, original=original, standard=standard),
        **given(lexicon=lexicon, base=base, steps=steps, device=device, seed=seed, replies=replies),
        llm=llm_of(llm, url, key_variable, per_minute, max_requests),
    )
    if json:
        print(study.model_dump_json(indent=1))
        return
    rows = [
        (
            own.source,
            own.method,
            own.trained_on,
            f"{own.words:,}",
            *map(
                percent,
                (own.accuracy, own.variants, own.unseen, own.word_error_rate, own.character_error_rate),
            ),
        )
        for own in study.scores
    ]
    print_table(
        ("Text", "Method", "Trained on", "Words", "Right", "Variants", "Unseen", "WER", "CER"), rows, 3
    )
    if len(texts := [name for names in study.recommended for name in names]) > 1:
        print()
        for name, names in study.groups.items():
            print(printable(f"{name}: {', '.join(names)}"))
        count = len(study.recommended)
        scope = "all the texts" if count == 1 else "each text" if count == len(texts) else "each group"
        print(f"Recommended: one model for {scope}.")


@app.command()
def sample(
    texts: Annotated[list[str], typer.Argument(metavar="CORPUS|FILE...")],
    out: Annotated[str, option("FILE", "The sheet to write: .xlsx, .csv or .tsv.")],
    share: Annotated[float | None, option("X", "Of each text: 0.1.")] = None,
    model: Annotated[str | None, option("DIR", "A normalizer that drafts the standard forms.")] = None,
    seed: Seed = None,
) -> None:
    """Draw a share of each text, as a sheet to correct and then learn from."""
    count = unigraphy.draw_sample(texts, out, **given(share=share, model=model, seed=seed))
    print(f"{out}: {count:,} words to correct.")

"""Commands for taggers. `tagger` and `lid` are the same commands, for different labels."""

import sys
from typing import Annotated

import typer

import unigraphy
from unigraphy.jobs.cli.options import (
    Base,
    Device,
    Encoding,
    Files,
    Json,
    KeyVariable,
    MaxRequests,
    OneLlm,
    PerMinute,
    Profile,
    Replies,
    Seed,
    Steps,
    Url,
    given,
    llm_of,
    option,
)
from unigraphy.jobs.cli.printing import percent, print_table

app, group = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(group, name="tagger", help="Learn to tag parts of speech.")
app.add_typer(group, name="lid", help="Learn to tell each word's language.")

Tagged = Annotated[list[str], typer.Argument(metavar="FILE...")]
Labels = Annotated[str | None, option("NAME", "The tags' column; in CoNLL-U, upos, xpos, or a feature.")]
Word = Annotated[str | None, option("NAME", "The words' column.")]
METHODS = "crf, transformer, llm, frequent, exact, random, hs1 to hs3, gbhs1 to gbhs3"


def _is_lid(context: typer.Context) -> bool:
    return bool(context.parent and context.parent.info_name == "lid")


@group.command()
def learn(
    context: typer.Context,
    files: Tagged,
    out: Annotated[str, option("DIR", "The model's folder.")],
    method: Annotated[str | None, option("NAME", f"{METHODS}. The default is crf.")] = None,
    labels: Labels = None,
    word: Word = None,
    profile: Profile = None,
    base: Base = None,
    steps: Steps = None,
    device: Device = None,
    seed: Seed = None,
) -> None:
    """Learn from CoNLL-U, or from a table of sentence, word and tag."""
    options = given(method=method, labels=labels, word=word, profile=profile, base=base, steps=steps)
    print(
        unigraphy.learn_tagger(files, out, lid=_is_lid(context), **options, **given(device=device, seed=seed))
    )


@group.command("eval")
def evaluate(
    context: typer.Context,
    files: Tagged,
    method: Annotated[list[str] | None, option("A,B", f"{METHODS}; or paper for its sixteen.")] = None,
    folds: Annotated[str | None, option("N", "10 (the default), source or leave-one-out.")] = None,
    runs: Annotated[int | None, option("N", "Of each random search: 30.")] = None,
    test: Annotated[list[str] | None, option("FILE", "Test on this, and not in folds.")] = None,
    model: Annotated[str | None, option("DIR", "Score this stored model.")] = None,
    labels: Labels = None,
    word: Word = None,
    profile: Profile = None,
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
    """Score taggers side by side, and test their differences."""
    study = unigraphy.evaluate_taggers(
        files,
        **given(methods=method, folds=folds, runs=runs, test=test, model=model, labels=labels, word=word),
        **given(profile=profile, base=base, steps=steps, device=device, seed=seed, replies=replies),
        lid=_is_lid(context),
        llm=llm_of(llm, url, key_variable, per_minute, max_requests),
    )
    if json:
        print(study.model_dump_json(indent=1))
        return
    best = study.scores[0]
    odds = {frozenset((own.first, own.second)): f"{own.p:.2g}" for own in study.wilcoxon}
    rows = [
        (
            own.method,
            *map(percent, (own.accuracy, own.deviation, own.known, own.unknown)),
            f"{own.mean_rank:.2f}",
            odds.get(frozenset((best.method, own.method)), ""),
        )
        for own in study.scores
    ]
    print_table(("Method", "Right", "±", "Known", "Unknown", "Mean rank", "Wilcoxon p, from the first"), rows)
    friedman = "" if study.friedman_p is None else f" Friedman's test: p = {study.friedman_p:.2g}."
    print(f"\n{best.words:,} words, in {study.folds:,} {'fold' if study.folds == 1 else 'folds'}.{friedman}")
    for score in study.scores if _is_lid(context) else [best]:
        print()
        rows = [(o.label, f"{o.words:,}", *map(percent, (o.precision, o.recall, o.f1))) for o in score.labels]
        print_table((score.method, "Words", "Precision", "Recall", "F1"), rows)


@app.command()
def tag(
    model: Annotated[str, option("DIR", "What `tagger learn` or `lid learn` wrote.")],
    files: Files = None,
    encoding: Encoding = None,
    llm: OneLlm = None,
    url: Url = None,
    key_variable: KeyVariable = None,
    per_minute: PerMinute = None,
    max_requests: MaxRequests = None,
    replies: Replies = None,
) -> None:
    """Tag sentences into CoNLL-U. Files, or standard input, have one tokenized sentence a line."""
    from unigraphy.jobs.taggers import tag_files

    asked = llm_of(llm, url, key_variable, per_minute, max_requests)
    tagger = unigraphy.load_tagger(model, llm=asked, **given(replies=replies))
    sys.stdout.writelines(tag_files(files or ["-"], tagger, encoding))

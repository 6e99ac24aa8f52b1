"""Commands for taggers. `tagger` and `lid` are the same commands, for different labels."""

import sys
from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.declared import HYPERPARAMETERS, LLM, with_flags
from unigraphy.cli.options import (
    Encoding,
    Files,
    Json,
    OneLlm,
    Profile,
    Replies,
    given,
    llm_of,
    option,
    paths,
)

app, group = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(group, name="tagger", help="Learn to tag parts of speech.")
app.add_typer(group, name="lid", help="Learn to tell each word's language.")

Tagged = Annotated[list[str], typer.Argument(metavar="FILE...")]
Labels = Annotated[str | None, option("NAME", "The tags' column; in CoNLL-U, upos, xpos, or a feature.")]
Word = Annotated[str | None, option("NAME", "The words' column.")]
METHODS = "crf, transformer, llm, frequent, exact, random, hs1 to hs3, gbhs1 to gbhs3"


def _is_lid(context: typer.Context) -> bool:
    return bool(context.parent and context.parent.info_name == "lid")


@group.command(cls=with_flags(HYPERPARAMETERS))
def learn(
    context: typer.Context,
    files: Tagged,
    out: Annotated[str, option("DIR", "The model's folder.")],
    method: Annotated[str | None, option("NAME", f"{METHODS}. The default is crf.")] = None,
    labels: Labels = None,
    word: Word = None,
    profile: Profile = None,
) -> None:
    """Learn from CoNLL-U, or from a table of sentence, word and tag."""
    options = given(method=method, labels=labels, word=word, profile=profile) | HYPERPARAMETERS.given(context)
    print(unigraphy.learn_tagger(paths(files), out, lid=_is_lid(context), **options))


@group.command("eval", cls=with_flags(HYPERPARAMETERS, LLM))
def evaluate(
    context: typer.Context,
    files: Tagged,
    method: Annotated[
        list[str] | None,
        option("A,B", f"{METHODS}; or paper, for the sixteen searches of Sierra Martínez et al."),
    ] = None,
    folds: Annotated[
        str | None, option("N", "How many folds (the default is 10); or source, or leave-one-out.")
    ] = None,
    runs: Annotated[int | None, option("N", "How often each random search is repeated. Default: 30.")] = None,
    test: Annotated[list[str] | None, option("FILE", "Test on this, and not in folds.")] = None,
    model: Annotated[str | None, option("DIR", "Score this stored model.")] = None,
    labels: Labels = None,
    word: Word = None,
    profile: Profile = None,
    llm: OneLlm = None,
    replies: Replies = None,
    json: Json = False,
) -> None:
    """Score taggers side by side, and test their differences."""
    options = given(methods=method, folds=folds, runs=runs, model=model, labels=labels, word=word)
    options |= given(profile=profile, llm=llm_of(llm, context), replies=replies) | HYPERPARAMETERS.given(
        context
    )
    study = unigraphy.evaluate_taggers(paths(files), test=paths(test), lid=_is_lid(context), **options)
    print(study.model_dump_json(indent=1) if json else study)


@app.command(cls=with_flags(LLM))
def tag(
    context: typer.Context,
    model: Annotated[str, option("DIR", "What `tagger learn` or `lid learn` wrote.")],
    files: Files = None,
    encoding: Encoding = None,
    llm: OneLlm = None,
    replies: Replies = None,
) -> None:
    """Tag sentences into CoNLL-U. Files, or standard input, have one tokenized sentence a line."""
    tagger = unigraphy.load_tagger(model, llm=llm_of(llm, context), **given(replies=replies))
    sys.stdout.writelines(unigraphy.tag_files(files or "-", tagger, encoding=encoding))

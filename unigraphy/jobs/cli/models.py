"""Commands for models."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.jobs.cli.options import Device, Out, Profile, given, names_job, option, required
from unigraphy.jobs.cli.printing import print_outcome
from unigraphy.progress import log

app = typer.Typer()


@app.command()
def train(
    context: typer.Context,
    corpus: Annotated[str, typer.Argument(metavar="CORPUS|FILE|JOB.yaml")],
    out: Out = None,
    profile: Profile = None,
    model: Annotated[str | None, option("NAME", "fasttext (the default), word2vec, glove or lsa.")] = None,
    arch: Annotated[str | None, option("NAME", "skipgram (the default) or cbow.")] = None,
    dim: Annotated[int | None, option("N", "Dimensions: 300.")] = None,
    recipe: Annotated[
        str | None, option("NAME", "best (the default), or plain for the textbook model.")
    ] = None,
    form: Annotated[
        str | None, option("NAME", "The spelling to train on: none, paper, unigraphy or fold.")
    ] = None,
    pooling: Annotated[str | None, option("NAME", "A text's vector: mean, weighted, learned or sum.")] = None,
    align: Annotated[
        str | None, option("A,B", "What best aligns on: halves,keys,translations; or none.")
    ] = None,
    stop_words: Annotated[str | None, option("A,B", "Words to leave out, or `profile` for its list.")] = None,
    with_duplicates: Annotated[bool | None, option("", "Train on the removed duplicates too.")] = None,
    min_count: Annotated[int | None, option("N", "Leave out rarer words: 3; plain 5.")] = None,
    epochs: Annotated[int | None, option("N", "Passes over the corpus: 5; GloVe 20.")] = None,
    window: Annotated[int | None, option("N", "Context words on each side: 5.")] = None,
    rate: Annotated[float | None, option("X", "Learning rate: 0.05; Word2Vec 0.025.")] = None,
    negatives: Annotated[int | None, option("N", "Negative samples: 5.")] = None,
    negative_exponent: Annotated[float | None, option("X", "Word2Vec 0.75; FastText 0.5.")] = None,
    subsample: Annotated[float | None, option("X", "Word2Vec 1e-3; FastText 1e-4; 0 keeps all.")] = None,
    min_ngram: Annotated[int | None, option("N", "FastText's shortest n-gram: 3.")] = None,
    max_ngram: Annotated[int | None, option("N", "FastText's longest n-gram: 6.")] = None,
    backend: Annotated[str | None, option("NAME", "native (the default) or reference.")] = None,
    device: Device = None,
    seed: Annotated[int | None, option("N", "With one thread, a seed repeats bit for bit: 1.")] = None,
    threads: Annotated[int | None, option("N", "The default is all cores.")] = None,
) -> None:
    """Train a model on a corpus."""
    from unigraphy.jobs.stages import train_into
    from unigraphy.schemas.checking import check
    from unigraphy.schemas.settings import Settings

    settings = given(
        **{name: value for name, value in context.params.items() if name in Settings.model_fields}
    )
    if stop_words:
        settings["stop_words"] = stop_words.replace(",", " ").split()
    if align:
        settings["align"] = [name for name in align.replace(",", " ").split() if name != "none"]
    if names_job([corpus], profile=profile, **settings):
        print_outcome(unigraphy.run(corpus, out=out, until="train"))
    else:
        print(train_into(corpus, required(out), profile, check(Settings, settings)))


@app.command()
def similar(
    model: Annotated[str, typer.Argument(metavar="MODEL")],
    text: Annotated[str, typer.Argument(metavar="TEXT")],
    count: Annotated[int, option("N", "How many words to list.")] = 10,
) -> None:
    """List the words nearest to a word or text, in any spelling."""
    nearest = unigraphy.load(model).most_similar(text, count)
    for word, cosine in nearest:
        print(f"{word}\t{cosine:.3f}")
    if not nearest:
        log.warning("The model has no vector for '%s'.", text)

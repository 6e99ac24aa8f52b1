"""The commands that search a corpus, and that put a model to work on texts."""

import sys
from itertools import islice
from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.options import Json, flag, given, option
from unigraphy.cli.printing import show
from unigraphy.errors import UserError

app = typer.Typer()


@app.command()
def search(
    corpus: Annotated[str, typer.Argument(metavar="CORPUS")],
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="* is any letters, and ? is one.")],
    meaning: Annotated[
        str | None, option("MODEL", "Find the rows that say the same as the words, by this model.")
    ] = None,
    translation: Annotated[
        bool, flag("--translation", "The words are in the translations' language.")
    ] = False,
    exact: Annotated[bool, flag("--exact", "Find only this spelling.")] = False,
    source: Annotated[list[str] | None, option("NAME", "Only in this source. Repeat it for several.")] = None,
    variety: Annotated[
        list[str] | None, option("NAME", "Only in this variety. Repeat it for several.")
    ] = None,
    where: Annotated[
        list[str] | None,
        option("COLUMN=VALUE", "Only in rows with this value: author=Sahagún, year=1550..1600. Repeat it."),
    ] = None,
    tag: Annotated[
        list[str] | None, option("NAME", "Only words with this tag, such as NOUN. Repeat it for several.")
    ] = None,
    kept_only: Annotated[bool, flag("--kept-only", "Leave out the removed rows.")] = False,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="How many hits to show. In a search for words, 0 shows all."),
    ] = None,
    width: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Letters of context on each side.")
    ] = None,
    csv: Annotated[
        str | None, option("FILE", "Write every hit to this file, or to - for standard output.")
    ] = None,
    json: Json = False,
) -> None:
    """Find a word or phrase in any spelling, or find rows by their meaning."""
    from unigraphy.retrieval.sheets import Sheet, write_json
    from unigraphy.storage.sheets import write_csv

    query, found = " ".join(words), Sheet()
    options = given(
        translation=translation, source=source, variety=variety, where=where, tag=tag, kept_only=kept_only
    )
    if meaning and exact:
        raise UserError("--exact is for words, and cannot go with --meaning.")
    if meaning:
        found = unigraphy.search_by_meaning(corpus, query, meaning, **options, **given(count=limit))
        sections = found.sections()
    else:
        found = unigraphy.search(corpus, query, exact=exact, **options)
        sections = found.sections(**given(limit=limit, width=width))
    if csv == "-":
        write_csv(found.cells(), sys.stdout)
        return
    if csv:
        found.save(csv)
    if json:
        write_json(islice(found.records(), limit or None), sys.stdout)
    else:
        show(sections)


Table = Annotated[str | None, option("FILE", "Write the table: .csv, .tsv, .xlsx, .jsonl or .parquet.")]


@app.command()
def pair(
    a: Annotated[str, typer.Argument(metavar="A", help="A file, a folder or a corpus.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The other text.")],
    model: Annotated[str, option("DIR", "The model that compares them.")],
    out: Table = None,
    translation: Annotated[bool, flag("--translation", "B is in the translations' language.")] = False,
    threshold: Annotated[float | None, option("X", "The least score of a pair. The default is 0.5.")] = None,
    keyed: Annotated[bool, flag("--keyed", "Write each text as a row, with its pair's key.")] = False,
    column: Annotated[str | None, option("NAME", "The header or number of A's text column.")] = None,
    other_column: Annotated[str | None, option("NAME", "That of B's.")] = None,
    encoding: Annotated[str | None, option("NAME", "The files' encoding, if it is not detected.")] = None,
    wrapped: Annotated[bool, flag("--wrapped", "Join a text file's lines into paragraphs.")] = False,
    sentences: Annotated[bool, flag("--sentences", "Split rows into sentences.")] = False,
) -> None:
    """Find the rows of two unaligned texts that say the same."""
    _check_out(out)
    options = given(translation=translation, threshold=threshold, keyed=keyed, encoding=encoding)
    options |= given(column=column, other_column=other_column, wrapped=wrapped, sentences=sentences)
    found = unigraphy.pair(a, b, model, **options)
    if out:
        print(f"{found.save(out)}: {found.summary()}")
    else:
        show(found.sections())


@app.command()
def dictionary(
    corpus: Annotated[str, typer.Argument(metavar="CORPUS")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORD]...", help="Only these words.")] = None,
    model: Annotated[str | None, option("DIR", "A model, for equivalents and better translations.")] = None,
    out: Table = None,
    count: Annotated[
        int | None, option("N", "How many of the commonest words: 50,000, or 0 for all.")
    ] = None,
    examples: Annotated[int | None, option("N", "Examples for each word. The default is 2.")] = None,
) -> None:
    """Draft a dictionary: spellings, counts, likely translations, equivalents and examples."""
    _check_out(out)
    draft = unigraphy.dictionary(corpus, model, **given(words=words, count=count, examples=examples))
    if out:
        print(f"{draft.save(out)}: {len(draft):,} words")
    else:
        show(draft.sections())


def _check_out(out: str | None) -> None:
    from unigraphy.retrieval.sheets import check_out

    if out:
        check_out(out)

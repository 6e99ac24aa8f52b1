"""Commands for making a benchmark."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.options import given, option, paths

app = typer.Typer(name="benchmark", help="Make a benchmark that speakers rank.", no_args_is_help=True)


@app.command()
def build(
    texts: Annotated[list[str], typer.Argument(metavar="CORPUS|FILE...")],
    out: Annotated[str, option("DIR", "Where the blocks and the sheets go.")],
    blocks: Annotated[int, option("N", "How many blocks.")] = 30,
    candidates: Annotated[int, option("N", "How many candidates each block has.")] = 5,
    annotators: Annotated[int, option("N", "How many sheets, each in its own order.")] = 3,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Another seed gives other blocks.")] = 1,
) -> None:
    """Choose blocks from texts that have translations or keys, and write sheets to rank."""
    options = given(blocks=blocks, candidates=candidates, annotators=annotators, seed=seed)
    for file in unigraphy.build_benchmark(paths(texts), out, **options):
        print(file)


@app.command()
def collect(
    sheets: Annotated[list[str], typer.Argument(metavar="SHEET...")],
    out: Annotated[str, option("FILE", "The benchmark to write, as .tsv or .csv.")],
) -> None:
    """Turn filled sheets into a benchmark, and say how far the annotators agree."""
    agreement = unigraphy.collect_sheets(sheets, out)
    print(f"Wrote {out}.")
    if agreement:
        print(agreement)

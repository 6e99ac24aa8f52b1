"""The columns of a benchmark. After changing an option, run `make reference`."""

from typing import Any

from unigraphy.schemas.checking import Strict
from unigraphy.schemas.options import option
from unigraphy.schemas.sources import Column


def _column(name: str, holds: str) -> Any:
    return option(None, f"The column of {holds}, if it is not called `{name}`.", flag=f"--{name}-column")


class BenchmarkColumns(Strict):
    """Headers, or numbers from 1. Those that are named tell the benchmark's kind."""

    block: Column | None = _column("block", "a ranking's blocks")
    reference: Column | None = _column("reference", "a ranking's references")
    candidate: Column | None = _column("candidate", "a ranking's candidates")
    rank: Column | None = _column("rank", "the candidates' ranks")
    annotator: Column | None = _column("annotator", "a ranking's annotators")
    a: Column | None = _column("a", "each pair's first text")
    b: Column | None = _column("b", "each pair's second text")
    score: Column | None = _column("score", "the pairs' scores")
    key: Column | None = _column("key", "the keys of parallel texts")
    variety: Column | None = _column("variety", "the varieties of parallel texts")
    text: Column | None = _column("text", "parallel or translated texts")
    translation: Column | None = _column("translation", "the texts' translations")

"""Reading a benchmark file. Its columns tell its kind, and no row of it is ever dropped."""

import math
from collections import Counter, defaultdict
from itertools import dropwhile

import numpy as np

from unigraphy.errors import UserError
from unigraphy.eval.benchmarks import Benchmark, Block, Pairs, Parallel, Ranking, Variety
from unigraphy.formats.batches import HEADER_WITHIN
from unigraphy.formats.rows import TableRow, as_number, read_rows
from unigraphy.storage import Location, content_key

RANKING = ("block", "reference", "candidate", "rank")
PAIRS = ("a", "b", "score")
PARALLEL = ("key", "variety", "text")
MAX_CANDIDATES = 2_000


class _Texts(dict[str, int]):
    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))


def read_benchmark(file: Location, name: str | None = None, note: str | None = None) -> Benchmark:
    rows = read_rows(file, (RANKING, PARALLEL, PAIRS))
    columns = {column for row in rows for column in row.cells}
    name, texts = name or file.name, _Texts()
    key = content_key(name, [row.cells for row in rows])
    if columns >= set(RANKING):
        blocks = _blocks(rows, texts)
        return Ranking(name, note, key, list(texts), blocks)
    if columns >= set(PARALLEL):
        varieties, queries = _varieties(rows, texts, file)
        return Parallel(name, note, key, list(texts), varieties, queries)
    named = {cell.casefold() for row in rows[:HEADER_WITHIN] for cell in row.cells.values()}
    lacks_a_column = len(named & set(RANKING)) > 2 or len(named & set(PARALLEL[:2])) > 1
    if columns == {"1", "2", "3"} and not lacks_a_column:  # no header, or one with other names
        rows = [
            TableRow(row.file, row.line, dict(zip(PAIRS, row.cells.values(), strict=False))) for row in rows
        ]
        rows = list(dropwhile(lambda row: as_number(row.cells.get("score", "")) is None, rows))
    elif not columns >= set(PAIRS):
        rows = []
    if len(rows) < 2:
        raise UserError(
            f"{file} is not a benchmark. It needs the columns {', '.join(RANKING)}; "
            f"or {', '.join(PARALLEL)}; or {', '.join(PAIRS)} with two rows or more."
        )
    first, second = np.array([(texts[row["a"]], texts[row["b"]]) for row in rows]).T
    return Pairs(name, note, key, list(texts), first, second, np.array([row.number("score") for row in rows]))


def _blocks(rows: list[TableRow], texts: _Texts) -> list[Block]:
    by_block: dict[str, list[TableRow]] = defaultdict(list)
    name = ""
    for row in rows:
        name = row.cells.get("block") or name or row["block"]  # merged cells leave later rows empty
        by_block[name].append(row)
    return [_block(name, rows, texts) for name, rows in by_block.items()]


def _block(name: str, rows: list[TableRow], texts: _Texts) -> Block:
    reference = rows[0]["reference"]
    ranks: dict[tuple[str, int], dict[str, float]] = defaultdict(dict)
    listed: Counter[tuple[str, str]] = Counter()
    for row in rows:
        if row.cells.get("reference") not in (reference, "", None):
            raise UserError(f"{row.place}: block {name} has a second reference.")
        annotator, candidate = row.cells.get("annotator", "").casefold(), row["candidate"]
        listed[annotator, candidate] += 1
        ranks[candidate, listed[annotator, candidate]][annotator] = row.number("rank")
    annotators = {annotator for annotator, _ in listed}
    for (candidate, _), given in ranks.items():
        if absent := annotators - given.keys():
            raise UserError(f"{rows[0].place}: in block {name}, '{min(absent)}' did not rank '{candidate}'.")
    if not 2 <= len(ranks) <= MAX_CANDIDATES:
        raise UserError(f"{rows[0].place}: block {name} must have from 2 to {MAX_CANDIDATES:,} candidates.")
    candidates = np.array([texts[candidate] for candidate, _ in ranks])
    consensus = np.array([math.fsum(given.values()) / len(given) for given in ranks.values()])
    return Block(name, texts[reference], candidates, consensus)


def _varieties(rows: list[TableRow], texts: _Texts, file: Location) -> tuple[list[Variety], np.ndarray]:
    by_variety: dict[str, list[TableRow]] = defaultdict(list)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        by_variety[row["variety"].casefold()].append(row)
        counts[row["key"].casefold()][row["variety"].casefold()] += 1
    queries = {key: count.total() * (len(count) - 1) for key, count in counts.items()}
    if not any(queries.values()):
        raise UserError(f"{file}: no key is in two varieties.")
    numbers = {key: number for number, key in enumerate(sorted(queries, key=lambda key: not queries[key]))}
    varieties = [
        Variety(
            name,
            np.array([texts[row["text"]] for row in variety_rows]),
            np.array([numbers[row["key"].casefold()] for row in variety_rows]),
        )
        for name, variety_rows in by_variety.items()
    ]
    return varieties, np.array([queries[key] for key in numbers if queries[key]])

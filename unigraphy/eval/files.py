"""Reading a benchmark file. Its columns tell its kind, and no row of it is ever dropped."""

import math
from collections import Counter, defaultdict
from itertools import dropwhile

import numpy as np

from unigraphy.errors import UserError
from unigraphy.eval.benchmarks import Benchmark, Block, Pairs, Parallel, Ranking, Translated, Variety
from unigraphy.formats.batches import HEADER_WITHIN
from unigraphy.formats.readers import header_of, lacking
from unigraphy.formats.rows import TableRow, as_number, read_rows
from unigraphy.schemas.benchmarks import BenchmarkColumns
from unigraphy.storage import Location, content_key

RANKING = ("block", "reference", "candidate", "rank")
PAIRS = ("a", "b", "score")
PARALLEL = ("key", "variety", "text")
TRANSLATED = ("text", "translation")
KINDS = RANKING, PARALLEL, PAIRS, TRANSLATED
MAX_CANDIDATES = 2_000


class _Texts(dict[str, int]):
    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))


def read_benchmark(
    file: Location, name: str | None = None, note: str | None = None, headers: BenchmarkColumns | None = None
) -> Benchmark:
    given = headers.model_dump(exclude_none=True) if headers else {}
    rows = _named_rows(file, given) if given else read_rows(file, KINDS)
    columns = {column for row in rows for column in row.cells}
    name, texts = name or file.name, _Texts()
    key = content_key(name, [row.cells for row in rows])
    if columns >= set(RANKING):
        blocks = _blocks(rows, texts)
        return Ranking(name, note, key, list(texts), blocks)
    if columns >= set(PARALLEL):
        varieties, queries = _varieties(rows, texts, file)
        return Parallel(name, note, key, list(texts), varieties, queries)
    if columns >= set(TRANSLATED) and not columns >= set(PAIRS):
        translations = _Texts()
        pairs = np.unique([(translations[row["translation"]], texts[row["text"]]) for row in rows], axis=0)
        if len(texts) < 2:
            raise UserError(f"{file} needs two texts or more, for a translation to choose from.")
        return Translated(name, note, key, list(texts), pairs, translations=list(translations))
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
            f"or {', '.join(PARALLEL)}; or {', '.join(TRANSLATED)}; "
            f"or {', '.join(PAIRS)} with two rows or more. "
            "Columns with other headers can be named, as with --a-column."
        )
    first, second = np.array([(texts[row["a"]], texts[row["b"]]) for row in rows]).T
    return Pairs(name, note, key, list(texts), first, second, np.array([row.number("score") for row in rows]))


def _named_rows(file: Location, given: dict[str, str]) -> list[TableRow]:
    """Rows with only the columns of the kind that the given roles belong to, under the roles' names."""
    roles = {role for role in given if role != "annotator"}
    kinds = [kind for kind in KINDS if roles <= set(kind) and (kind == RANKING or roles == given.keys())]
    if not kinds:
        raise UserError(f"no kind of benchmark has the columns {' and '.join(given)} together.")
    if not all(map(str.isdecimal, given.values())):  # there is a header, so numbers stand for its names
        by_number = {str(number): name for number, name in enumerate(header_of(file), 1)}
        given = {role: by_number.get(column, column) for role, column in given.items()}
    rows = read_rows(file, [tuple(given.get(role, role) for role in kind) for kind in kinds])
    columns = {column for row in rows for column in row.cells}
    for kind in kinds:
        wanted = {role: role for role in kind} | given
        if columns >= set(wanted.values()):
            if kind == RANKING and "annotator" in columns:
                wanted.setdefault("annotator", "annotator")
            if (numbers := wanted.get("score") or wanted.get("rank") or "").isdecimal():  # skip any header
                rows = list(dropwhile(lambda row: as_number(row.cells.get(numbers, "")) is None, rows))
            return [
                TableRow(file, row.line, {role: row.cells.get(column, "") for role, column in wanted.items()})
                for row in rows
            ]
    found = {*header_of(file)}
    raise UserError(lacking(file, min(wanted.values(), key=found.__contains__)))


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

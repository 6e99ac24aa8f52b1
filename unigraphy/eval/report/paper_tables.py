"""The tables and figures of Guzmán-Landa et al., for whichever of them a job's scores allow."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unigraphy.eval.benchmarks import Benchmark, Ranking
from unigraphy.eval.naming import ALGORITHM, Names, algorithm, is_ours
from unigraphy.eval.report import grids
from unigraphy.eval.report.for_papers import as_svg, spreadsheet, tabular
from unigraphy.eval.report.templating import METRICS, render
from unigraphy.orthography.normalizer import UNCHANGED, shared_normalizer
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.scores import RAW, Effect, LeaderboardRow, Scores
from unigraphy.storage.paths import distinct

INTERVAL = "95% low", "95% high"


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]
    figure: str | None = None


def paper_tables(benchmarks: Sequence[Benchmark], scores: Scores, profile: Profile) -> dict[str, str]:
    """Each file's name and content. `storage/ownership.py` knows the names too."""
    names, tables = Names(scores.leaderboard), {"statistics": _statistics(benchmarks, profile)}
    tables |= {"effects": _effects(scores.effects), "differences": _differences(scores.effects, names)}
    stems = distinct([_file_stem(benchmark.name) for benchmark in benchmarks])
    for benchmark, stem in zip(benchmarks, map(_file_stem, stems), strict=True):
        ranked = [row for row in scores.leaderboard if row.benchmark == benchmark.name]
        metric = METRICS[benchmark.metric][0]
        tables |= {
            f"{stem}-ranking": _ranking(ranked, names),
            f"{stem}-by-dimension": _by_dimension(ranked, names, metric),
            f"{stem}-raw-unified": _raw_and_unified(ranked, scores.effects, names),
            f"{stem}-lsa": _lsa(ranked, names, metric),
        }
    files: dict[str, str] = {}
    for name, (headings, rows, figure) in tables.items():
        if rows:
            files |= {
                f"{name}.csv": spreadsheet([headings, *rows]),
                f"{name}.tex": tabular([headings, *rows]),
            }
            files |= {f"{name}.svg": figure} if figure else {}
    return files


def _file_stem(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"\.\w+(\.gz)?$", "", name).casefold()[:60])) or "benchmark"


def _ranking(ranked: Sequence[LeaderboardRow], names: Names) -> Table:
    """Tables 2 and 7: LLMs and others' models, beside the best of each of our algorithms in each spelling."""
    best: dict[object, LeaderboardRow] = {}
    for row in ranked:
        best.setdefault((row.settings["model"], row.settings["form"]) if is_ours(row) else row.model, row)
    shown = names.on([*best.values()])
    rows = [[row.model, row.score, row.low, row.high] for row in shown]
    return Table(["Model", "Score", *INTERVAL], rows, as_svg(shown))


def _by_dimension(ranked: Sequence[LeaderboardRow], names: Names, metric: str) -> Table:
    """Tables 3 to 5: a column for each algorithm, and a row for each text and dimension."""
    cells: dict[tuple[bool, str, int], dict[str, float]] = defaultdict(dict)
    for row in filter(is_ours, ranked):
        if (values := row.settings)["model"] != "lsa":
            text = names.describe(values, without=[*ALGORITHM, "dim"])
            cells[values["form"] != RAW, text, values["dim"]][algorithm(values)] = row.score
    algorithms = sorted({name for scores in cells.values() for name in scores})
    rows = [[text, dim, *map(scores.get, algorithms)] for (_, text, dim), scores in sorted(cells.items())]
    figure = _figure(grids.by_dimension(ranked, names, is_lsa=False), "dimensions", metric)
    return Table(["Text", "Dimensions", *algorithms], rows, figure)


def _lsa(ranked: Sequence[LeaderboardRow], names: Names, metric: str) -> Table:
    """Figures 3 and 4: a row for each pooling and text, and a column for each number of components."""
    lines = grids.by_dimension(ranked, names, is_lsa=True)
    components = sorted({dim for line in lines for dim, _ in line.points})
    rows = [[line.label, *map(dict(line.points).get, components)] for line in lines]
    return Table(["Components", *map(str, components)], rows, _figure(lines, "components", metric))


def _raw_and_unified(ranked: Sequence[LeaderboardRow], effects: Sequence[Effect], names: Names) -> Table:
    """Table 8, with each pair's difference."""
    rows = [
        [names[unified.model], raw.score, unified.score, pair.difference, pair.low, pair.high]
        for raw, unified, pair in grids.unified_pairs(ranked, effects)
    ]
    figure = _figure(
        grids.raw_against_unified(ranked, effects), "on raw spelling", "on unified spelling", True
    )
    return Table(["Model", "Raw", "Unified", "Difference", *INTERVAL], rows, figure)


def _figure(
    series: Sequence[grids.Series], x_title: str, y_title: str, is_square: bool = False
) -> str | None:
    titles = {"x_title": x_title, "y_title": y_title}
    return render("figure.svg", series=series, **titles, is_square=is_square) if series else None


def _statistics(benchmarks: Sequence[Benchmark], profile: Profile) -> Table:
    """Table 6, on the words as they are written."""
    rows, tokens_of = [], shared_normalizer(profile, UNCHANGED).tokens
    for benchmark in benchmarks:
        for part, texts in _parts(benchmark):
            tokens = [token for text in texts for token in tokens_of(text)]
            rows.append(
                [benchmark.name, part, len(texts), len(tokens), len({*tokens}), len(tokens) / len(texts)]
            )
    return Table(["Benchmark", "Part", "Texts", "Tokens", "Types", "Mean length"], rows)


def _parts(benchmark: Benchmark) -> Iterator[tuple[str, Sequence[str]]]:
    if isinstance(benchmark, Ranking):
        yield "references", [benchmark.texts[block.reference] for block in benchmark.blocks]
        yield "candidates", [benchmark.texts[at] for block in benchmark.blocks for at in block.candidates]
        return
    yield "texts", benchmark.texts
    if benchmark.translations:
        yield "translations", benchmark.translations


def _effects(effects: Sequence[Effect]) -> Table:
    rows = [
        [one.benchmark, one.setting, one.other, one.model, len(one.pairs), one.difference, one.low, one.high]
        for one in effects
    ]
    return Table(["Benchmark", "Setting", "From", "To", "Pairs", "Mean effect", *INTERVAL], rows)


def _differences(effects: Sequence[Effect], names: Names) -> Table:
    rows = [
        [
            one.benchmark,
            one.setting,
            names[pair.other],
            names[pair.model],
            pair.difference,
            pair.low,
            pair.high,
        ]
        for one in effects
        for pair in one.pairs
    ]
    return Table(["Benchmark", "Setting", "From", "To", "Difference", *INTERVAL], rows)

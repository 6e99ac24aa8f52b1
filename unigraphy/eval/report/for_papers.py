"""The leaderboard as a spreadsheet, a LaTeX table and a figure."""

import io
import re
from collections.abc import Callable, Iterable, Sequence

from unigraphy.errors import UserError
from unigraphy.eval.naming import Names
from unigraphy.eval.report.templating import render
from unigraphy.schemas.scores import LeaderboardRow
from unigraphy.storage import Location
from unigraphy.storage.ownership import check_free
from unigraphy.storage.sheets import write_csv

_COLUMNS = ("benchmark", "metric", "n", "model", "seeds", "score", "low", "high", "invalid", "trained_on")
_SYMBOLS = {"tau": r"$\tau$", "rho": r"$\rho$", "top1": "top 1"}
_IN_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # at the start of a row, these would belong to the \\ before
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def as_csv(leaderboard: Sequence[LeaderboardRow]) -> str:
    """Each setting has a column."""
    names, settings = Names(leaderboard), dict.fromkeys(name for one in leaderboard for name in one.columns())
    rows = [
        [
            *(getattr(one, name) for name in _COLUMNS),
            *((one.behind.low, one.behind.high) if one.behind else ("", "")),
            names[one.model],
            *map(one.columns().get, settings),
        ]
        for one in leaderboard
    ]
    return spreadsheet([[*_COLUMNS, "behind_low", "behind_high", "short_name", *settings], *rows])


def spreadsheet(rows: Iterable[Sequence[object]]) -> str:
    """CSV, with the byte-order mark by which Excel knows UTF-8."""
    write_csv(rows, stream := io.StringIO())
    return "\ufeff" + stream.getvalue()


def tabular(rows: Sequence[Sequence[object]]) -> str:
    """LaTeX for a table whose first row holds the headings. Columns of numbers are aligned to the right."""
    sides = ("l" if str in map(type, column) else "r" for column in zip(*rows[1:], strict=True))
    head, *body = (
        _row(
            [
                f"${cell:.3f}$" if isinstance(cell, float) else _text("" if cell is None else str(cell))
                for cell in row
            ]
        )
        for row in rows
    )
    lines = [rf"\begin{{tabular}}{{{''.join(sides)}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([r"% Needs \usepackage{booktabs}.", *lines, r"\end{tabular}", ""])


def as_latex(leaderboard: Sequence[LeaderboardRow]) -> str:
    """A row for each model, with the baselines last, and a column for each benchmark."""
    columns = _by_benchmark(leaderboard := Names(leaderboard).on(leaderboard))
    head = [f"{_text(name)} ({_SYMBOLS[ranked[0].metric]})" for name, ranked in columns.items()]
    lines = [r"\begin{tabular}{l" + "r" * len(columns) + "}", r"\toprule", _row(["Model", *head])]
    for is_baseline in (False, True):
        lines.append(r"\midrule")
        for model in dict.fromkeys(one.model for one in leaderboard if one.baseline == is_baseline):
            cells = [
                next((_cell(one, rows) for one in rows if one.model == model), "")
                for rows in columns.values()
            ]
            lines.append(_row([_text(model), *cells]))
    note = r"% Needs \usepackage{booktabs}. Bold: not told apart from the first. In brackets: 95%."
    return "\n".join([note, *lines, r"\bottomrule", r"\end{tabular}", ""])


def as_svg(leaderboard: Sequence[LeaderboardRow]) -> str:
    leaderboard = Names(leaderboard).on(leaderboard)
    return render("scores.svg", leaderboard=leaderboard, benchmarks=_by_benchmark(leaderboard))


FORMATS: dict[str, Callable[[Sequence[LeaderboardRow]], str]] = {
    "csv": as_csv,
    "tex": as_latex,
    "svg": as_svg,
}


def writer_for(file: Location) -> Callable[[Sequence[LeaderboardRow]], str]:
    if (ending := file.name.rpartition(".")[2].lower()) not in FORMATS:
        raise UserError(f"{file} must end in .{', .'.join(FORMATS)}.")
    check_free(file)
    return FORMATS[ending]


def _by_benchmark(leaderboard: Sequence[LeaderboardRow]) -> dict[str, list[LeaderboardRow]]:
    return {
        name: [one for one in leaderboard if one.benchmark == name]
        for name in dict.fromkeys(o.benchmark for o in leaderboard)
    }


def _cell(one: LeaderboardRow, ranked: Sequence[LeaderboardRow]) -> str:
    leader = next((row.behind.other for row in ranked if row.behind), None)
    leads = not one.behind.is_clear if one.behind else one.model == leader
    score = rf"\mathbf{{{one.score:.3f}}}" if leads else f"{one.score:.3f}"
    faults = [
        f", {count} {fault}"
        for fault, count in {"invalid": one.invalid, "trained on": one.trained_on}.items()
        if count
    ]
    return rf"${score}$ {{\footnotesize $[{one.low:.2f}, {one.high:.2f}]${''.join(faults)}}}"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _text(text: str) -> str:
    return re.sub(r"[\x00-\x20\x7f]+", " ", text).translate(_IN_LATEX)

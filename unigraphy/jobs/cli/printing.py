"""Results on standard output."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from unigraphy.errors import raise_failures

if TYPE_CHECKING:
    from unigraphy.jobs.run import Outcome
    from unigraphy.schemas.scores import Difference, Score, Standing


def printable(text: str) -> str:
    """Users' text on one line, and without the characters that would command a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def held_back(number: int, reason: str, job: str) -> str:
    return (
        f"Release {number} is held back: {reason}. To accept it, run: unigraphy releases {job} --use {number}"
    )


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]], numbers_from: int = 1) -> None:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    for row in (headings, ["─" * width for width in widths], *rows):
        cells = [
            cell.rjust(width) if at >= numbers_from else cell.ljust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        print(printable("  ".join(cells).rstrip()))


def print_json(scores: Sequence[Score]) -> None:
    from unigraphy.schemas.scores import as_json

    print(as_json(scores), end="")


def print_standings(standings: Sequence[Standing]) -> None:
    from unigraphy.schemas.scores import verdict

    for benchmark in dict.fromkeys(one.benchmark for one in standings):
        ranked = [one for one in standings if one.benchmark == benchmark]
        rows = [
            (
                one.label,
                f"{one.score:.3f}",
                f"{one.low:.3f} to {one.high:6.3f}",
                one.behind.summary if one.behind else "",
                f"{one.coverage['missing']:.0%}" if one.coverage else "",
            )
            for one in ranked
        ]
        print(f"\n{printable(verdict(ranked))}")
        title = f"{benchmark} (n = {ranked[0].n:,})"
        print_table((title, ranked[0].metric, "95% interval", "from the first", "missing"), rows)


def print_differences(title: str, differences: Sequence[Difference]) -> None:
    rows = [
        (one.model, one.benchmark, f"{one.difference:+.3f}", f"{one.low:+.3f} to {one.high:+.3f}")
        for one in differences
    ]
    if rows:
        print()
        print_table((title, "", "difference", "95% interval"), rows, numbers_from=2)


def print_outcome(outcome: Outcome, as_json: bool = False) -> None:
    """The scores of the models that have them, and then the fault of any that has not."""
    if as_json:
        print_json(outcome.scores)
    else:
        print_standings(outcome.measured.standings)
    raise_failures(outcome.failures)

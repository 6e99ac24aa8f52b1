"""Results on standard output."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import unigraphy
from unigraphy.errors import raise_failures
from unigraphy.results import Grid, Section, as_text

if TYPE_CHECKING:
    from unigraphy.jobs.run import Outcome
    from unigraphy.schemas.scores import Difference, Score


def show(sections: Iterable[Section]) -> None:
    for section in sections:
        print(as_text([section]))


def held_back(number: int, reason: str, job: str) -> str:
    return (
        f"Release {number} is held back: {reason}. To accept it, run: unigraphy releases {job} --use {number}"
    )


def print_json(scores: Sequence[Score]) -> None:
    from unigraphy.schemas.scores import as_json

    print(as_json(scores), end="")


def print_differences(title: str, differences: Sequence[Difference]) -> None:
    rows = [
        (one.model, one.benchmark, f"{one.difference:+.3f}", f"{one.low:+.3f} to {one.high:+.3f}")
        for one in differences
    ]
    if rows:
        show(["", Grid((title, "", "difference", "95% interval"), rows, text_columns=2)])


def print_outcome(outcome: Outcome, as_json: bool = False) -> None:
    """The scores of the models that have them, and then the fault of any that has not."""
    if as_json:
        print_json(outcome.scores)
    else:
        show(unigraphy.Evaluation(outcome.measured).sections())
    raise_failures(outcome.failures)

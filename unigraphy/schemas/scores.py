"""Scores, as `scores.json` and `eval --json` list them."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from pydantic import Field

from unigraphy.schemas.checking import Strict
from unigraphy.schemas.manifests import Record

SPELLING_SETTINGS = "form", "normalize"
"""The settings that say which spelling a model reads: ours, and anyone else's."""
RAW = "none"


class Score(Strict):
    model: str
    benchmark: str
    metric: Literal["tau", "rho", "top1"]
    score: float
    low: float
    high: float
    """The upper end of the 95% interval, of which `low` is the lower."""
    n: int
    """How many blocks, pairs or keys the benchmark has."""
    baseline: bool = False
    coverage: dict[str, float] | None = None
    """The shares of the benchmark's words that are known, built from subwords and missing."""
    trained_on: int = 0
    """How many of the benchmark's texts were rows of the model's corpus."""
    invalid: int = 0
    """How many of an LLM's answers were not a permutation, and counted 0."""
    answered_by: str | None = None
    family: str | None = None
    """Models that differ only in their seed have the same."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """How it was trained. For someone else's model, only `normalize`: the spelling that it was given."""
    learned_from: str | None = None
    """Models that were trained on the same rows have the same."""
    version: Literal[1] = 1

    def columns(self) -> dict[str, Any]:
        """The settings, as the cells of a table whose `model` column is taken."""
        return {
            "algorithm" if name == "model" else name: ",".join(value) if isinstance(value, list) else value
            for name, value in self.settings.items()
        }


class Difference(Strict):
    """`model` less `other`, paired, with its 95% interval."""

    model: str
    other: str
    benchmark: str
    difference: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        return not self.low <= 0 <= self.high

    @property
    def summary(self) -> str:
        return f"{self.difference:+.3f} ± {self.high - self.difference:.3f}"


class Effect(Difference):
    """What changing one setting does: the mean over the `pairs` of models that differ in nothing else.

    `model` and `other` hold the setting's two values.
    """

    setting: str
    pairs: list[Difference]

    @property
    def is_of_unifying(self) -> bool:
        return self.setting in SPELLING_SETTINGS and self.other == RAW

    @property
    def finding(self) -> str:
        """The effect of unifying, in plain words."""
        whose = "Unifying" if self.setting == "form" else "Our normalizer, before others' models,"
        outcome = "helped" if self.low > 0 else "hurt" if self.high < 0 else "made no clear difference"
        return (
            f"{whose} {outcome} on {self.benchmark}: {self.difference:+.3f} in the {self.model} spelling "
            f"(95% interval {self.low:+.3f} to {self.high:+.3f}). The score rose in "
            f"{sum(pair.difference > 0 for pair in self.pairs)} of {len(self.pairs)} pairs of models."
        )


class LeaderboardRow(Score):
    """The mean of a model's seeds."""

    seeds: int
    behind: Difference | None = None
    """The paired difference from the benchmark's leader."""

    def columns(self) -> dict[str, Any]:
        return {name: cell for name, cell in super().columns().items() if name != "seed"}

    @property
    def label(self) -> str:
        seeds = f" ({self.seeds} seeds)" if self.seeds > 1 else ""
        invalid = f" ({self.invalid} invalid)" if self.invalid else ""
        return self.model + seeds + invalid


def verdict(ranked: Sequence[LeaderboardRow]) -> str:
    """What one benchmark's leaderboard allows us to say."""
    compared = [one.behind for one in ranked if one.behind]
    tied = [one.model for one in compared if not one.is_clear]
    if not compared:
        return ""
    if not tied:
        return f"{compared[0].other} is clearly ahead of the rest."
    named = ", ".join(tied) if len(tied) <= 3 else f"{len(tied)} others"
    return f"{compared[0].other} cannot be told apart from {named} on this benchmark."


class Scores(Record):
    leaderboard: list[LeaderboardRow] = Field(default_factory=list)
    effects: list[Effect] = Field(default_factory=list)
    scores: list[Score] = Field(default_factory=list)
    measures: list[list[float]] = Field(default_factory=list)
    """For each score, the number of each block, pair or key that it follows from."""
    seconds: float = 0

    def runs(self, model: str, benchmark: str) -> tuple[str, list[np.ndarray]]:
        both = zip(self.scores, self.measures, strict=True)
        return model, [
            np.array(measures) for one, measures in both if (one.model, one.benchmark) == (model, benchmark)
        ]

    @classmethod
    def join(cls, parts: Sequence[Scores]) -> Scores:
        return cls.model_construct(
            scores=[score for part in parts for score in part.scores],
            measures=[measures for part in parts for measures in part.measures],
            seconds=sum(part.seconds for part in parts),
        )


def as_json(scores: Iterable[Score]) -> str:
    return json.dumps([score.model_dump() for score in scores], indent=1, ensure_ascii=False) + "\n"

"""The lines and points that a grid of models gives, for the report and for a paper."""

import colorsys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from unigraphy.eval.naming import Names, algorithm, is_ours
from unigraphy.schemas.scores import RAW, Difference, Effect, LeaderboardRow

COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c564b", "#7f7f7f"
"""Most are from Okabe and Ito, "Color Universal Design", and readers who are colour-blind tell them apart."""

Points = list[tuple[float, float]]


class Series(NamedTuple):
    label: str
    colour: str
    is_raw: bool
    points: Points


def by_dimension(ranked: Sequence[LeaderboardRow], names: Names, is_lsa: bool) -> list[Series]:
    """A line of (dimensions, score) for each set of models that differ in nothing else.

    LSA has a plot of its own, since its components are counted on another scale.
    """
    lines: dict[tuple[str, bool], Points] = defaultdict(list)
    for row in filter(is_ours, ranked):
        if (row.settings["model"] == "lsa") == is_lsa:
            label = names.describe(row.settings, without=["dim"])
            lines[label, row.settings["form"] == RAW].append((row.settings["dim"], row.score))
    return _coloured({line: points for line, points in lines.items() if len(points) > 1})


def raw_against_unified(ranked: Sequence[LeaderboardRow], effects: Sequence[Effect]) -> list[Series]:
    """For each algorithm, a point of (raw score, unified score) for each pair of models."""
    points: dict[tuple[str, bool], Points] = defaultdict(list)
    for raw, unified, _ in unified_pairs(ranked, effects):
        label = algorithm(raw.settings) if is_ours(raw) else raw.model
        points[label, False].append((raw.score, unified.score))
    return _coloured(points)


def unified_pairs(
    ranked: Sequence[LeaderboardRow], effects: Sequence[Effect]
) -> list[tuple[LeaderboardRow, LeaderboardRow, Difference]]:
    """Each model on raw spelling, its twin on a unified one, and their difference."""
    rows = {(row.benchmark, row.model): row for row in ranked}
    pairs = [pair for effect in effects if effect.is_of_unifying for pair in effect.pairs]
    return [
        (rows[pair.benchmark, pair.other], rows[pair.benchmark, pair.model], pair)
        for pair in pairs
        if (pair.benchmark, pair.model) in rows
    ]


def _coloured(lines: Mapping[tuple[str, bool], Points]) -> list[Series]:
    return [
        Series(label, _colour(at, len(lines)), is_raw, sorted(points))
        for at, ((label, is_raw), points) in enumerate(sorted(lines.items()))
    ]


def _colour(at: int, count: int) -> str:
    if count <= len(COLOURS):
        return COLOURS[at]
    levels = colorsys.hls_to_rgb(at / count, 0.55 if at % 2 else 0.36, 0.7)
    return "#" + bytes(round(255 * level) for level in levels).hex()

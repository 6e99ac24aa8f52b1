"""Scores as the public calls return them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.effects import effects
from unigraphy.eval.leaderboard import leaderboard
from unigraphy.eval.report.for_papers import writer_for
from unigraphy.results import Grid, Results, Section
from unigraphy.schemas.scores import Effect, LeaderboardRow, Score, Scores, verdict
from unigraphy.storage import Location, PathLike
from unigraphy.storage.ownership import user_named


class Leaderboard(Results[LeaderboardRow]):
    """For each benchmark, a row for each model with its seeds taken together, the best first."""

    def records(self) -> list[dict[str, Any]]:
        gaps = ({f"behind_{end}": getattr(row.behind, end, None) for end in ("low", "high")} for row in self)
        return [record | gap for record, gap in zip(_with_settings(self), gaps, strict=True)]

    def sections(self) -> Iterator[Section]:
        for benchmark in dict.fromkeys(row.benchmark for row in self):
            ranked = [row for row in self if row.benchmark == benchmark]
            cells = [
                (
                    row.label,
                    f"{row.score:.3f}",
                    f"{row.low:.3f} to {row.high:6.3f}",
                    row.behind.summary if row.behind else "",
                    f"{row.coverage['missing']:.0%}" if row.coverage else "",
                )
                for row in ranked
            ]
            title = f"{benchmark} (n = {ranked[0].n:,})"
            yield from ("", verdict(ranked))
            yield Grid((title, ranked[0].metric, "95% interval", "from the first", "missing"), cells)

    def save(self, file: PathLike) -> Location:
        """Write it for a paper. Nothing that exists is overwritten.

        Args:
            file: A spreadsheet (`.csv`), a LaTeX table (`.tex`) or a figure (`.svg`).
        """
        write = writer_for(place := Location.parse(file))
        with user_named(place):
            place.write_bytes(write(self).encode())
        return place


class Effects(Results[Effect]):
    """What changing one setting does, on average over the `pairs` of models that differ in nothing else."""

    def records(self) -> list[dict[str, Any]]:
        return [
            {"benchmark": one.benchmark, "setting": one.setting, "from": one.other, "to": one.model}
            | {"pairs": len(one.pairs)}
            | one.model_dump(include={"difference", "low", "high"})
            for one in self
        ]


class Evaluation(Results[Score]):
    """A list with a score for each model and benchmark. It prints as its leaderboard."""

    def __init__(
        self, scores: Scores, benchmarks: Sequence[Benchmark] = (), failures: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(scores.scores)
        self._scores, self._benchmarks = scores, benchmarks
        self.failures = dict(failures or {})
        """Why each LLM or endpoint that has no score failed."""

    @cached_property
    def leaderboard(self) -> Leaderboard:
        """The scores with each model's seeds taken together, as `compare` gives them."""
        return Leaderboard(self._scores.leaderboard or leaderboard(self._benchmarks, self._scores))

    @cached_property
    def effects(self) -> Effects:
        """The paired effect of each setting in which two of the models alone differ."""
        return Effects(self._scores.effects or effects(self._benchmarks, self._scores))

    def records(self) -> list[dict[str, Any]]:
        return _with_settings(self)

    def sections(self) -> Iterator[Section]:
        yield from self.leaderboard.sections()
        if findings := [effect.finding for effect in self.effects if effect.is_of_unifying]:
            yield from ("", *findings)

    def save(self, file: PathLike) -> Location:
        """Write the leaderboard for a paper. Nothing that exists is overwritten.

        Args:
            file: A spreadsheet (`.csv`), a LaTeX table (`.tex`) or a figure (`.svg`).
        """
        return self.leaderboard.save(file)


def _with_settings(scores: Sequence[Score]) -> list[dict[str, Any]]:
    """Every setting is a column, which is empty where a model has no such setting."""
    empty = dict.fromkeys(name for score in scores for name in score.columns())
    return [score.model_dump(exclude={"behind", "settings"}) | empty | score.columns() for score in scores]

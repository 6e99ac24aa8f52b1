"""What `normalizer eval` and `tagger eval` find. Every share is from 0 to 1."""

from collections.abc import Iterator
from typing import Any

from unigraphy.results import Grid, Result, Section, percent
from unigraphy.schemas.checking import Strict
from unigraphy.schemas.manifests import Record

MOST_DETAILED = 3  # taggers: with more, only the best one's labels are printed


class NormalizerScore(Strict):
    source: str
    method: str
    trained_on: str
    words: int
    accuracy: float
    variants: float | None
    """The accuracy on the words that had to change."""
    unseen: float | None
    word_error_rate: float
    character_error_rate: float


class NormalizerStudy(Result, Record):
    scores: list[NormalizerScore]
    groups: dict[str, list[str]]
    """The sources of each group that was tried."""
    recommended: list[list[str]]
    """The sources that should share a model."""

    def records(self) -> list[dict[str, Any]]:
        return [score.model_dump() for score in self.scores]

    def sections(self) -> Iterator[Section]:
        rows = []
        for score in self.scores:
            shares = (
                score.accuracy,
                score.variants,
                score.unseen,
                score.word_error_rate,
                score.character_error_rate,
            )
            rows.append(
                (score.source, score.method, score.trained_on, f"{score.words:,}", *map(percent, shares))
            )
        headings = ("Text", "Method", "Trained on", "Words", "Right", "Variants", "Unseen", "WER", "CER")
        yield Grid(headings, rows, text_columns=3)
        if (texts := sum(map(len, self.recommended))) > 1:
            yield ""
            yield from (f"{group}: {', '.join(names)}" for group, names in self.groups.items())
            scope = {1: "all the texts", texts: "each text"}.get(len(self.recommended), "each group")
            yield f"Recommended: one model for {scope}."


class LabelScore(Strict):
    label: str
    words: int
    precision: float
    recall: float
    f1: float


class TaggerScore(Strict):
    method: str
    words: int
    accuracy: float
    deviation: float
    """The standard deviation of the accuracy between folds."""
    known: float | None
    unknown: float | None
    mean_rank: float
    labels: list[LabelScore]


class Contrast(Strict):
    first: str
    second: str
    p: float


class TaggerStudy(Result, Record):
    folds: int
    scores: list[TaggerScore]
    friedman_p: float | None
    wilcoxon: list[Contrast]

    def records(self) -> list[dict[str, Any]]:
        return [score.model_dump(exclude={"labels"}) for score in self.scores]

    def sections(self) -> Iterator[Section]:
        best = self.scores[0]
        p_values = {frozenset((test.first, test.second)): f"{test.p:.2g}" for test in self.wilcoxon}
        rows = [
            (
                score.method,
                *map(percent, (score.accuracy, score.deviation, score.known, score.unknown)),
                f"{score.mean_rank:.2f}",
                p_values.get(frozenset((best.method, score.method)), ""),
            )
            for score in self.scores
        ]
        yield Grid(
            ("Method", "Right", "±", "Known", "Unknown", "Mean rank", "Wilcoxon p, from the first"), rows
        )
        friedman = "" if self.friedman_p is None else f" Friedman's test: p = {self.friedman_p:.2g}."
        yield ""
        yield f"{best.words:,} words, in {self.folds:,} {'fold' if self.folds == 1 else 'folds'}.{friedman}"
        for score in self.scores if len(self.scores) <= MOST_DETAILED else [best]:
            rows = [
                (label.label, f"{label.words:,}", *map(percent, (label.precision, label.recall, label.f1)))
                for label in score.labels
            ]
            yield from ("", Grid((score.method, "Words", "Precision", "Recall", "F1"), rows))

"""Scoring taggers side by side, and testing their differences."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from unigraphy.eval.folds import split
from unigraphy.schemas.studies import Contrast, LabelScore, TaggerScore, TaggerStudy
from unigraphy.supervised.batching import in_batches
from unigraphy.supervised.fewshot import LlmSettings
from unigraphy.supervised.methods import asking
from unigraphy.tagging.data import Learned, Tagged, TrainingData
from unigraphy.tagging.searches import SEARCHES
from unigraphy.tagging.tagger import kind_of, searching

PAPER = [
    name + odds
    for name, search in SEARCHES.items()
    for odds in (("", ":0.3", ":0.5", ":0.7") if search.follows_best else ("",))
]
"""The sixteen rows of Sierra Martínez et al.'s Table 7."""


class Outcome(NamedTuple):
    gold: str
    given: str
    is_known: bool | None


Tally = Counter[Outcome]


@dataclass(frozen=True)
class Trial:
    methods: Sequence[str]
    runs: int
    """How often each random search is repeated, each time with another seed."""
    llm_settings: LlmSettings | None

    def __call__(self, data: TrainingData, test: Sequence[Tagged]) -> dict[str, Tally]:
        models = {kind: asking(kind.learn(data), self.llm_settings) for kind in {*map(kind_of, self.methods)}}
        known, first = (
            {word.lower() for sentence in data.sentences for word in sentence.words},
            data.hyperparameters.seed,
        )
        tallies = {method: Tally() for method in self.methods}
        for method in self.methods:
            for seed in range(first, first + self.runs_of(method)):
                tallies[method] += tally(searching(models[kind_of(method)], method, seed), test, known)
        return tallies

    def on_fold(self, data: TrainingData, folds: Sequence[int], fold: int) -> dict[str, Tally]:
        train, test = split(data.sentences, folds, fold)
        return self(replace(data, sentences=train), test)

    def runs_of(self, method: str) -> int:
        return self.runs if method.partition(":")[0] in SEARCHES else 1


def tally(model: Learned, test: Sequence[Tagged], known: set[str] | None) -> Tally:
    given = in_batches(model.tag, [sentence.words for sentence in test])
    return Counter(
        Outcome(gold, tag, word.lower() in known if known else None)
        for sentence, tags in zip(test, given, strict=True)
        for word, gold, tag in zip(sentence.words, sentence.tags, tags, strict=True)
    )


def study(folds: Sequence[dict[str, Tally]], trial: Trial) -> TaggerStudy:
    """The tests take each fold's accuracy, averaged over the runs, as one observation."""
    from scipy import stats

    methods = list(folds[0])
    by_fold = np.array([[_accuracy(fold[method]) for fold in folds] for method in methods])
    ranks = stats.rankdata(-by_fold, axis=0).mean(axis=1)
    scores = [
        _score(method, _sum(fold[method] for fold in folds), trial.runs_of(method), accuracies, rank)
        for method, accuracies, rank in zip(methods, by_fold, ranks, strict=True)
    ]
    contrasts = [
        Contrast(first=methods[a], second=methods[b], p=_wilcoxon(by_fold[a] - by_fold[b]))
        for a, b in combinations(range(len(methods)), 2)
        if len(folds) > 1
    ]
    can_rank = len(methods) > 2 and len(folds) > 1 and np.ptp(by_fold, axis=0).any()
    return TaggerStudy(
        folds=len(folds),
        scores=sorted(scores, key=lambda score: -score.accuracy),
        friedman_p=stats.friedmanchisquare(*by_fold).pvalue if can_rank else None,
        wilcoxon=contrasts,
    )


def _wilcoxon(differences: np.ndarray) -> float:
    from scipy import stats

    return stats.wilcoxon(differences).pvalue if differences.any() else 1


def _sum(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for one in tallies:
        total.update(one)
    return total


def _accuracy(counts: Tally, is_known: bool | None = None) -> float | None:
    chosen = {one: count for one, count in counts.items() if is_known in (None, one.is_known)}
    return (
        sum(n for one, n in chosen.items() if one.gold == one.given) / sum(chosen.values())
        if chosen
        else None
    )


def _score(method: str, counts: Tally, runs: int, by_fold: np.ndarray, rank: float) -> TaggerScore:
    gold, given, right = Counter[str](), Counter[str](), Counter[str]()
    for one, count in counts.items():
        gold[one.gold] += count
        given[one.given] += count
        right[one.gold] += count * (one.gold == one.given)
    labels = [
        LabelScore(
            label=label,
            words=count // runs,
            precision=right[label] / max(1, given[label]),
            recall=right[label] / count,
            f1=2 * right[label] / (count + given[label]),
        )
        for label, count in gold.most_common()
    ]
    return TaggerScore(
        method=method,
        words=gold.total() // runs,
        accuracy=right.total() / gold.total(),
        deviation=by_fold.std(ddof=len(by_fold) > 1),
        known=_accuracy(counts, True),
        unknown=_accuracy(counts, False),
        mean_rank=rank,
        labels=labels,
    )

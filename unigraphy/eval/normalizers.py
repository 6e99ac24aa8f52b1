"""Scoring learned normalizers, and Estarrona et al.'s study of which texts should share one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from rapidfuzz.distance import Levenshtein

from unigraphy.errors import UserError
from unigraphy.eval.folds import Run, folds_of, split
from unigraphy.orthography.learned.data import Learned, TrainingData, sides
from unigraphy.orthography.learned.normalizer import METHODS
from unigraphy.orthography.learned.pairs import Passage
from unigraphy.orthography.learned.units import TOKEN, covering
from unigraphy.schemas.studies import NormalizerScore, NormalizerStudy
from unigraphy.supervised.batching import in_batches
from unigraphy.supervised.fewshot import LlmSettings
from unigraphy.supervised.methods import asking

BASELINES = ("unchanged", "memorized")
ALONE, GROUP, ALL = "the text", "its group", "everything"
TOGETHER = "all texts"
ALIKE = 0.5  # the cosine of two texts' changes, on average, within a group

Names = tuple[str, ...]
Tally = Counter[str]
Tallies = dict[tuple[str, str], Tally]
"""A tally of right and wrong words for each source and method."""


@dataclass(frozen=True)
class Trial:
    data: TrainingData
    """The lexicon and the hyperparameters. Each fold puts in its own training passages."""
    llm_settings: LlmSettings | None

    def __call__(self, methods: Iterable[str], train: Sequence[Passage], test: Sequence[Passage]) -> Tallies:
        data = replace(self.data, passages=[passage.units for passage in train])
        seen, found = {original for passage in train for original, _ in passage.units}, Tallies()
        for method in methods:
            found |= tally(method, asking(METHODS[method].learn(data), self.llm_settings), test, seen)
        return found


def tally(name: str, model: Learned, test: Sequence[Passage], seen: Collection[str] | None) -> Tallies:
    found: Tallies = defaultdict(Counter)
    outputs = in_batches(model.units, [sides(passage.units)[0].split(" ") for passage in test])
    for passage, output in zip(test, outputs, strict=True):
        counts = found[passage.source, name]
        by_unit = covering(output, (original.count(" ") + 1 for original, _ in passage.units))
        for (original, standard), given in zip(passage.units, by_unit, strict=True):
            kinds = {"words": True, "variants": original != standard, "unseen": seen and original not in seen}
            for kind in (kind for kind, applies in kinds.items() if applies and _is_word(original)):
                counts[kind] += 1
                counts[f"right {kind}"] += bool(given) and sides(given)[1] == standard
        gold, new = ([*filter(_is_word, TOKEN.findall(sides(units)[1]))] for units in (passage.units, output))
        for kind, (first, second) in {
            "tokens": (gold, new),
            "letters": (" ".join(gold), " ".join(new)),
        }.items():
            counts[kind] += len(first)
            counts[f"wrong {kind}"] += Levenshtein.distance(first, second)
    return dict(found)


def _is_word(token: str) -> bool:
    return any(map(str.isalpha, token))


def scores(tallies: Iterable[Tallies], trained_on: str) -> list[NormalizerScore]:
    """A score for each source, and one for all together if there are several."""
    sums: Tallies = defaultdict(Counter)
    for key, counts in chain.from_iterable(map(dict.items, tallies)):
        sums[key].update(counts)
    if len({source for source, _ in sums}) > 1:
        for (_, method), counts in list(sums.items()):
            sums[TOGETHER, method].update(counts)
    return [
        NormalizerScore(
            source=source,
            method=method,
            trained_on="" if method == BASELINES[0] else trained_on,
            words=counts["words"],
            accuracy=counts["right words"] / max(1, counts["words"]),
            variants=counts["right variants"] / counts["variants"] if counts["variants"] else None,
            unseen=counts["right unseen"] / counts["unseen"] if counts["unseen"] else None,
            word_error_rate=counts["wrong tokens"] / max(1, counts["tokens"]),
            character_error_rate=counts["wrong letters"] / max(1, counts["letters"]),
        )
        for (source, method), counts in sums.items()
    ]


def study(
    passages: Sequence[Passage], methods: Sequence[str], folds: int, trial: Trial, run: Run
) -> NormalizerStudy:
    """Each text is cut into folds. A fold is held out of every text at once, so the scopes share a test."""
    texts: dict[str, list[Passage]] = defaultdict(list)
    for passage in passages:
        texts[passage.source].append(passage)
    groups = _varieties(texts) or _alike(texts)
    scopes: dict[str, list[Names]] = {}
    for scope, sets in {
        ALONE: [[name] for name in texts],
        ALL: [[*texts]],
        GROUP: [*groups.values()],
    }.items():
        if [*map(tuple, sets)] not in scopes.values():
            scopes[scope] = [*map(tuple, sets)]

    calls = {
        (names, fold): call
        for names in dict.fromkeys(chain(*scopes.values()))
        for fold, call in enumerate(_calls([texts[name] for name in names], methods, folds, trial))
    }
    results = dict(zip(calls, run(list(calls.values())), strict=True))
    found = [
        score
        for scope in (ALONE, GROUP, ALL)
        for score in scores(
            (tallies for (names, _), tallies in results.items() if names in scopes.get(scope, ())), scope
        )
        if scope == ALONE or score.method not in BASELINES
    ]
    found.sort(key=lambda score: [*texts, TOGETHER].index(score.source))
    overall = [score for score in found if score.method == methods[0] and score.source == found[-1].source]
    best = max(reversed(overall), key=lambda score: score.accuracy).trained_on or ALONE
    return NormalizerStudy(scores=found, groups=groups, recommended=[list(names) for names in scopes[best]])


def _calls(
    texts: list[list[Passage]], methods: Sequence[str], folds: int, trial: Trial
) -> Iterator[Callable]:
    if short := [passages[0].source for passages in texts if len(passages) < 2]:
        raise UserError(f"{short[0]} has one sentence, which cannot be cut into folds. Give a --test file.")
    numbers = [number for passages in texts for number in folds_of([""] * len(passages), folds)]
    for fold in sorted(set(numbers)):
        yield partial(
            trial, [*BASELINES * (len(texts) == 1), *methods], *split([*chain(*texts)], numbers, fold)
        )


def _varieties(texts: Mapping[str, Sequence[Passage]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name, passages in texts.items():
        groups[passages[0].variety or name].append(name)
    return dict(groups) if any(passages[0].variety for passages in texts.values()) else {}


def _alike(texts: Mapping[str, Sequence[Passage]]) -> dict[str, list[str]]:
    """Where no variety is given, texts form a group if their letters change in the same ways."""
    from scipy.cluster.hierarchy import fclusterdata
    from sklearn.feature_extraction import DictVectorizer

    labels = [1]
    if len(texts) > 1:
        changes = DictVectorizer(sparse=False).fit_transform(map(_changes, texts.values())) ** 0.5
        labels = fclusterdata(changes, 1 - ALIKE, "distance", "cosine", method="average").tolist()
    groups = defaultdict(list)
    for name, label in zip(texts, labels, strict=True):
        groups[label].append(name)
    return {f"group {number}": names for number, names in enumerate(groups.values(), 1)}


def _changes(passages: Sequence[Passage]) -> Counter[str]:
    changes = Counter({"none": 1})
    for old, new in {unit for passage in passages for unit in passage.units}:
        edits = (edit for edit in Levenshtein.opcodes(old, new) if edit.tag != "equal")
        changes.update(f"{old[e.src_start : e.src_end]}>{new[e.dest_start : e.dest_end]}" for e in edits)
    return changes

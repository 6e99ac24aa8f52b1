"""Scores for a model, and for the baselines that stand beside it."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import xxhash

from unigraphy.arrays import numbered
from unigraphy.embeddings.model import Coverage, Model
from unigraphy.eval.benchmarks import Benchmark, Vectors
from unigraphy.eval.metrics import margin
from unigraphy.orthography.columns import fingerprints
from unigraphy.orthography.normalizer import FOLD, shared_normalizer
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.scores import Score, Scores
from unigraphy.storage import content_key

LETTERS, CHANCE = "character TF-IDF", "chance"


def score_model(name: str, model: Model, benchmarks: Sequence[Benchmark]) -> Scores:
    scores, rows_seen = [], xxhash.xxh3_64_hexdigest(model.fingerprints.tobytes())
    learned_from = content_key(model.profile.model_dump(), rows_seen)
    family = content_key(model.settings.model_dump(exclude={"seed", "threads"}), learned_from)
    settings = {key: value for key, value in model.settings.values().items() if key != "threads"}
    if model.settings.task:
        settings["vocabulary"] = []  # it is the task's, and long
    for benchmark in benchmarks:
        scores.append(
            _measure(
                name,
                benchmark,
                encode(model, benchmark),
                coverage=shares_of(model.coverage(benchmark.texts)),
                trained_on=_trained_on(model, benchmark),
                family=family,
                settings=settings,
                learned_from=learned_from,
            )
        )
    return Scores.join(scores)


def shares_of(coverage: Coverage) -> dict[str, float]:
    return {way: count / max(1, sum(coverage)) for way, count in coverage._asdict().items()}


def encode(model: Model, benchmark: Benchmark) -> np.ndarray:
    """A model that has no translations' side reads translations as it would any text."""
    translations = (model.translations or model).encode(benchmark.translations)
    return np.vstack([model.encode(benchmark.texts), translations])


def _trained_on(model: Model, benchmark: Benchmark) -> int:
    """How many of the benchmark's texts were rows of the model's corpus, or sentences inside its rows."""
    rows = fingerprints(benchmark.texts, model.profile)
    is_seen = np.isin(rows, model.fingerprints) & (rows != 0)
    # Once a sentence has been kept out, its runs of words can only have come from several other rows.
    if model.passages and not model.passages.excludes(benchmark.texts_key):
        is_seen |= model.passages.holds(
            [*map(shared_normalizer(model.profile, FOLD).tokens, benchmark.texts)]
        )
    return int(is_seen.sum())


def score_baselines(profiles: Collection[Profile], benchmarks: Sequence[Benchmark]) -> Scores:
    """Character TF-IDF under whichever of the models' profiles suits it best, and chance.

    Chance's interval is where 95% of random scorers fall.
    """
    scores, profiles = [], sorted(profiles, key=lambda profile: content_key(profile.model_dump()))
    for benchmark in benchmarks:
        tried = (
            _measure(
                LETTERS,
                benchmark,
                _letter_vectors(benchmark.texts + benchmark.translations, profile),
                baseline=True,
            )
            for profile in profiles
        )
        scores.append(max(tried, key=lambda found: found.scores[0].score))
        mean, deviation = benchmark.chance()
        scores.append(
            Scores(scores=[_score(CHANCE, benchmark, mean, 1.96 * deviation, baseline=True)], measures=[[]])
        )
    return Scores.join(scores)


def _letter_vectors(texts: Sequence[str], profile: Profile) -> Vectors:
    """TF-IDF of the folded words' 3- to 5-grams, with the benchmark's own texts as the documents."""
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

    tokens, sizes = shared_normalizer(profile, FOLD).all_tokens(texts)
    forms, ids = numbered(tokens)
    if not forms:
        return np.zeros((len(texts), 1))
    ends = np.cumsum([0, *sizes])
    uses = csr_array((np.ones(len(ids), np.float32), ids, ends), (len(texts), len(forms)))
    ngrams = CountVectorizer(analyzer="char_wb", ngram_range=(3, 5), dtype=np.float32).fit_transform(forms)
    return csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(uses @ ngrams))


def _measure(name: str, benchmark: Benchmark, vectors: Vectors, **more: Any) -> Scores:
    return score_measures(name, benchmark, benchmark.measure(vectors), **more)


def score_measures(name: str, benchmark: Benchmark, measures: np.ndarray, **more: Any) -> Scores:
    statistic, n = benchmark.statistic(measures), len(benchmark)
    score = _score(name, benchmark, statistic(np.arange(n)), margin(statistic, n), **more)
    return Scores(scores=[score], measures=[measures.tolist()])


def _score(name: str, benchmark: Benchmark, score: float, half_width: float, **more: Any) -> Score:
    return Score(
        model=name,
        benchmark=benchmark.name,
        metric=benchmark.metric,
        score=score,
        low=max(benchmark.lowest, score - half_width),
        high=min(1, score + half_width),
        n=len(benchmark),
        **more,
    )

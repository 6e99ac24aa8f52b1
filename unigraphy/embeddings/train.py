"""From tokens to a model, with the trainer that `schemas/model_kinds.py` names."""

from dataclasses import replace
from importlib import import_module

import numpy as np
from threadpoolctl import threadpool_limits

from unigraphy.embeddings.cache import VOCABULARY, TrainingCache
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.tokens import Tokens, read_counts
from unigraphy.embeddings.vocabulary import build_vocabulary
from unigraphy.errors import require_extra
from unigraphy.orthography.normalizer import Normalizer
from unigraphy.schemas.model_kinds import NEGATIVE_SAMPLING
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.settings import Settings
from unigraphy.storage import Location

SHORTEST_EPOCH, MOST_REPEATS = 1_000_000, 10
"""Under `best`, an epoch of Word2Vec or FastText repeats a small corpus until it has this many tokens."""


def check_trainable(settings: Settings, profile: Profile) -> None:
    """Refuse, before any work, what could only fail."""
    Normalizer(profile, settings.form)
    if settings.reference:
        require_extra("reference", settings.reference)
    if settings.device == "cuda":
        require_extra("gpu", "torch", "triton")


def check_device(settings: Settings) -> None:
    """Refuse a model that is to train on a GPU which this machine does not have."""
    if settings.device == "cuda":
        from unigraphy.embeddings.gpu.device import open_device

        open_device()


def shared_work(settings: Settings) -> list[str]:
    """The kinds of work that this model can share with others, in the order that they are needed."""
    has_more = settings.kind.shared_work is not None and not settings.reference
    return [VOCABULARY, settings.model] if has_more else [VOCABULARY]


def memory_needed(tokens: Location, settings: Settings) -> int:
    """A generous estimate, in bytes, for the engine that places the task."""
    counts = read_counts(tokens)
    rows = int((counts >= settings.min_count).sum()) * settings.kind.rows_per_word
    matrices = rows * settings.dim * 4 * (3 if settings.align else 1)
    return (300 << 20) + 300 * len(counts) + matrices + settings.kind.bytes_per_token * int(counts.sum())


def prepare(tokens: Tokens, profile: Profile, cache: TrainingCache, kind: str) -> None:
    """Do one kind of shared work."""
    settings = cache.settings
    vocabulary = build_vocabulary(tokens, Normalizer(profile, settings.form), cache)
    if kind != VOCABULARY:
        with threadpool_limits(settings.threads or 1):
            import_module(f"unigraphy.embeddings.trainers.{settings.kind.trainer}").prepare(
                vocabulary, settings, cache
            )


def train_model(tokens: Tokens, profile: Profile, cache: TrainingCache) -> Model:
    settings = cache.settings
    vocabulary = build_vocabulary(tokens, Normalizer(profile, settings.form), cache)
    if settings.recipe == "best" and settings.has(NEGATIVE_SAMPLING):
        repeats = min(MOST_REPEATS, -(-SHORTEST_EPOCH // len(tokens.ids)))
        cache = replace(cache, settings=settings.model_copy(update={"epochs": settings.epochs * repeats}))
    name = "reference" if settings.reference else settings.kind.trainer
    trainer = import_module(f"unigraphy.embeddings.trainers.{name}")
    with threadpool_limits(settings.threads or 1):
        vectors, subwords = trainer.train(vocabulary, cache.settings, cache)
        model = Model(
            settings,
            profile,
            vocabulary.words,
            vocabulary.spellings,
            vocabulary.stop_words,
            vocabulary.counts,
            vectors,
            subwords,
            np.sort(tokens.rows["fingerprint"].to_numpy()),
        )
        if settings.recipe == "plain":
            return model
        from unigraphy.embeddings.recipe import improve

        return improve(model, vocabulary)

"""The kinds of model. A new kind is a module in `embeddings/trainers/`, and a row here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

EPOCHS, NEGATIVE_SAMPLING, SUBWORDS, TERM_MATRIX = "epochs", "negative sampling", "subwords", "term matrix"
"""Traits. A setting that needs one applies only to the kinds of model that have it."""


@dataclass(frozen=True)
class ModelKind:
    title: str
    """What tables and plots call it."""
    trainer: str
    """The module with its `train(vocabulary, settings, cache)`."""
    traits: Collection[str] = ()
    defaults: Mapping[str, float] = field(default_factory=dict)
    """The settings whose defaults differ from the usual ones."""
    reference: str | None = None
    """The library that trains it under `backend: reference`."""
    has_gpu_trainer: bool = False
    shared_work: Collection[str] | None = None
    """If its trainer has a `prepare` that a grid's models can share: the settings that this depends on."""
    has_nested_dimensions: bool = False
    """Whether a smaller model is the first columns of a larger one."""
    rows_per_word: int = 8
    bytes_per_token: int = 0
    """With `rows_per_word`, a generous estimate of the memory that training takes."""


MODEL_KINDS = {
    "fasttext": ModelKind(
        "FastText",
        "predictive",
        traits={EPOCHS, NEGATIVE_SAMPLING, SUBWORDS},
        defaults={"negative_exponent": 0.5, "subsample": 1e-4},
        reference="fasttext",
        has_gpu_trainer=True,
        rows_per_word=16,
    ),
    "word2vec": ModelKind(
        "Word2Vec",
        "predictive",
        traits={EPOCHS, NEGATIVE_SAMPLING},
        defaults={"rate": 0.025},
        reference="gensim",
        has_gpu_trainer=True,
        rows_per_word=4,
    ),
    "glove": ModelKind(
        "GloVe",
        "glove",
        traits={EPOCHS},
        defaults={"epochs": 20},
        reference="glove",
        has_gpu_trainer=True,
        shared_work={"window"},
        rows_per_word=5,
        bytes_per_token=60,
    ),
    "lsa": ModelKind(
        "LSA",
        "lsa",
        traits={TERM_MATRIX},
        shared_work={"seed", "vocabulary"},
        has_nested_dimensions=True,
        bytes_per_token=100,
    ),
}

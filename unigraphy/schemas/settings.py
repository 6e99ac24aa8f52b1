"""The settings of one model, and grids of them."""

import math
import re
from collections.abc import Callable
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, model_validator

from unigraphy.schemas.checking import AnyCase, OneOrMany, Strict
from unigraphy.storage import content_key

MAX_GRID = 5_000
WIDEST_GPU_WINDOW = 32  # a wider one would not fit in a T4's shared memory

# Settings that only some models have. Every model has the rest.
_PREDICTIVE = {"word2vec", "fasttext"}
_ONLY_FOR = {
    "arch": _PREDICTIVE,
    "negatives": _PREDICTIVE,
    "negative_exponent": _PREDICTIVE,
    "subsample": _PREDICTIVE,
    "min_ngram": {"fasttext"},
    "max_ngram": {"fasttext"},
    "epochs": _PREDICTIVE | {"glove"},
    "window": _PREDICTIVE | {"glove"},
    "rate": _PREDICTIVE | {"glove"},
}


def _applies(setting: str, model: object) -> bool:
    return setting not in _ONLY_FOR or str(model).casefold() in _ONLY_FOR[setting]


def _by(setting: str, otherwise: Any, **choices: Any) -> Callable[[dict[str, Any]], Any]:
    """A default that depends on an earlier setting."""
    return lambda earlier: choices.get(earlier.get(setting, ""), otherwise)


class Settings(Strict):
    """How one model is trained. docs/job-file.md describes each setting."""

    model: AnyCase[Literal["word2vec", "fasttext", "glove", "lsa"]] = "fasttext"
    arch: AnyCase[Literal["skipgram", "cbow"]] = "skipgram"
    dim: int = Field(300, ge=1, le=4096)
    recipe: AnyCase[Literal["best", "plain"]] = "best"
    form: AnyCase[Literal["none", "paper", "unigraphy", "fold"]] = Field(
        default_factory=_by("recipe", "fold", plain="unigraphy")
    )
    pooling: AnyCase[Literal["mean", "weighted", "learned", "sum"]] = Field(
        default_factory=_by("recipe", "learned", plain="mean")
    )
    align: OneOrMany[AnyCase[Literal["halves", "keys", "translations"]]] = Field(
        default_factory=_by("recipe", ["halves", "keys", "translations"], plain=[])
    )
    stop_words: OneOrMany[str] = Field(default_factory=list)
    with_duplicates: bool = False
    min_count: PositiveInt = Field(default_factory=_by("recipe", 3, plain=5))
    epochs: PositiveInt = Field(default_factory=_by("model", 5, glove=20))
    window: int = Field(5, ge=1, le=500)
    rate: PositiveFloat = Field(default_factory=_by("model", 0.05, word2vec=0.025))
    negatives: int = Field(5, ge=1, le=500)
    negative_exponent: float = Field(default_factory=_by("model", 0.75, fasttext=0.5), ge=-2, le=2)
    subsample: float = Field(default_factory=_by("model", 1e-3, fasttext=1e-4), ge=0, le=1)
    min_ngram: int = Field(3, ge=1, le=20)
    max_ngram: int = Field(6, ge=1, le=20)
    backend: AnyCase[Literal["native", "reference"]] = "native"
    device: AnyCase[Literal["auto", "cpu", "cuda"]] = "auto"
    """`auto` is the CPU until the GPU has been measured to be faster."""
    seed: int = Field(1, ge=0, lt=2**31)
    threads: int | None = Field(None, ge=1, le=1024)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for setting in sorted(self.model_fields_set):
            if not _applies(setting, self.model):
                raise ValueError(f"{self.model} has no setting '{setting}'.")
        if self.min_ngram > self.max_ngram:
            raise ValueError(f"min_ngram ({self.min_ngram}) is above max_ngram ({self.max_ngram}).")
        if self.align and self.recipe == "plain":
            raise ValueError("the plain recipe has no alignment.")
        if self.device == "cuda" and (self.model == "lsa" or self.backend == "reference"):
            raise ValueError("LSA and the reference back end train on the CPU only.")
        if self.device == "cuda" and self.model in _PREDICTIVE and self.window > WIDEST_GPU_WINDOW:
            raise ValueError(f"on a GPU the window is at most {WIDEST_GPU_WINDOW}, not {self.window}.")
        return self

    def values(self) -> dict[str, Any]:
        """Every setting that this kind of model has, defaults filled in."""
        return {name: value for name, value in self.model_dump().items() if _applies(name, self.model)}

    def extras(self) -> list[str]:
        """Those of the package that training needs."""
        return ["reference"] * (self.backend == "reference") + ["gpu"] * (self.device == "cuda")

    @property
    def name(self) -> str:
        """The model's folder in a job: its main settings, then any that are not at their default."""
        values = self.values()
        main = {key: values.pop(key) for key in ("model", "arch", "dim", "form", "recipe") if key in values}
        defaults = Settings(model=self.model, recipe=self.recipe).values()
        words = [str(value) for value in main.values()]
        for setting, value in values.items():
            if value == defaults[setting] or setting == "threads":
                continue
            if isinstance(value, list):
                listed = "+".join(value) or "none"
                value = listed if re.fullmatch("[a-z+]{1,24}", listed) else content_key(value)[:6]
            words.append(setting if value is True else f"{setting}={value}")
        return "-".join(words)


def _combinations(entry: Any) -> Any:
    """Every list in an entry is an axis of the grid, but for a flat one of `stop_words` or `align`."""
    if not isinstance(entry, dict):
        return [entry]
    axes = {}
    for setting, value in entry.items():
        is_axis = isinstance(value, list) and (
            setting not in ("stop_words", "align") or list in map(type, value)
        )
        axes[setting] = value if is_axis else [value]
        if not axes[setting]:
            raise ValueError(f"'{setting}' is an empty list, so no model would be trained.")
    if math.prod(map(len, axes.values())) > MAX_GRID:
        raise ValueError(f"this grid has more than {MAX_GRID:,} models.")
    combinations = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    # `arch` beside `model: [word2vec, glove]` is meant for Word2Vec alone.
    shared = {key for key in axes if any(_applies(key, model) for model in axes.get("model", []))}
    return [
        {key: value for key, value in one.items() if key not in shared or _applies(key, one["model"])}
        for one in combinations
    ]


Grid = Annotated[list[Settings], BeforeValidator(_combinations)]

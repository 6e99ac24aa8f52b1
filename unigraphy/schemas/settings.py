"""The settings of one model, and grids of them. After changing a setting, run `make reference`."""

import math
import re
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from unigraphy.schemas.checking import AnyCase, OneOrMany, Strict
from unigraphy.schemas.model_kinds import (
    EPOCHS,
    MODEL_KINDS,
    NEGATIVE_SAMPLING,
    SUBWORDS,
    TERM_MATRIX,
    ModelKind,
)
from unigraphy.schemas.options import Depends, Device, option, options_of
from unigraphy.storage import content_key

MAX_GRID = 5_000
WIDEST_GPU_WINDOW = 32  # a wider one would not fit in a T4's shared memory

if TYPE_CHECKING:
    ModelName = str
else:
    ModelName = Literal[tuple(MODEL_KINDS)]


def _by_recipe(best: Any, plain: Any) -> Depends:
    return Depends("recipe", best, {"plain": plain})


def _by_model(setting: str, usual: float) -> Depends:
    kinds = MODEL_KINDS.items()
    return Depends(
        "model", usual, {name: kind.defaults[setting] for name, kind in kinds if setting in kind.defaults}
    )


class Settings(Strict):
    """How one model is trained."""

    model: AnyCase[ModelName] = option("fasttext", "The kind of model.")
    arch: AnyCase[Literal["skipgram", "cbow"]] = option(
        "skipgram", "Whether a word predicts its context, or the context the word.", needs=NEGATIVE_SAMPLING
    )
    dim: int = option(300, "The vectors' dimensions, up to 4,096.", metavar="N", ge=1, le=4096)
    recipe: AnyCase[Literal["best", "plain"]] = option(
        "best", "`plain` is the textbook model. `best` also whitens and aligns its vectors."
    )
    form: AnyCase[str] = option(
        _by_recipe("fold", "unigraphy"),
        "The spelling to train on: any target of the profile, or `none` for the text as written.",
        metavar="TARGET",
        pattern=r"^\w+$",
    )
    pooling: AnyCase[Literal["mean", "weighted", "learned", "sum"]] = option(
        _by_recipe("learned", "mean"), "How a text's vector is made from its words'."
    )
    align: OneOrMany[AnyCase[Literal["halves", "keys", "translations"]]] = option(
        _by_recipe(["halves", "keys", "translations"], []),
        "The pairs of texts that `best` aligns on.",
        metavar="A,B",
    )
    stop_words: OneOrMany[str] = option(
        list, "Words to leave out, in any spelling. `profile` stands for the profile's list.", metavar="A,B"
    )
    vocabulary: OneOrMany[str] = option(
        list, "The only words that plain LSA reads, in any spelling.", metavar="A,B", needs=TERM_MATRIX
    )
    task: str | None = option(
        None, "The job's benchmark whose words are plain LSA's `vocabulary`.", flag=False, needs=TERM_MATRIX
    )
    with_duplicates: bool = option(False, "Train on the removed duplicates too.")
    min_count: int = option(
        _by_recipe(3, 5), "A word that is rarer gets no vector of its own.", metavar="N", gt=0
    )
    epochs: int = option(_by_model("epochs", 5), "Passes over the corpus.", metavar="N", needs=EPOCHS, gt=0)
    window: int = option(5, "Context words on each side.", metavar="N", needs=EPOCHS, ge=1, le=500)
    rate: float = option(
        _by_model("rate", 0.05), "The learning rate at the start.", metavar="X", needs=EPOCHS, gt=0
    )
    negatives: int = option(
        5, "Negative samples for each positive one.", metavar="N", needs=NEGATIVE_SAMPLING, ge=1, le=500
    )
    negative_exponent: float = option(
        _by_model("negative_exponent", 0.75),
        "Negatives are drawn by their counts to this power.",
        metavar="X",
        needs=NEGATIVE_SAMPLING,
        ge=-2,
        le=2,
    )
    subsample: float = option(
        _by_model("subsample", 1e-3),
        "Words with a higher relative frequency are skipped at random. 0 keeps every word.",
        metavar="X",
        needs=NEGATIVE_SAMPLING,
        ge=0,
        le=1,
    )
    min_ngram: int = option(
        3, "Letters in FastText's shortest n-grams.", metavar="N", needs=SUBWORDS, ge=1, le=20
    )
    max_ngram: int = option(
        6, "Letters in FastText's longest n-grams.", metavar="N", needs=SUBWORDS, ge=1, le=20
    )
    backend: AnyCase[Literal["native", "reference"]] = option(
        "native",
        "`reference` trains with gensim, fastText or glove-python's fork, if they are installed.",
    )
    device: AnyCase[Device] = option("auto", "Where to train. `auto` is the CPU.")
    seed: int = option(
        1, "For the random draws. With one thread, a seed repeats bit for bit.", metavar="N", ge=0, lt=2**31
    )
    threads: int | None = option(
        None, "Threads for this model. Otherwise it gets its share of the cores.", metavar="N", ge=1, le=1024
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for setting in sorted(self.model_fields_set):
            if not _applies(setting, self.model):
                raise ValueError(f"{self.model} has no setting '{setting}'.")
        if self.min_ngram > self.max_ngram:
            raise ValueError(f"min_ngram ({self.min_ngram}) is above max_ngram ({self.max_ngram}).")
        if self.align and self.recipe == "plain":
            raise ValueError("the plain recipe has no alignment.")
        if (self.vocabulary or self.task) and self.recipe != "plain":
            raise ValueError("`vocabulary` and `task` need the plain recipe.")
        if self.device == "cuda" and (not self.kind.has_gpu_trainer or self.backend == "reference"):
            raise ValueError(f"{self.model} with the {self.backend} back end trains on the CPU only.")
        if self.device == "cuda" and self.has(NEGATIVE_SAMPLING) and self.window > WIDEST_GPU_WINDOW:
            raise ValueError(f"on a GPU the window is at most {WIDEST_GPU_WINDOW}, not {self.window}.")
        return self

    @property
    def kind(self) -> ModelKind:
        return MODEL_KINDS[self.model]

    def has(self, trait: str) -> bool:
        return trait in self.kind.traits

    @property
    def reference(self) -> str | None:
        """The outside library that trains this model, if one does."""
        return self.kind.reference if self.backend == "reference" else None

    def values(self) -> dict[str, Any]:
        """Every setting that this kind of model has, defaults filled in."""
        return {name: value for name, value in self.model_dump().items() if _applies(name, self.model)}

    def extras(self) -> list[str]:
        """The package's extras that training needs."""
        needed = {"reference": self.reference, "gpu": self.device == "cuda"}
        return [extra for extra, is_needed in needed.items() if is_needed]

    @property
    def name(self) -> str:
        """The model's folder in a job: its main settings, then any that are not at their default."""
        values = self.values()
        main = {key: values.pop(key) for key in ("model", "arch", "dim", "form", "recipe") if key in values}
        defaults = Settings(model=self.model, recipe=self.recipe).values()
        words = [str(value) for value in main.values()]
        for setting, value in values.items():
            if value == defaults[setting] or setting == "threads" or (setting == "vocabulary" and self.task):
                continue
            if isinstance(value, list) or setting == "task":
                listed = value if setting == "task" else "+".join(value) or "none"
                value = listed if re.fullmatch("[a-z+]{1,24}", listed) else content_key(value)[:6]
            words.append(setting if value is True else f"{setting}={value}")
        return "-".join(words)


_TRAIT_OF = {setting.name: setting.needs for setting in options_of(Settings) if setting.needs}
_LISTS = {setting.name for setting in options_of(Settings) if setting.is_list}


def _applies(setting: str, model: object) -> bool:
    kind = MODEL_KINDS.get(str(model).casefold())
    return setting not in _TRAIT_OF or (kind is not None and _TRAIT_OF[setting] in kind.traits)


def _combinations(entry: Any) -> Any:
    """Every list in an entry is an axis of the grid, but for a flat one of a setting that is a list."""
    if not isinstance(entry, dict):
        return [entry]
    axes = {}
    for setting, value in entry.items():
        is_axis = isinstance(value, list) and (setting not in _LISTS or list in map(type, value))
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

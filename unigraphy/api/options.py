"""The options and choices of the public calls, as types. Made by `make reference`. Do not edit it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from unigraphy.storage import PathLike

ExportFormat: TypeAlias = Literal[
    "word2vec", "word2vec-binary", "fasttext", "projector", "model2vec", "text", "jsonl", "conllu"
]
NormalizerMethod: TypeAlias = Literal["ngram", "t5", "llm", "memorized", "unchanged"]
TaggerMethod: TypeAlias = Literal[
    "crf", "transformer", "llm", "frequent", "exact", "random", "hs1", "hs2", "hs3", "gbhs1", "gbhs2", "gbhs3"
]


class SettingArguments(TypedDict, total=False):
    model: Literal["fasttext", "word2vec", "glove", "lsa"]
    arch: Literal["skipgram", "cbow"]
    dim: int
    recipe: Literal["best", "plain"]
    form: str
    pooling: Literal["mean", "weighted", "learned", "sum"]
    align: Literal["halves", "keys", "translations"] | Sequence[Literal["halves", "keys", "translations"]]
    stop_words: str | Sequence[str]
    vocabulary: str | Sequence[str]
    task: str | None
    with_duplicates: bool
    min_count: int
    epochs: int
    window: int
    rate: float
    negatives: int
    negative_exponent: float
    subsample: float
    min_ngram: int
    max_ngram: int
    backend: Literal["native", "reference"]
    device: Literal["auto", "cpu", "cuda"]
    seed: int
    threads: int | None


class SourceArguments(TypedDict, total=False):
    columns: Mapping[str, Any]
    encoding: str | None
    spelling: str | None
    tier: str | None
    translation: PathLike | None
    wrapped: bool
    sentences: bool
    recognizer: PathLike | None
    normalizer: PathLike | None
    tagger: PathLike | None
    lid: PathLike | None
    leave_alone: str | Sequence[str] | None
    llm: str | Mapping[str, Any] | None


class HyperparameterArguments(TypedDict, total=False):
    base: PathLike | None
    steps: int | None
    device: Literal["auto", "cpu", "cuda"]
    seed: int


class SpeechArguments(TypedDict, total=False):
    method: Literal["frozen", "adapters"]
    base: PathLike | None
    language: str | None
    epochs: int | None
    device: Literal["auto", "cpu", "cuda"]
    seed: int

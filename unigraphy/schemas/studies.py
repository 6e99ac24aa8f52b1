"""What `normalizer eval` and `tagger eval` find. Every share is from 0 to 1."""

from unigraphy.schemas.checking import Strict
from unigraphy.schemas.manifests import Record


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


class NormalizerStudy(Record):
    scores: list[NormalizerScore]
    groups: dict[str, list[str]]
    """The sources of each group that was tried."""
    recommended: list[list[str]]
    """The sources that should share a model."""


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
    """Between folds."""
    known: float | None
    unknown: float | None
    mean_rank: float
    labels: list[LabelScore]


class Contrast(Strict):
    first: str
    second: str
    p: float


class TaggerStudy(Record):
    folds: int
    scores: list[TaggerScore]
    friedman_p: float | None
    wilcoxon: list[Contrast]

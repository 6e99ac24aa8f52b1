"""Learning a tagger by its method's name, and applying a stored one."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from unigraphy.schemas.manifests import TaggerManifest
from unigraphy.storage import Location
from unigraphy.supervised.batching import in_batches
from unigraphy.supervised.fewshot import LlmSettings
from unigraphy.supervised.methods import Methods
from unigraphy.tagging.data import Learned, TrainingData
from unigraphy.tagging.searches import EXACT, SEARCHES

METHODS = Methods[Learned](
    "unigraphy.tagging",
    {
        "crf": "crf.Crf",
        "transformer": "transformer.Transformer",
        "llm": "examples.Examples",
        "frequent": "frequent.Frequent",
        **dict.fromkeys((EXACT, *SEARCHES), "trigram.Trigram"),
    },
)


@dataclass(frozen=True)
class Tagger:
    """A tagger of parts of speech or of languages. It works as the path of its `folder`."""

    model: Learned = field(repr=False)
    manifest: TaggerManifest = field(repr=False)
    folder: Location

    def __fspath__(self) -> str:
        return str(self.folder)

    __str__ = __fspath__

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """A tag for each word of each sentence.

        Args:
            sentences: Each is a list of words.
        """
        composed = [[unicodedata.normalize("NFC", word) for word in words] for words in sentences]
        return in_batches(self.model.tag, composed)


def open_tagger(folder: Location, llm_settings: LlmSettings | None) -> Tagger:
    manifest = TaggerManifest.open(folder)
    return Tagger(METHODS.load(folder, manifest, llm_settings), manifest, folder)


def kind_of(method: str) -> type[Learned]:
    """What follows a colon is a search's own setting."""
    name = method.partition(":")[0]
    return METHODS[name if name in SEARCHES else method]


def searching(model: Any, method: str, seed: int) -> Learned:
    """All the searches share one trigram model. Any other kind of model stays as it is."""
    return replace(model, search=method, seed=seed) if hasattr(model, "search") else model


def learn(method: str, data: TrainingData) -> Learned:
    return searching(kind_of(method).learn(data), method, data.hyperparameters.seed)

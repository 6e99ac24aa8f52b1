"""Learning a tagger by its method's name, and applying a stored one."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from unigraphy.annotation.lesson import Learned, Lesson
from unigraphy.annotation.searches import EXACT, SEARCHES
from unigraphy.learning.batching import in_batches
from unigraphy.learning.fewshot import Asker
from unigraphy.learning.methods import Methods
from unigraphy.schemas.manifests import TaggerManifest
from unigraphy.storage import Location

METHODS = Methods[Learned](
    "unigraphy.annotation",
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
    model: Learned
    manifest: TaggerManifest

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        """A tag for each word of each sentence."""
        composed = [[unicodedata.normalize("NFC", word) for word in words] for words in sentences]
        return in_batches(self.model.tag, composed)


def open_tagger(folder: Location, asker: Asker | None) -> Tagger:
    manifest = TaggerManifest.open(folder)
    return Tagger(METHODS.load(folder, manifest, asker), manifest)


def kind_of(method: str) -> type[Learned]:
    """What follows a colon is a search's own setting."""
    name = method.partition(":")[0]
    return METHODS[name if name in SEARCHES else method]


def searching(model: Any, method: str, seed: int) -> Learned:
    """All the searches share one trigram model. Any other kind of model stays as it is."""
    return replace(model, search=method, seed=seed) if hasattr(model, "search") else model


def learn(method: str, lesson: Lesson) -> Learned:
    return searching(kind_of(method).learn(lesson), method, lesson.tuning.seed)

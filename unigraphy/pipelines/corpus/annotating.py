"""What a source's learned models make of its rows, before the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from unigraphy.errors import UserError, unknown
from unigraphy.orthography.learned.normalizer import LearnedNormalizer, open_normalizer
from unigraphy.orthography.rules import Span
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.schemas.manifests import (
    LearnedManifest,
    NormalizerManifest,
    RecognizerManifest,
    TaggerManifest,
)
from unigraphy.schemas.sources import Annotation
from unigraphy.storage import Location, content_key
from unigraphy.supervised.fewshot import LlmSettings
from unigraphy.supervised.methods import EXTRAS
from unigraphy.tagging.tagger import Tagger, open_tagger

RESPELT = ("mixed", "asl", "intj", "_")
"""Beside the commonest label, those of words that follow the language's own spelling."""

Labels = list[list[str]]


@dataclass(frozen=True)
class SourceModels:
    """Workers open the folders for themselves."""

    folders: dict[str, Location] = field(hash=False)
    """Each learned model's folder, under its key in the job file."""
    leave_alone: list[str] = field(hash=False)
    llm_settings: LlmSettings | None = field(hash=False)
    extras: frozenset[str]
    """The package's extras that these models need."""
    key: str

    @classmethod
    def of(cls, source: Annotation, base: Location | None, replies: Location) -> Self:
        named = {"normalizer": source.normalizer, "tagger": source.tagger, "lid": source.lid}
        named["recognizer"] = source.recognizer
        kinds: dict[str, type[LearnedManifest]] = {
            "normalizer": NormalizerManifest,
            "recognizer": RecognizerManifest,
        }
        folders = {role: Location.parse(path, base) for role, path in named.items() if path}
        manifests = {role: kinds.get(role, TaggerManifest).open(folder) for role, folder in folders.items()}
        extras = frozenset(
            EXTRAS[manifest.method] for manifest in manifests.values() if manifest.method in EXTRAS
        )
        if "llm" in extras and not source.llm:
            raise UserError("a model that holds only examples needs an llm to follow them.")
        labels = _leave_alone(source.leave_alone, getattr(manifests.get("lid"), "tags", None))
        llm = source.llm and (source.llm.endpoint, source.llm.served_name, source.llm.options)
        key = (
            content_key({role: manifest.key for role, manifest in manifests.items()}, labels, llm)
            if folders
            else ""
        )
        return cls(folders, labels, LlmSettings(source.llm, replies) if source.llm else None, extras, key)


def _leave_alone(asked: Sequence[str] | None, labels: Sequence[str] | None) -> list[str]:
    if asked and not labels:
        raise UserError("leave_alone names labels of a language identifier. Name one with lid.")
    if asked is None:
        return [label for label in (labels or [])[1:] if label.casefold() not in RESPELT]
    known = {label.casefold(): label for label in labels or []}
    if absent := [label for label in asked if label.casefold() not in known]:
        raise UserError(unknown("label", absent[0], known))
    return [known[label.casefold()] for label in asked]


@dataclass(frozen=True)
class Annotator:
    """A source's models, open."""

    models: SourceModels
    tokenizer: Tokenizer

    def corrected(self, texts: Sequence[str], in_sequence: bool = False) -> list[str]:
        if not self._normalizer:
            return list(texts)
        return self._normalizer.correct(texts, self.spared(texts, self.labels("lid", texts)), in_sequence)

    def labels(self, role: str, texts: Sequence[str]) -> Labels | None:
        """One for each word and each sign, if the source has a `tagger` or a `lid`."""
        if role not in self._taggers:
            return None
        return self._taggers[role].tag([*map(self.tokenizer.pieces, texts)])

    def spared(self, texts: Sequence[str], languages: Labels | None) -> list[list[Span]]:
        """Where each text has words that must be left alone."""
        return (
            [
                [
                    at
                    for at, label in zip(self.tokenizer.spans(text), labels, strict=True)
                    if label in self.models.leave_alone
                ]
                for text, labels in zip(texts, languages, strict=True)
            ]
            if languages
            else [[] for _ in texts]
        )

    @cached_property
    def _normalizer(self) -> LearnedNormalizer | None:
        folder = self.models.folders.get("normalizer")
        return open_normalizer(folder, self.models.llm_settings) if folder else None

    @cached_property
    def _taggers(self) -> dict[str, Tagger]:
        folders = self.models.folders.items()
        return {
            role: open_tagger(folder, self.models.llm_settings)
            for role, folder in folders
            if role in ("tagger", "lid")
        }

"""A table of the ways to learn one kind of model."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from unigraphy.errors import UserError, unknown
from unigraphy.schemas.manifests import LearnedManifest
from unigraphy.storage import Location
from unigraphy.supervised.fewshot import LlmSettings
from unigraphy.supervised.store import load_learned

EXTRAS = {
    "t5": "transformers",
    "transformer": "transformers",
    "llm": "llm",
    "frozen": "speech",
    "adapters": "speech",
}
"""What a method needs beside the core."""


@dataclass(frozen=True)
class Methods[T]:
    package: str
    classes: dict[str, str]
    """`module.Class` by the method's name. A module is imported only when its method is used."""

    def __getitem__(self, method: str) -> type[T]:
        if method not in self.classes:
            raise UserError(unknown("method", method, self.classes))
        module, name = self.classes[method].split(".")
        return getattr(import_module(f"{self.package}.{module}"), name)

    def load(self, folder: Location, manifest: LearnedManifest, llm_settings: LlmSettings | None) -> T:
        return asking(load_learned(self[manifest.method], folder, manifest), llm_settings)


def asking(model: Any, llm_settings: LlmSettings | None) -> Any:
    """The model, with an LLM if it is one that asks."""
    if not hasattr(model, "llm_settings"):
        return model
    if not llm_settings:
        raise UserError("this model holds only examples. Name the LLM that is to follow them, with --llm.")
    return replace(model, llm_settings=llm_settings)

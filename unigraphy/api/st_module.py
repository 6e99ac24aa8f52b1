"""A module of sentence-transformers. Saved models name its class by this path, which must not change."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import torch
from sentence_transformers.base.modules import InputModule

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import load
from unigraphy.retrieval.meaning import is_other_language
from unigraphy.storage import Location


class Unigraphy(InputModule):
    """It is frozen. Layers that follow it can be trained."""

    config_keys = ["detect_translations"]  # noqa: RUF012
    save_in_root = False
    max_seq_length = 1 << 30  # no text is cut

    def __init__(self, model: Model, detect_translations: bool = False) -> None:
        super().__init__()
        self.model, self.detect_translations = model, detect_translations
        # The library finds a model's device by its parameters.
        self.anchor = torch.nn.Parameter(torch.zeros(0), requires_grad=False)

    def preprocess(self, inputs: Sequence[Any], prompt: str | None = None, **options: Any) -> dict[str, Any]:
        """A prompt is left out, since it would count as words of the text."""
        texts, model = list(inputs), self.model
        vectors = model.encode(texts, translation=options.get("task") == "translation")
        if self.detect_translations and model.translations:
            translations = [at for at, text in enumerate(texts) if is_other_language(model, text, False)]
            vectors[translations] = model.translations.encode([texts[at] for at in translations])
        return {"sentence_embedding": torch.from_numpy(vectors)}

    def forward(self, features: dict[str, Any], **_: Any) -> dict[str, Any]:
        return features

    def get_embedding_dimension(self) -> int:
        return self.model.settings.dim

    def save(self, output_path: str, *_: Any, **__: Any) -> None:
        """Such folders get shared, so the record of the corpus's passages stays behind, as in `publish`."""
        replace(self.model, passages=None).save(output_path)
        self.save_config(output_path)

    @classmethod
    def load(cls, model_name_or_path: str, subfolder: str = "", *_: Any, **options: Any) -> Self:
        asked = "token", "cache_folder", "revision", "local_files_only"
        hub = {name: options[name] for name in asked if name in options}
        folder = cls.load_dir_path(model_name_or_path, subfolder, **hub)
        return cls(load(Location.parse(folder)), **cls.load_config(model_name_or_path, subfolder, **hub))

"""Our model inside sentence-transformers, and so inside MTEB."""

from typing import Any

from unigraphy.embeddings.model import Model
from unigraphy.errors import require_extra
from unigraphy.retrieval.meaning import opened
from unigraphy.storage import PathLike


def to_sentence_transformer(model: Model | PathLike, *, detect_translations: bool = False) -> Any:
    """A `SentenceTransformer` that gives this model's own vectors, with its normalizer and its subwords.

    Its `encode` takes `task="translation"` for texts in a language of the corpus's translations.

    Args:
        model: A model, its folder or its Hub id.
        detect_translations: Tell each text's language by its words, for tools that do not say it.
    """
    require_extra("pretrained", "sentence_transformers")
    from sentence_transformers import SentenceTransformer

    from unigraphy.api.st_module import Unigraphy

    return SentenceTransformer(modules=[Unigraphy(opened(model), detect_translations)], device="cpu")

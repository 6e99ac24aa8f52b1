"""No other format holds the rules, so each spelling that the corpus attests becomes a word of its own."""

import unicodedata
from dataclasses import replace

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.vectors import unit_length


def spelt_out(model: Model, has_subwords: bool, has_weights: bool) -> Model:
    """The model that an export is, so that it can be scored too. A text's vector is a plain mean."""
    places: dict[str, int] = {}
    for place, (word, form) in enumerate(zip(model.forms, model.normalizer.forms(model.forms), strict=True)):
        for spelling in [*model.spellings[place], word] if word == form else model.spellings[place]:
            places.setdefault(unicodedata.normalize("NFC", spelling), place)
    chosen = np.fromiter(places.values(), np.int64)
    vectors = model.vectors
    if has_weights:
        vectors = vectors if model.settings.pooling in ("learned", "sum") else unit_length(vectors)
        vectors = vectors * model.weights[:, None].astype(np.float32)
    settings = model.settings.model_copy(update={"form": "none", "pooling": "sum" if has_weights else "mean"})
    return replace(
        model,
        settings=settings,
        forms=list(places),
        spellings=[model.spellings[place][:1] for place in chosen],
        counts=model.counts[chosen],
        vectors=vectors[chosen],
        subwords=model.subwords if has_subwords else None,
        translations=model.translations and spelt_out(model.translations, has_subwords, has_weights),
    )

"""No other format holds the rules, so each of the corpus's written and normalized spellings is a word."""

import unicodedata
from dataclasses import replace

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.vectors import unit_length
from unigraphy.orthography.respelling import Respelling


def spelt_out(model: Model, has_subwords: bool, has_weights: bool) -> Model:
    """The model that an export is, so that it can be scored too. A text's vector is a plain mean."""
    places: dict[str, int] = {}
    for place, (word, form) in enumerate(zip(model.forms, model.normalizer.forms(model.forms), strict=True)):
        for spelling in [*model.spellings[place], word] if word == form else model.spellings[place]:
            places.setdefault(unicodedata.normalize("NFC", spelling), place)
    written = list(places)
    for spelling, ways in zip(written, model.respelling.normalized(written, model.profile), strict=True):
        for way in ways:
            places.setdefault(way, places[spelling])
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
        respelling=Respelling(),
        subwords=model.subwords if has_subwords else None,
        translations=model.translations and spelt_out(model.translations, has_subwords, has_weights),
    )

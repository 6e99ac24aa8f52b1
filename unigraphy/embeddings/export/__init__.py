"""A model in other libraries' formats. A new one is a function `write(model, out)` and a line here."""

from collections.abc import Callable
from typing import NamedTuple

from unigraphy.embeddings.export import fasttext, model2vec, plain
from unigraphy.embeddings.model import Model
from unigraphy.storage import Location


class Format(NamedTuple):
    write: Callable[[Model, Location], None]
    """It gets the model as `spelt_out` gives it."""
    has_subwords: bool = False
    has_weights: bool = False
    has_card: bool = False
    """Whether it is a folder for the Hub, which gets a README."""


FORMATS = {
    "word2vec": Format(plain.write_text),
    "word2vec-binary": Format(plain.write_binary),
    "fasttext": Format(fasttext.write, has_subwords=True),
    "projector": Format(plain.write_projector),
    "model2vec": Format(model2vec.write, has_weights=True, has_card=True),
}

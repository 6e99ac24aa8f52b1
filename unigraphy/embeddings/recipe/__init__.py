"""What `--recipe best` does to the textbook vectors. docs/models.md describes each step."""

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.recipe.alignment import align
from unigraphy.embeddings.recipe.whitening import whiten
from unigraphy.embeddings.vocabulary import Vocabulary


def improve(model: Model, vocabulary: Vocabulary) -> Model:
    model = whiten(model)
    return align(model, vocabulary) if model.settings.align else model

"""The words that are near in meaning to a word, with the forms of each taken together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.vectors import unit_length
from unigraphy.errors import UserError
from unigraphy.results import Grid, Results, Section
from unigraphy.retrieval.families import Families, best
from unigraphy.retrieval.glosses import GLOSS_WORDS, best_glosses
from unigraphy.retrieval.meaning import opened, query_vector
from unigraphy.storage import PathLike

CANDIDATES = 40  # for each word that is asked for
FOR_COMMON = 0.03
"""Added to a cosine for each doubling of a word's count, up to `COMMON`. A rare word is near by accident."""
COMMON = 200
FOR_STEM, FOR_LETTER = 0.06, 0.025
STEM_NEIGHBOURS, SHORTEST_STEM = 60, 4
SHOWN_FORMS = 3


class Relative(NamedTuple):
    word: str
    cosine: float
    uses: int
    """Of the word and its `forms`, in the model's corpus."""
    translations: list[str]
    forms: list[str]
    """Other near words that share its stem, the nearest first."""


class Relatives(Results[Relative]):
    """Words, the nearest first."""

    def sections(self) -> Iterator[Section]:
        rows = [
            (
                one.word,
                ", ".join(one.translations),
                ", ".join(one.forms[:SHOWN_FORMS]),
                f"{one.cosine:.3f}",
                f"{one.uses:,}",
            )
            for one in self
        ]
        if rows:
            yield Grid(("word", "translations", "forms", "cosine", "count"), rows, text_columns=3)


def similar(model: Model | PathLike, text: str, count: int = 10, *, translation: bool = False) -> Relatives:
    """Other words of like meaning, each with its forms, count and translations.

    Args:
        model: A model, or its folder.
        text: A word or a text, in any spelling.
        count: How many words to give.
        translation: The text is in a language of the model's translations.
    """
    if count < 1:
        raise UserError(f"count must be at least 1, not {count}.")
    model = opened(model)
    if not (vector := query_vector(model, text, translation)).any():
        return Relatives()
    families = Families(model)
    cosines = families.cosines(vector)
    near = best(cosines + FOR_COMMON * np.log2(np.minimum(model.counts, COMMON)), CANDIDATES * count)
    near = near[[any(map(str.isalpha, model.forms[word])) for word in near]]
    for form in [] if translation else model.normalizer.tokens(text):
        near = near[~families.forms_of(form, model.encode(form), near)]
    # Each variety's own word for a translation gets a line, though it may share a stem with another's.
    apart = _plainest(model, near, cosines)[:count] if translation else near[:0]
    near = np.append(apart, near[~np.isin(near, apart)])
    groups: list[np.ndarray] = []
    while len(near) and len(groups) < count:
        is_form = families.forms_of(model.forms[near[0]], families.unit(near[0]), near) & ~np.isin(
            near, apart
        )
        is_form[0] = True
        groups.append(near[is_form])
        near = near[~is_form]
    heads = [group[0] for group in groups]
    return Relatives(
        Relative(
            model.words[group[0]],
            round(float(cosines[group[0]]), 4),
            int(model.counts[group].sum()),
            glosses,
            [model.words[word] for word in group[1:]],
        )
        for group, glosses in zip(groups, _glosses(model, families.unit(np.array(heads, int))), strict=True)
    )


def _plainest(model: Model, words: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """The words in a dictionary's order of choice: near, short, and the stem of other near words."""
    forms = [model.forms[word] for word in words]
    nearest = [forms[at] for at in best(cosines[words], STEM_NEIGHBOURS)]
    stems = (form[: max(SHORTEST_STEM, len(form) - 1)] for form in forms)
    held = [
        sum(stem in other for other in nearest if other != form) * (len(stem) >= SHORTEST_STEM)
        for form, stem in zip(forms, stems, strict=True)
    ]
    scores = cosines[words] + FOR_STEM * np.log1p(held) - FOR_LETTER * np.array([*map(len, forms)])
    return words[np.argsort(-scores - FOR_COMMON * np.log2(np.minimum(model.counts[words], COMMON)) / 2)]


def _glosses(model: Model, vectors: np.ndarray) -> list[list[str]]:
    if (side := model.translations) is None:
        return [[] for _ in vectors]
    return best_glosses(vectors @ unit_length(side.vectors[:GLOSS_WORDS]).T, side.words)

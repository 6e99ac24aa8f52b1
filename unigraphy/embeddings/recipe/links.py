"""Which rows say the same thing: those with one key in one key space."""

import numpy as np
import pyarrow as pa
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import bdtrc

from unigraphy.embeddings.recipe.texts import Texts

TRIALS = 20_000
CLEARLY = 0.7
"""How often a row must be nearer to one with its key than to another row of that one's file."""
RISK = 1e-3


class Groups:
    """Rows with the same label. Those whose label is -1, or theirs alone, are in no group."""

    def __init__(self, labels: np.ndarray) -> None:
        sizes = np.bincount(labels + 1)
        order = np.argsort(labels, kind="stable")
        self.rows = order[(labels[order] >= 0) & (sizes[labels[order] + 1] > 1)]
        _, self._starts, self._number_of_place, self.sizes = np.unique(labels[self.rows], True, True, True)
        self.count = len(self._starts)

    def members(self, numbers: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """The place in `rows` of one row of each of these groups."""
        return self._starts[numbers] + random.integers(0, self.sizes[numbers])

    def partners(self, places: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Another row of the group of each of `rows[places]`."""
        starts, sizes = (side[self._number_of_place[places]] for side in (self._starts, self.sizes))
        return self.rows[starts + (places - starts + random.integers(1, sizes)) % sizes]


def key_groups(texts: Texts, random: np.random.Generator) -> Groups:
    """Files that name no key space share one only if their rows prove it: any table may count 1, 2, 3."""
    keys, files, declared = (numbered(texts.table[name]) for name in ("key", "file", "key_space"))
    keys[texts.lengths[: len(keys)] == 0] = -1
    spaces = np.where(
        declared >= 0,
        declared,
        declared.max(initial=0) + 1 + _linked_files(keys, files, texts, random)[files],
    )
    is_linked = (keys >= 0) & ((declared >= 0) | (spaces > declared.max(initial=0)))
    labels = np.unique(spaces * (keys.max(initial=0) + 1) + keys, return_inverse=True)[1]
    return Groups(np.where(is_linked, labels, -1))


def _linked_files(
    keys: np.ndarray, files: np.ndarray, texts: Texts, random: np.random.Generator
) -> np.ndarray:
    """A number for each set of files whose keys agree, and -1 for any other file."""
    count, same_key, same_file = files.max() + 1, Groups(keys), Groups(np.where(keys >= 0, files, -1))
    places = random.permutation(len(same_key.rows))[:TRIALS]
    rows, partners = same_key.rows[places], same_key.partners(places, random)
    place_in_file = np.full(len(keys), -1)
    place_in_file[same_file.rows] = np.arange(len(same_file.rows))
    has_other = place_in_file[partners] >= 0
    rows, partners = rows[has_other], partners[has_other]
    others = same_file.partners(place_in_file[partners], random)

    anchors, same, other = (texts.vectors(side, random) for side in (rows, partners, others))
    wins = np.einsum("ij,ij->i", anchors, same - other) > 0
    couples, couple = np.unique(np.sort([files[rows], files[partners]], axis=0), axis=1, return_inverse=True)
    won, tried = np.bincount(couple[wins], minlength=couples.shape[1]), np.bincount(couple)
    first, second = couples[
        :, (won >= CLEARLY * tried) & (bdtrc(won - 1, tried, 0.5) < RISK / max(1, len(tried)))
    ]
    sets = connected_components(
        coo_array((np.ones(len(first)), (first, second)), (count, count)), directed=False
    )[1]
    return np.where(np.isin(np.arange(count), [first, second]), sets, -1)


def numbered(column: pa.ChunkedArray) -> np.ndarray:
    return column.combine_chunks().dictionary_encode().indices.fill_null(-1).to_numpy().astype(np.int64)

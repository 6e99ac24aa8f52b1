"""From sources to rules: link their words, and search for a fold and for the standard's spelling."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from unigraphy.errors import UserError
from unigraphy.orthography import rules
from unigraphy.orthography.induction.meaning import Encode
from unigraphy.orthography.induction.search import Chosen, Search, Stage
from unigraphy.orthography.induction.sources import COMMON, Source
from unigraphy.orthography.induction.variants import Link, Linker

FOLD_STAGES = Stage(collision_cost=8, regularity=0.55), Stage(collision_cost=1.2, regularity=0.25)
"""The surest rules come first, so that the bolder ones see through the plain differences."""
STANDARD_STAGES = (Stage(collision_cost=8, regularity=0.65),)
MIXED = 1.5
"""A source is in no one spelling if it has both forms of linked words this much more often than most."""


class Learned(NamedTuple):
    fold: list[Chosen]
    standard: list[Chosen]
    links: list[Link]


def learn_rules(
    sources: Sequence[Source], encode: Encode | None, verdicts: Mapping[tuple[str, str], bool]
) -> Learned:
    """The first source is the standard. `verdicts` say of some pairs of words whether they are one."""
    linker = Linker(sources, encode)
    links = linker.links(list)
    if not links:
        raise UserError("the sources have no words in common, so they do not seem to be one language.")
    distinct = _distinct_words(sources, links)
    if linker.gains_from_a_fold:
        links = linker.links(partial(respelt, Search(links, distinct, False).run(FOLD_STAGES[:1])))
    links = [link for link in links if verdicts.get(link[:2], verdicts.get(link[1::-1], True))]
    names = "corrections", sources[0].name
    links += [Link(*pair, names, 100, "corrections") for pair, is_same in verdicts.items() if is_same]

    standard = sources[0]
    own = [
        Link(word, word, (standard.name,) * 2, count, "")
        for word, count in zip(standard.words[:COMMON], standard.counts.tolist(), strict=False)
    ]
    towards = [link for link in links if link.sources[1] == standard.name]
    fold = Search(links, distinct, is_directed=False)
    fold.run(FOLD_STAGES)
    to_standard = Search(towards + own, distinct, is_directed=True).run(STANDARD_STAGES)
    return Learned(fold.widen(FOLD_STAGES[-1].collision_cost), to_standard, links)


def respelt(chosen: Sequence[Chosen], words: Sequence[str]) -> Sequence[str]:
    ordered = [rule for one in chosen for rule in one.rule.rules()]
    return rules.apply(ordered, rules.apply(ordered, words))


def _distinct_words(sources: Sequence[Source], links: Sequence[Link]) -> list[list[str]]:
    variants = {link[:2] for link in links if link.first != link.second}
    lists, mixing = [source.words[:COMMON] for source in sources], []
    for words in map(set, lists):
        has = Counter((first in words) + (second in words) for first, second in variants)
        mixing.append(has[2] / max(1, has[1] + has[2]))
    return [words for words, share in zip(lists, mixing, strict=True) if share <= MIXED * np.median(mixing)]

"""Choosing rules greedily. A rule gains by bringing linked words nearer, and loses by each collision.

A collision is two words of one source becoming one. Each source spells consistently, so those are
different words, whereas linked words of two sources are the same.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from unigraphy.arrays import hashes, numbered
from unigraphy.orthography import rules
from unigraphy.orthography.induction.proposals import (
    Context,
    Edit,
    Place,
    Proposal,
    differences,
    lower_bound,
    propose,
)
from unigraphy.orthography.induction.variants import Link

NEARNESS = 0.55
"""Two linked words count for this to the power of their edit distance."""
FARTHEST = 4  # edits between two words whose differences suggest rules
MOST_RULES, MOST_ROUNDS = 120, 5
SIZE_COST = 2e-5  # for each part of a rule, as a share of the links
EXAMPLES = 3


class Stage(NamedTuple):
    collision_cost: float
    """Of a share of the words that collide, against the same share of the links that become equal."""
    regularity: float
    """In some pair of sources, at least this share of the links that a rule changes must come nearer."""
    idle_cost: float = 0.01
    """Of a change that brings a link no nearer. It may hide a difference that a later rule needs."""


class Chosen(NamedTuple):
    rule: Proposal
    pairs: int
    """How many pairs of words it brought nearer."""
    examples: list[Link]


class _Effect(NamedTuple):
    score: float
    distances: np.ndarray


class Search:
    """With `is_directed`, each link's second word is the standard, which the first must come near to."""

    def __init__(self, links: Sequence[Link], distinct: Sequence[Sequence[str]], is_directed: bool) -> None:
        """The words of each list in `distinct` should stay apart."""
        self.chosen: list[Chosen] = []
        self._links, self._is_directed, self._rules = links, is_directed, list[rules.Rule]()
        sides = [link.first for link in links], [link.second for link in links]
        words, ids = numbered([word for some in (*sides, *distinct) for word in some])
        self._first, self._second, self._apart = np.split(ids, [len(links), 2 * len(links)])
        self._lists = np.repeat(np.arange(len(distinct), dtype=np.uint64), [*map(len, distinct)])
        self._pairs = numbered(" ".join(link.sources) for link in links)[1]
        # Small sources, whose spellings may be the rarest, get more than their share.
        weights = np.log1p([link.frequency for link in links]) * np.bincount(self._pairs)[self._pairs] ** -0.5
        self._weights = weights / weights.sum()
        self._written = np.array(words, object)
        self._set(self._written)
        self._distances = self._measured(self._forms, np.arange(len(links)))

    def run(self, stages: Sequence[Stage]) -> list[Chosen]:
        for stage in stages:
            for _ in range(MOST_ROUNDS):
                before = len(self.chosen)
                self._round(stage)
                if len(self.chosen) == before:
                    break
        return self.chosen

    def widen(self, collision_cost: float) -> list[Chosen]:
        """Drop a side of a rule's context if that helps a little: texts may hold few examples of it."""
        for rule, *_ in list(self.chosen):
            for wider in (rule._replace(left=Context()), rule._replace(right=Context())):
                if wider != rule and len(rule.old[0]) == len(rule.new[0]):
                    self._take(wider, Stage(collision_cost, regularity=0, idle_cost=0), 0)
        return self.chosen

    def _round(self, stage: Stage) -> None:
        """Lazy greedy choice. It ends when gains have fallen far, since the rules taken suggest new ones."""
        hope = (1 - NEARNESS) * self._weights.mean()
        proposals = sorted(self._proposals().items(), key=lambda item: str(item[0]))
        heap = [(-count * hope, at, -1) for at, (_, count) in enumerate(proposals)]
        heapq.heapify(heap)
        bar = 0.0
        while heap and -heap[0][0] > bar and len(self.chosen) < MOST_RULES:
            score, at, measured_after = heapq.heappop(heap)
            proposal = proposals[at][0]
            if measured_after != len(self.chosen):
                effect = self._effect(self._changed(proposal.rules()), proposal, stage)
                heapq.heappush(heap, (-effect.score if effect else 0, at, len(self.chosen)))
            elif self._take(proposal, stage, -0.7 * score):
                bar = max(bar, -score / 12)

    def _take(self, proposal: Proposal, stage: Stage, least: float) -> bool:
        """A profile's rules are applied until nothing changes, so the new one must agree with the earlier."""
        forms, ordered = self._changed(proposal.rules()), self._rules + proposal.rules()
        moving = np.flatnonzero(forms != self._forms)
        for _ in range(3):
            before = forms[moving]
            forms[moving] = [
                new or old for old, new in zip(before, rules.apply(ordered, before.tolist()), strict=True)
            ]
            moving = moving[forms[moving] != before]
        effect = None if len(moving) else self._effect(forms, proposal, stage)
        if not effect or effect.score < least:
            return False
        nearer = np.flatnonzero(effect.distances < self._distances).tolist()
        plainest = sorted(nearer, key=lambda at: (effect.distances[at], -self._links[at].frequency))
        pairs = {(link.first, link.second): link for link in map(self._links.__getitem__, plainest)}
        self.chosen.append(Chosen(proposal, len(pairs), list(pairs.values())[:EXAMPLES]))
        self._rules, self._distances = ordered, effect.distances
        self._set(forms)
        return True

    def _set(self, forms: np.ndarray) -> None:
        self._forms, self._hashes, self._column = forms, hashes(forms), pa.array(forms, pa.string())
        self._having: dict[tuple[str, ...], tuple[np.ndarray, list[str]]] = {}
        self._distinct = self._count_distinct(self._hashes)

    def _changed(self, new_rules: list[rules.Rule]) -> np.ndarray:
        letters = tuple(rule.letters for rule in new_rules)
        if letters not in self._having:
            found = pc.match_substring_regex(self._column, "|".join(map(re.escape, letters)))
            places = np.flatnonzero(found)
            self._having[letters] = places, self._forms[places].tolist()
        places, old = self._having[letters]
        forms = self._forms.copy()
        if old:
            forms[places] = [new or word for word, new in zip(old, rules.apply(new_rules, old), strict=True)]
        return forms

    def _effect(self, forms: np.ndarray, proposal: Proposal, stage: Stage) -> _Effect | None:
        """None if the rule is not regular."""
        is_changed = forms != self._forms
        sides = is_changed[self._first], is_changed[self._second] & (not self._is_directed)
        touched, distances = np.flatnonzero(sides[0] | sides[1]), self._distances.copy()
        distances[touched] = self._measured(forms, touched)
        is_nearer, pairs = distances < self._distances, self._pairs.max() + 1
        shares = (
            lower_bound(
                *np.array([np.bincount(self._pairs, some, pairs) for some in (side & is_nearer, side)])
            )
            for side in sides
        )
        if max(map(np.max, shares)) < stage.regularity:
            return None
        form_hashes = self._hashes.copy()
        form_hashes[is_changed] = hashes(forms[is_changed])
        gain = self._weights[touched] @ (
            NEARNESS ** distances[touched] - NEARNESS ** self._distances[touched]
        )
        lost = (self._distinct - self._count_distinct(form_hashes)) / max(1, len(self._apart))
        gain -= stage.idle_cost * self._weights[touched][~is_nearer[touched]].sum()
        score = gain * 0.97 ** proposal.size() - stage.collision_cost * lost - SIZE_COST * proposal.size()
        return _Effect(score, distances)

    def _count_distinct(self, form_hashes: np.ndarray) -> int:
        return int(np.count_nonzero(np.diff(np.sort(form_hashes[self._apart] + self._lists))))

    def _measured(self, forms: np.ndarray, links: np.ndarray) -> np.ndarray:
        first, second = forms[self._first[links]], self._targets(forms)[self._second[links]]
        return cpdist(first.tolist(), second.tolist(), scorer=Levenshtein.distance, dtype=np.int32)

    def _targets(self, forms: np.ndarray) -> np.ndarray:
        return self._written if self._is_directed else forms

    def _proposals(self) -> dict[Proposal, int]:
        seen: dict[Edit, dict[int, list[Place]]] = defaultdict(lambda: defaultdict(list))
        words: dict[int, np.ndarray] = {}
        first, second = self._forms[self._first], self._targets(self._forms)[self._second]
        differing = np.flatnonzero((self._distances > 0) & (self._distances <= FARTHEST))
        for side, (ours, theirs) in enumerate([(first, second), (second, first)][: 2 - self._is_directed]):
            groups = 2 * self._pairs + side
            words |= {group: ours[groups == group] for group in set(groups.tolist())}
            for word, other, group in zip(
                ours[differing], theirs[differing], groups[differing].tolist(), strict=True
            ):
                for edit, place in differences(word, other):
                    if self._is_directed or len(edit[1]) <= len(edit[0]):  # a fold has no need to lengthen
                        seen[edit][group].append(place)
        return propose(seen, words)

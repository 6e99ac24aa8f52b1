"""The settings of Sierra Martínez et al.'s searches, by name."""

from typing import NamedTuple

from unigraphy.errors import UserError, unknown

EXACT = "exact"


class Search(NamedTuple):
    """A harmony is a tag for each word."""

    memory: int
    """HMS: how many harmonies are kept."""
    recall: float = 0.0
    """HMCR: the odds that a word's tag comes from the memory, and not from chance."""
    first_adjusting: float = 0.0
    last_adjusting: float = 0.0
    """PAR: the odds that a recalled tag is then replaced, at the start of the search and at its end."""
    follows_best: bool = False
    """It is replaced by the best harmony's tag, and not by the word's next."""
    recalls_commonest: bool = False
    seeded: float = 0.0
    """The share of the first harmonies that lean to each word's likeliest tag."""
    climbing: float = 0.0
    """ProbOpt: the odds of hill climbing from the best harmony, after each improvisation."""


_HS, _GBHS = Search(20, 0.65, 0.25, 0.25), Search(10, 0.95, 0.01, 0.99, follows_best=True)
SEARCHES = {
    "random": Search(1),
    "hs1": _HS,
    "hs2": _HS._replace(seeded=1.0),
    "hs3": _HS._replace(seeded=1.0, recalls_commonest=True),
    "gbhs1": _GBHS,
    "gbhs2": _GBHS._replace(seeded=1.0),
    "gbhs3": _GBHS._replace(seeded=0.5),
}


def named_search(name: str) -> Search:
    """`gbhs2:0.3` is GBHS 2, which climbs from its best harmony after three in ten improvisations."""
    kind, _, odds = name.partition(":")
    if kind not in SEARCHES:
        raise UserError(unknown("method", kind, SEARCHES))
    if odds and not (odds.replace(".", "", 1).isdecimal() and float(odds) <= 1):
        raise UserError(f"in {name}, the odds of hill climbing must be from 0 to 1.")
    return SEARCHES[kind]._replace(climbing=float(odds or 0))

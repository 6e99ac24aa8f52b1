"""Lists of a model's words, for people to read."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from unigraphy.results import Results


class WordList(list[str]):
    """A model's words, in the order of its vectors. `in` and `index` take a word in any spelling."""

    def __init__(self, words: Iterable[str], find: Callable[[str], int | None]) -> None:
        super().__init__(words)
        self._find = find

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._find(word) is not None

    def index(self, word: str, *_: Any) -> int:
        if (place := self._find(word)) is None:
            raise ValueError(f"{word!r} is not one of the model's words")
        return place

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return list, (self[:],)  # without the model


class Neighbour(NamedTuple):
    word: str
    cosine: float


class Neighbours(Results[Neighbour]):
    """Words and their cosines, the nearest first."""

"""Long lists, a page at a time."""

from typing import NamedTuple, Self

from flask import request


class Page(NamedTuple):
    number: int
    start: int
    stop: int
    total: int

    @classmethod
    def of(cls, total: int, size: int = 25) -> Self:
        """The one that the address asks for, or the nearest that there is."""
        number = max(1, min(request.args.get("page", 1, int), -(-total // size)))
        return cls(number, (number - 1) * size, min(number * size, total), total)

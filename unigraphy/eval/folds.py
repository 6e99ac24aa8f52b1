"""Cross-validation."""

from collections.abc import Callable, Sequence

from unigraphy.errors import UserError

BY_SOURCE, LEAVE_ONE_OUT = "source", "leave-one-out"
MOST_FOLDS = 5000

type Run[T] = Callable[[Sequence[Callable[[], T]]], list[T]]
"""Makes the calls, perhaps side by side, and gives their results in order."""


def folds_of(sources: Sequence[str], how: int | str) -> list[int]:
    """Each sentence's fold: its number modulo `how`, or else one for each source or for each sentence."""
    how = str(how).casefold()
    if how == BY_SOURCE:
        numbers = {source: number for number, source in enumerate(dict.fromkeys(sources))}
        folds = [numbers[source] for source in sources]
    elif how in (LEAVE_ONE_OUT, "loo"):
        folds = list(range(len(sources)))
    elif how.isdecimal():
        folds = [number % max(1, int(how)) for number in range(len(sources))]
    else:
        raise UserError(f"folds is a number, '{BY_SOURCE}' or '{LEAVE_ONE_OUT}', not '{how}'.")
    if not 2 <= (count := len(set(folds))) <= MOST_FOLDS:
        raise UserError(
            f"that makes {count:,} folds of {len(sources):,} sentences. It must make 2 to {MOST_FOLDS:,}."
        )
    return folds


def split[T](items: Sequence[T], folds: Sequence[int], fold: int) -> tuple[list[T], list[T]]:
    """What to learn from, and what to test on."""
    sides: tuple[list[T], list[T]] = [], []
    for item, item_fold in zip(items, folds, strict=True):
        sides[item_fold == fold].append(item)
    return sides

"""Texts that are given as a list, an Arrow column or a pandas series."""

from collections.abc import Iterable, Sequence
from typing import Any

from unigraphy.errors import UserError


def as_column(texts: Iterable[Any]) -> Any:
    """A list or an Arrow column. Both have a length and can be sliced."""
    if isinstance(texts, str):
        return [texts]
    if hasattr(texts, "columns"):
        raise UserError("give one column of the table, such as `table['text']`.")
    if hasattr(texts, "to_frame"):  # a series, of pandas or of polars
        import pyarrow as pa

        return pa.chunked_array(texts)
    return texts if hasattr(texts, "to_pylist") else list(texts)


def as_strings(column: Any) -> list[str]:
    """A null in an Arrow column is an empty text. Anything else that is no string is refused."""
    texts = (
        column if isinstance(column, list) else ["" if text is None else text for text in column.to_pylist()]
    )
    if odd := [text for text in texts if not isinstance(text, str)]:
        raise UserError(f"this call takes texts, not {odd[0]!r}.")
    return texts


def like(original: Any, texts: Sequence[str]) -> Any:
    """New texts in the kind of column that the `original` ones came in, with its nulls."""
    if not hasattr(original, "to_frame") and not hasattr(original, "to_pylist"):
        return texts
    import pyarrow as pa

    column = pa.array(texts, pa.string(), mask=as_column(original).is_null().to_numpy(zero_copy_only=False))
    return (
        column.to_pandas().set_axis(original.index).rename(original.name)
        if hasattr(original, "iloc")
        else column
    )

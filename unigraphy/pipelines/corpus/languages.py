"""The `language` column, and what follows from it."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.orthography.languages.rows import MOST_NATIVE_ROWS, identify, is_foreign, refuse_if_foreign
from unigraphy.pipelines.corpus.shards import Span, readable
from unigraphy.schemas.profile import Profile


def with_languages(batch: pa.Table, files: Iterable[range], profile: Profile) -> pa.Table:
    """Each file's rows are judged together. A `language` that the file gave is replaced.

    Foreign rows get their `normalized` text here, as it is, so that no later step respells them.
    """
    texts = readable(batch, "corrected").to_pylist()
    marks = batch["language"].to_pylist() if "language" in batch.column_names else []
    is_corrected = "corrected" in batch.column_names
    languages: list[str | None] = []
    is_spared: list[bool] = []
    for rows in files:
        found = identify(texts[rows.start : rows.stop], profile, marks[rows.start : rows.stop])
        foreign = {language: is_foreign(language, profile) for language in set(found)}
        are_foreign = [*map(foreign.__getitem__, found)]
        if is_corrected and 2 * sum(are_foreign) > len(found):
            # Its learned normalizer is for another language than the profile's, and is all that it needs.
            found, are_foreign = [None] * len(found), [True] * len(found)
        languages += found
        is_spared += are_foreign
    columns = dict(zip(batch.column_names, batch.columns, strict=True))
    columns["language"] = pc.if_else(batch["reason"].is_null(), pa.array(languages, pa.string()), None)
    if is_corrected:
        columns["corrected"] = pc.if_else(foreign_rows(pa.table(columns), profile), None, batch["corrected"])
    columns["normalized"] = pc.if_else(pa.array(is_spared), readable(pa.table(columns), "corrected"), None)
    return pa.table(columns)


def foreign_rows(rows: pa.Table, profile: Profile) -> pa.ChunkedArray:
    """Whether each row is foreign. None is in a corpus of version 1, which has no such column."""
    if "language" not in rows.column_names:
        return pa.chunked_array([pa.repeat(False, len(rows))])
    codes = [code for code in rows["language"].unique().to_pylist() if is_foreign(code, profile)]
    return pc.is_in(rows["language"], pa.array(codes, pa.string()))


def refuse_foreign_corpus(spans: Iterable[Span], profile: Profile) -> None:
    """One source in the profile's language is enough, or one with a learned normalizer."""
    if not profile.is_assumed:
        return
    sample: list[str] = []
    for span in spans:
        rows = span.read("rows", ["text", "language", "reason"])
        rows = rows.filter(rows["reason"].is_null())
        foreign = rows.filter(foreign_rows(rows, profile))
        if len(rows) - len(foreign) > MOST_NATIVE_ROWS * len(foreign):
            return
        sample += foreign["text"][:: len(foreign) // 1000 + 1].to_pylist()
    refuse_if_foreign(sample, range(len(sample)), profile)

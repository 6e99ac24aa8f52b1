"""Pairing the rows of two texts."""

from unigraphy.api.inputs import Rows
from unigraphy.api.reading import text_rows
from unigraphy.embeddings.model import Model
from unigraphy.errors import UserError
from unigraphy.formats.paragraphs import sentences_of
from unigraphy.retrieval.meaning import opened, warn_of_other_language
from unigraphy.retrieval.pairs import Pairs, Row, pair_rows
from unigraphy.schemas.checking import check
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import Reading
from unigraphy.storage import PathLike

MOST_ROWS = 200_000  # of each text, since every row is compared with every other
SAMPLED = 200  # rows, to tell a text's language


def pair(
    a: Rows,
    b: Rows,
    model: Model | PathLike,
    *,
    translation: bool = False,
    threshold: float = 0.5,
    keyed: bool = False,
    column: str | int | None = None,
    other_column: str | int | None = None,
    encoding: str | None = None,
    wrapped: bool = False,
    sentences: bool = False,
) -> Pairs:
    """Find the rows of two unaligned texts that say the same, and leave the rest unpaired.

    Args:
        a: Files, a folder or a corpus; or texts in memory, as `build_corpus` takes them.
        b: The other text.
        model: A model, or its folder.
        translation: `b` is in a language of the model's translations.
        threshold: The least score of a pair, from 0 to 1. A higher one gives fewer, and surer.
        keyed: Give each of a pair's texts a row of the table, with a shared `key`, as for two varieties.
        column: The header or number of the text column, if `a` is a table.
        other_column: The same for `b`.
        encoding: The files' encoding, if it is not detected.
        wrapped: Join a text file's lines into paragraphs.
        sentences: Split rows into sentences.
    """
    if not 0 <= threshold <= 1:
        raise UserError(f"the threshold is from 0 to 1, not {threshold}.")
    if keyed and translation:
        raise UserError("--keyed is for two texts in one language, and cannot go with --translation.")
    model, shared = opened(model), {"encoding": encoding, "wrapped": wrapped, "sentences": sentences}
    sides = []
    for name, rows, own, is_translation in [("A", a, column, False), ("B", b, other_column, translation)]:
        reading = check(Reading, shared | ({} if own is None else {"columns": {"text": own}}))
        sides.append(_read(rows, name, reading, model.side(is_translation).profile))
        sample = " ".join(row.text[:200] for row in sides[-1][:: len(sides[-1]) // SAMPLED + 1])
        advice = "Give the texts the other way round." if name == "A" else None
        warn_of_other_language(model, sample, is_translation, name, advice)
    return pair_rows(model, sides[0], sides[1], translation, threshold, keyed)


def _read(given: Rows, name: str, reading: Reading, profile: Profile) -> list[Row]:
    rows: list[Row] = []
    for batch in text_rows(given, name, reading, profile):
        for text, file, line in zip(*(batch[column].to_pylist() for column in Row._fields), strict=True):
            parts = sentences_of(text) if reading.sentences else [text]
            rows += (Row(part.strip(), file, line) for part in parts if part.strip())
        if len(rows) > MOST_ROWS:
            raise UserError(f"{name} has more than the limit of {MOST_ROWS:,} rows. Pair it in parts.")
    if not rows:
        raise UserError(f"{name} holds no text.")
    return rows

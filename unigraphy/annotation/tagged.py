"""Reading tagged sentences: CoNLL-U, or a table of sentence, word and tag."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import dropwhile, groupby, product

import conllu
from conllu.exceptions import ParseException

from unigraphy.annotation.lesson import Tagged
from unigraphy.errors import UserError
from unigraphy.readers import formats
from unigraphy.readers.batches import Options
from unigraphy.readers.conllu import blocks
from unigraphy.readers.rows import TableRow, as_number, first_column, read_rows
from unigraphy.schemas.job import column_name
from unigraphy.storage import Location

WORD = ("word", "words", "nasa words", "form", "token", "palabra", "orig", "text")
TAG = ("tag", "pos", "upos", "label", "etiqueta", "lang", "language")
SENTENCE = ("sentence", "# of sentence", "sentence #", "sentid", "sent_id", "sentence_id", "oración")
UNTAGGED = "_"


def read_tagged(file: Location, name: str, field: str, word: str | None, labels: str | None) -> list[Tagged]:
    """`field` is where CoNLL-U has the tags. `word` and `labels` name a table's columns."""
    is_conllu = formats.format_of(file) == "conllu"
    found = list(_from_conllu(file, name, field) if is_conllu else _from_table(file, name, word, labels))
    if all(tag == UNTAGGED for sentence in found for tag in sentence.tags):
        raise UserError(f"{file} holds no word with a {field if is_conllu else 'tag'}. See --labels.")
    return found


def _from_conllu(file: Location, name: str, field: str) -> Iterator[Tagged]:
    """A word without the field has the tag `_`, but a sentence that lacks a UPOS is left out."""
    for line, block in blocks(file, Options()):
        try:
            (sentence,) = conllu.parse(unicodedata.normalize("NFC", block))
            words = [word for word in sentence if isinstance(word["id"], int)]
            tags = [_field(word, field.casefold()) for word in words]
        except (ParseException, ValueError, KeyError) as error:
            raise UserError(f"{file}, line {line}: not valid CoNLL-U: {error}") from None
        source = sentence.metadata.get("newdoc id") or sentence.metadata.get("doc_id")
        name = source or name
        if words and not (field.upper() == "UPOS" and UNTAGGED in tags):
            yield Tagged([word["form"] for word in words], tags, name)


def _field(word: conllu.Token, field: str) -> str:
    if field in ("upos", "xpos"):
        return word[field] or UNTAGGED
    values = (word["feats"] or {}) | (word["misc"] or {})
    return next((value for key, value in values.items() if key.casefold() == field and value), UNTAGGED)


def _from_table(file: Location, name: str, word: str | None, labels: str | None) -> Iterator[Tagged]:
    names = [[column_name(own)] if own else usual for own, usual in ((word, WORD), (labels, TAG))]
    rows = read_rows(file, product(*names))
    words, tags = (first_column(rows, own) for own in names)
    sentence = first_column(rows, SENTENCE)
    if rows and not (words and tags):
        if asked := labels or word:
            raise UserError(f"{formats.lacking(file, asked)} --word and --labels name the two columns.")
        rows, sentence, words, tags = _unnamed(rows)
    if first_column(rows, ["order"]) and sentence:
        firsts = {row[sentence]: row.line for row in reversed(rows) if row.cells[sentence]}
        if all(row.cells[sentence] for row in rows):
            rows.sort(key=lambda row: (firsts[row[str(sentence)]], row.number("order")))
    for (source, _), own in groupby(zip(_sentences(rows, sentence), rows, strict=True), lambda own: own[0]):
        same = [row for _, row in own]
        yield Tagged([row[str(words)] for row in same], [row[str(tags)] for row in same], source or name)


def _sentences(rows: Sequence[TableRow], column: str | None) -> Iterator[tuple[str, object]]:
    """Each row's source and sentence. Without a column for it, a blank line ends a sentence."""
    number = ""
    for at, row in enumerate(rows):
        number = row.cells.get(column or "") or number  # merged cells leave later rows empty
        yield row.cells.get("source", ""), number if column else row.line - at


def _unnamed(rows: list[TableRow]) -> tuple[list[TableRow], str | None, str, str]:
    """Word and tag; or sentence, word and tag. What stands above the first such row is a title."""
    has_header = any(cell.casefold() in SENTENCE for row in rows[:1] for cell in row.cells.values())
    rows = [row for row in rows if row.cells.get("2") or not row.cells["1"].startswith("# ")]
    if has_header:
        rows = []
    if first_column(rows, ["3"]):
        rows = list(dropwhile(lambda row: as_number(row.cells["1"]) is None, rows))
        if rows and not first_column(rows, ["5"]):
            return rows, "1", "2", "3"
    elif first_column(rows, ["2"]):
        return list(dropwhile(lambda row: not row.cells["2"], rows)), None, "1", "2"
    raise UserError(
        "a table of tags needs the columns sentence, word and tag. --word and --labels name others."
    )

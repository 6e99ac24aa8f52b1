"""Reading tagged sentences: CoNLL-U, or a table of sentence, word and tag."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count, dropwhile, groupby

import conllu
from conllu.exceptions import ParseException

from unigraphy.errors import UserError
from unigraphy.formats.batches import Options
from unigraphy.formats.conllu import sentences, token_rows
from unigraphy.formats.flat import FlatText
from unigraphy.formats.rows import SENTENCE, TableRow, as_number, first_column, read_columns
from unigraphy.formats.sniffing import detect
from unigraphy.storage import Location
from unigraphy.tagging.data import Tagged

WORD = ("word", "words", "nasa words", "form", "token", "palabra", "orig", "text")
TAG = ("tag", "pos", "upos", "label", "etiqueta", "lang", "language")
UNTAGGED = "_"
CONLLU_COLUMNS = 10
LONGEST = 200  # words, in a table that may mark no sentences


def read_tagged(file: Location, name: str, field: str, word: str | None, labels: str | None) -> list[Tagged]:
    """`field` is where CoNLL-U has the tags. `word` and `labels` name a table's columns."""
    is_conllu = detect(file) == "conllu"
    found = list(_from_conllu(file, name, field) if is_conllu else _from_table(file, name, word, labels))
    if all(tag == UNTAGGED for sentence in found for tag in sentence.tags):
        raise UserError(f"{file} holds no word with a {field if is_conllu else 'tag'}. See --labels.")
    return found


def _from_conllu(file: Location, name: str, field: str) -> Iterator[Tagged]:
    """A word without the field has the tag `_`, but a sentence that lacks a UPOS is left out."""
    source = FlatText.read(file, Options())
    for block in sentences(source):
        form, rows = token_rows(source, block)
        if rows and all(form + 1 < len(cells) < CONLLU_COLUMNS for cells in rows):  # the tag is the last
            forms = [unicodedata.normalize("NFC", cells[form][0]) for cells in rows]
            yield Tagged(forms, [cells[-1][0] for cells in rows], name)
            continue
        try:
            (sentence,) = conllu.parse(unicodedata.normalize("NFC", block.text))
            words = [word for word in sentence if isinstance(word["id"], int)]
            tags = [_field(word, field.casefold()) for word in words]
        except (ParseException, ValueError, KeyError) as error:
            raise UserError(f"{file}, line {block.line}: not valid CoNLL-U: {error}") from None
        name = sentence.metadata.get("newdoc id") or sentence.metadata.get("doc_id") or name
        if words and not (field.upper() == "UPOS" and UNTAGGED in tags):
            yield Tagged([word["form"] for word in words], tags, name)


def _field(word: conllu.Token, field: str) -> str:
    if field in ("upos", "xpos"):
        return word[field] or UNTAGGED
    values = (word["feats"] or {}) | (word["misc"] or {})
    return next((value for key, value in values.items() if key.casefold() == field and value), UNTAGGED)


def _from_table(file: Location, name: str, word: str | None, labels: str | None) -> Iterator[Tagged]:
    rows, columns = read_columns(file, (word, WORD), (labels, TAG))
    sentence = first_column(rows, SENTENCE)
    if not columns:
        rows, sentence, columns = _unnamed(file, rows)
    for same in _sentences(rows, sentence):
        for some in (same[start : start + LONGEST] for start in range(0, len(same), LONGEST)):
            words, tags = ([row[column] for row in some] for column in columns)
            yield Tagged(words, tags, some[0].cells.get("source") or name)


def _sentences(rows: Sequence[TableRow], column: str | None) -> list[list[TableRow]]:
    """Without a column for it, a blank line ends a sentence. With an `order`, its rows may stand anywhere."""
    keys, number = [], ""
    for at, row in enumerate(rows):
        number = row.cells.get(column or "") or number  # merged cells leave later rows empty
        keys.append((row.cells.get("source"), number if column else row.line - at))
    keyed = list(zip(keys, rows, strict=True))
    if first_column(rows, ["order"]) and len({(key, row.number("order")) for key, row in keyed}) == len(rows):
        places = dict(zip(dict.fromkeys(keys), count()))
        keyed.sort(key=lambda keyed_row: (places[keyed_row[0]], keyed_row[1].number("order")))
    return [[row for _, row in same] for _, same in groupby(keyed, lambda keyed_row: keyed_row[0])]


def _unnamed(file: Location, rows: list[TableRow]) -> tuple[list[TableRow], str | None, list[str]]:
    """Word and tag; or sentence, word and tag. What stands above the first such row is a title."""
    has_header = any(cell.casefold() in SENTENCE for row in rows[:1] for cell in row.cells.values())
    width = len(rows[0].cells.keys() - {"sheet"}) if rows and not has_header else 0
    rows = [row for row in rows if row.cells.get("2") or not row.cells.get("1", "").startswith("# ")]
    if width == 2:
        return list(dropwhile(lambda row: not row.cells.get("2"), rows)), None, ["1", "2"]
    if width in (3, 4) and (
        rows := [*dropwhile(lambda row: as_number(row.cells.get("1", "")) is None, rows)]
    ):
        return rows, "1", ["2", "3"]
    raise UserError(f"{file} needs the columns sentence, word and tag. --word and --labels name others.")

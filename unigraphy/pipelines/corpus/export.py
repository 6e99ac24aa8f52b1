"""A corpus's kept rows in other formats."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise

from unigraphy.orthography.learned.units import shared_cuts
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.storage import Location
from unigraphy.tagging import sentences
from unigraphy.tagging.sentences import Word


def as_text(row: dict, tokenizer: Tokenizer) -> str:
    return " ".join(row["normalized"].split()) + "\n"


def as_jsonl(row: dict, tokenizer: Tokenizer) -> str:
    return (
        json.dumps({name: value for name, value in row.items() if name != "fingerprint"}, ensure_ascii=False)
        + "\n"
    )


def as_conllu(row: dict, tokenizer: Tokenizer) -> str:
    """FORM is as written, and MISC has the normalized form where that differs."""
    notes = {
        "sent_id": re.sub(r"\s", "_", row["id"]),
        "text": row["text"],
        "text_normalized": row["normalized"],
    }
    notes |= {name: row[name] for name in ("translation", "variety")}
    return sentences.as_conllu(notes, list(_words(row, tokenizer)))


def _words(row: dict, tokenizer: Tokenizer) -> Iterator[Word]:
    """Words that a normalizer joined are one word. One that it split stands above its parts."""
    text, spans = row["text"], tokenizer.spans(row["text"])
    written, normalized = [text[start:end] for start, end in spans], tokenizer.pieces(row["normalized"])
    corrected = tokenizer.pieces(row["corrected"]) if row["corrected"] else written
    forms = normalized if len(normalized) == len(corrected) else corrected
    tags, languages = (row[name] or [None] * len(forms) for name in ("word_tags", "word_languages"))
    cuts = shared_cuts(written, corrected) if row["corrected"] else [(at, at) for at in range(len(spans) + 1)]
    for (start, first), (end, last) in pairwise(cuts):
        form = text[spans[start][0] : spans[end - 1][1]]
        space = {"SpaceAfter": "No" if text[spans[end - 1][1] : spans[end - 1][1] + 1].strip() else None}
        labels = [{"UPOS": tags[at], "Lang": languages[at]} for at in range(first, last)]
        if len(labels) == 1:
            yield Word(
                form, {"Normalized": forms[first] if forms[first] != form else None} | labels[0] | space
            )
        else:
            parts = (
                [] if len(form.split()) > 1 else [*map(Word, forms[first:last], labels)]
            )  # a range has no space
            yield Word(form, {"Normalized": " ".join(forms[first:last])} | space, len(parts))
            yield from parts


FORMATS = {"text": as_text, "jsonl": as_jsonl, "conllu": as_conllu}


def export_corpus(corpus: Corpus, form: str, out: Location) -> None:
    tokenizer = Tokenizer(corpus.manifest.profile)
    with out.create() as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        for table in corpus.tables():
            for batch in table.to_batches(10_000):
                stream.writelines(FORMATS[form](row, tokenizer) for row in batch.to_pylist())

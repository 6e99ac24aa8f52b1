"""Drawing a share of each text for a linguist to correct."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from unigraphy.api.inputs import Rows, as_files
from unigraphy.api.normalizers import load_normalizer
from unigraphy.api.supervised import named_files
from unigraphy.errors import UserError
from unigraphy.formats.readers import read_texts
from unigraphy.orthography.learned.normalizer import LearnedNormalizer
from unigraphy.orthography.learned.units import TOKEN
from unigraphy.pipelines.corpus.stored import Corpus, is_corpus
from unigraphy.storage import Location, PathLike
from unigraphy.storage.ownership import check_free, user_named
from unigraphy.storage.paths import Paths, listed
from unigraphy.storage.sheets import MOST_ROWS, save_csv, save_workbook

TITLE = (
    "Correct each word in the column 'standard'. To join words, write them in one row and delete the other."
)
HEADER = ("source", "variety", "sentence", "original", "standard", "context")
LONGEST_PASSAGE = 40  # words
CONTEXT = 40  # letters


def draw_sample(
    texts: Rows, out: PathLike, *, share: float = 0.1, model: PathLike | None = None, seed: int = 1
) -> int:
    """Write a sheet with a row for each word of random passages, and say how many.

    Args:
        texts: A corpus or files; or texts in memory.
        out: The sheet to write: `.xlsx`, `.csv` or `.tsv`.
        share: How much of each source to draw, from 0 to 1.
        model: A learned normalizer that drafts the standard forms.
        seed: For the random draws.
    """
    file, random = Location.parse(out), Random(seed)
    if not 0 < share <= 1:
        raise UserError(f"share must be above 0 and at most 1, not {share}.")
    check_free(file)
    if not file.name.lower().endswith((".xlsx", ".csv", ".tsv")):
        raise UserError(f"{file} must end in .xlsx, .csv or .tsv.")
    learned, groups = load_normalizer(model) if model else None, []
    with as_files(texts, "texts") as paths:
        by_source = _by_source(paths)
    for (source, variety), source_texts in by_source.items():
        passages = [piece for text in source_texts for piece in _passages(text)]
        chosen = sorted(random.sample(range(len(passages)), math.ceil(share * len(passages))))
        rows = _rows([passages[at] for at in chosen], learned)
        groups += [
            [(source, variety, at + 1, *row) for row in words] for at, words in zip(chosen, rows, strict=True)
        ]
    if not 0 < (count := sum(map(len, groups))) <= MOST_ROWS:
        raise UserError(f"the sample has {count:,} words. A sheet holds from 1 to {MOST_ROWS:,}.")
    with user_named(file):
        if file.name.lower().endswith(".xlsx"):
            save_workbook(TITLE, HEADER, groups, file)
        else:
            save_csv([HEADER, *(row for group in groups for row in group)], file)
    return count


def _by_source(texts: Paths) -> dict[tuple[str, str], list[str]]:
    found = defaultdict(list)
    for path in filter(is_corpus, listed(texts)):
        for row in Corpus.open(path).table(columns=["source", "variety", "text"]).to_pylist():
            found[row["source"], row["variety"] or ""].append(row["text"])
    for name, file in named_files([path for path in listed(texts) if not is_corpus(path)]).items():
        found[name, ""] += read_texts(file)
    return found


def _passages(text: str) -> list[str]:
    words = text.split()
    return [" ".join(words[at : at + LONGEST_PASSAGE]) for at in range(0, len(words), LONGEST_PASSAGE)]


def _rows(passages: Sequence[str], learned: LearnedNormalizer | None) -> Iterator[list[tuple[str, str, str]]]:
    tokens = [
        [token for token in TOKEN.finditer(text) if any(map(str.isalpha, token[0]))] for text in passages
    ]
    words = sorted({token[0] for matches in tokens for token in matches})
    drafts = dict(zip(words, learned.correct(words) if learned else words, strict=True))
    for text, matches in zip(passages, tokens, strict=True):
        around = (f"{text[: t.start()][-CONTEXT:]}[{t[0]}]{text[t.end() :][:CONTEXT]}" for t in matches)
        yield [(token[0], drafts[token[0]], context) for token, context in zip(matches, around, strict=True)]

"""Making a benchmark: blocks from a parallel corpus, sheets for speakers, and the sheets back again."""

import random
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from unigraphy.api.corpora import build_corpus
from unigraphy.api.inputs import Rows, as_files
from unigraphy.errors import UserError
from unigraphy.eval.agreement import Agreement, agreement, check_alike, read_sheet
from unigraphy.eval.blocks import choose_blocks
from unigraphy.eval.files import RANKING
from unigraphy.pipelines.corpus.stored import Corpus, is_corpus
from unigraphy.progress import log
from unigraphy.storage import Location, PathLike
from unigraphy.storage.ownership import check_free, user_named
from unigraphy.storage.paths import Paths, listed, short_names
from unigraphy.storage.sheets import save_csv, save_workbook

INSTRUCTIONS = (
    "In each block, give 1 to the candidate that is closest in meaning to the reference, 2 to the next, "
    "and so on. / En cada bloque, ponga 1 al candidato de sentido más cercano a la referencia, "
    "2 al siguiente, y así."
)


def build_benchmark(
    texts: Rows, out: PathLike, *, blocks: int = 30, candidates: int = 5, annotators: int = 3, seed: int = 1
) -> list[Location]:
    """Write `blocks.tsv`, ranked by the translations, and a shuffled sheet for each annotator to rank.

    Args:
        texts: A corpus; or tables, in files or in memory, with a `text` and a `translation` or a `key`.
        out: The folder for the blocks and the sheets, whose paths are returned.
        blocks: How many blocks.
        candidates: How many candidates each block has, from 2 to 10.
        annotators: How many sheets, each in its own order.
        seed: Another gives other blocks.
    """
    if blocks < 1 or annotators < 0 or not 2 <= candidates <= 10:
        raise UserError("ask for 1 block or more, of 2 to 10 candidates.")
    folder = Location.parse(out)
    files = [folder / "blocks.tsv", *(folder / f"sheet-{number}.xlsx" for number in range(1, annotators + 1))]
    for file in files:
        check_free(file)
    with as_files(texts, "texts", ("text", "translation")) as paths:
        rows, meanings, origins = _with_meanings(paths)
    chosen = list(islice(choose_blocks(rows, meanings, origins, candidates, seed), blocks))
    if not chosen:
        raise UserError(
            f"no block can be made from {len(rows):,} rows that have a translation or share a key. "
            "It needs texts of 4 to 25 words whose translations have words in common."
        )
    if len(chosen) < blocks:
        log.warning("The texts give only %d blocks.", len(chosen))

    ranked = [
        [(number, rows[reference], rows[row], rank) for rank, row in enumerate(others, 1)]
        for number, (reference, *others) in enumerate(chosen, 1)
    ]
    with user_named(files[0]):
        save_csv([RANKING, *(row for block in ranked for row in block)], files[0])
    shuffled = random.Random(seed).sample
    for file in files[1:]:
        sheet = [[row[:3] for row in shuffled(block, len(block))] for block in shuffled(ranked, len(ranked))]
        with user_named(file):
            save_workbook(INSTRUCTIONS, RANKING, sheet, file)
    return files


def _with_meanings(paths: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
    """Without a translation, one row of a key is the text, and the other rows stand for its meaning."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Corpus.open(paths[0]) if paths and is_corpus(paths[0]) else build_corpus(paths, scratch)
        rows = corpus.table(columns=["text", "translation", "key", "source"]).to_pylist()
    found = [(row["text"], row["translation"], row["source"]) for row in rows if row["translation"]]
    by_key = defaultdict(list)
    for row in rows if not found else []:
        by_key[row["key"]].append(row)
    for number, same in enumerate(same for key, same in by_key.items() if key and len(same) > 1):
        drawn = same.pop(number % len(same))
        found.append((drawn["text"], " ".join(row["text"] for row in same), drawn["source"]))
    return [" ".join(row[0].split()) for row in found], [row[1] for row in found], [row[2] for row in found]


def collect_sheets(sheets: Paths, out: PathLike) -> Agreement | None:
    """Write the filled sheets as one benchmark, with their consensus.

    With two sheets or more, it says how far the annotators agree. That works as the benchmark's path too.

    Args:
        sheets: The filled sheets. Each file's name is its annotator's.
        out: The benchmark to write, as `.tsv` or `.csv`.
    """
    files, target = [*map(Location.parse, listed(sheets))], Location.parse(out)
    if not files or target in files or len(set(files)) < len(files):
        raise UserError("name each sheet once, and another file for the output.")
    read = {name: read_sheet(file) for name, file in zip(short_names(files), files, strict=True)}
    check_alike(read)
    rows = [
        (
            number,
            block.reference.text,
            text,
            rank,
            name,
            round(sum(s[number].ranks[text] for s in read.values()) / len(read), 3),
        )
        for name, sheet in read.items()
        for number, block in sorted(sheet.items(), key=lambda item: (len(item[0]), item[0]))
        for text, rank in block.ranks.items()
    ]
    with user_named(target, may_replace=True):
        save_csv([(*RANKING, "annotator", "consensus"), *rows], target)
    return agreement(read, target) if len(read) > 1 else None

"""Copies found across spellings, and the speed of the corpus stage beside datatrove's, and of search."""

import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

import corpora
from common import UNIGRAPHY, arguments, print_machine, print_table, timed
from elotl.nahuatl.orthography import Normalizer as Elotl

import unigraphy
from unigraphy.jobs.demo import NAHUATL, axolotl_rows
from unigraphy.pipelines.corpus.stored import Corpus

EDITS = {
    "a name": "Juan Juana Pedro María Mario Andrés Ana",
    "a negation": "amo ahmo ax- x- axcanah ayoc aic macamo",
    "a person prefix": "ni- ti- an- no- mo- i- to- nech- qui- quin-",
    "a number": "2 15 1.5 1519 XII ce ome yei macuilli",
}


def originals() -> list[str]:
    return list(
        dict.fromkeys(" ".join(row[NAHUATL].split()) for row in axolotl_rows() if row[NAHUATL].strip())
    )


def kept_of(folder: Path, others: list[str]) -> tuple[set[int], Corpus]:
    """Which of `others` stay, when they follow Axolotl."""
    files = {"originals.txt": originals(), "others.txt": others}
    for name, rows in files.items():
        (folder / name).write_text("\n".join(rows), "utf-8")
    built = unigraphy.build_corpus([folder / name for name in files], folder / "axolotl")
    rows = built.table(columns=["source", "line"]).to_pylist()
    return {row["line"] - 1 for row in rows if row["source"] == "others.txt"}, built


def copies(folder: Path, spelling: str) -> list[str]:
    respelt = list(map(Elotl(spelling).normalize, originals()))
    kept, built = kept_of(folder, respelt)
    long, short = (
        {at for at, row in enumerate(respelt) if row and (len(row.split()) >= 5) == side}
        for side in (True, False)
    )
    first = built.manifest.sources[0]
    return [
        spelling,
        *(f"{len(kept & rows) / len(rows):.1%}" for rows in (long, short)),
        f"{first.duplicates / first.read:.1%}",
    ]


def with_one_edit(row: str, words: list[str], draw: random.Random) -> str:
    """One of `words` is added or takes a word's place. One that ends in a hyphen is a prefix."""
    tokens, word = row.split(), draw.choice(words)
    at = draw.choice([at for at, token in enumerate(tokens) if any(map(str.isalnum, token))] or [0])
    if word.endswith("-"):
        tokens[at] = word[:-1] + tokens[at].lstrip("¿¡([\"'")
    else:
        tokens[at : at + draw.randrange(2)] = [word]
    return " ".join(tokens)


def without_one_word(row: str, draw: random.Random) -> str:
    tokens = row.split()
    words = [at for at, token in enumerate(tokens) if any(map(str.isalnum, token))] or [0]
    del tokens[draw.choice(words)]
    return " ".join(tokens)


def edited(folder: Path, kind: str) -> list[str]:
    """An edit may happen to give some other row, and then rightly goes. So only its own original counts."""
    draw, rows = random.Random(0), originals()
    others = [
        with_one_edit(row, EDITS[kind].split(), draw) if kind in EDITS else without_one_word(row, draw)
        for row in rows
    ]
    removed = kept_of(folder, others)[1].table("removed").to_pylist()
    lost = [
        row
        for row in removed
        if row["source"] == "others.txt" and row["kept_id"] == f"originals.txt:{row['line']}"
    ]
    return [kind, f"{len(lost) / len(others):.2%}"]


def speed(data: Path, folder: Path, python: str | None) -> None:
    verses = corpora.verses(data)
    size = (folder / "verses.txt").write_bytes("".join(f"{verse}\n" for verse in verses).encode()) / 1e6
    (folder / "jsonl").mkdir()
    (folder / "jsonl/verses.jsonl").write_text(
        "".join(json.dumps({"text": verse}) + "\n" for verse in verses)
    )
    out = folder / "out"
    ours = [*UNIGRAPHY, "corpus", folder / "verses.txt", "--out", out, "--workers", 1]
    peer = [python, Path(__file__).with_name("datatrove_peer.py"), folder / "jsonl", out]
    seconds: dict[str, float] = {}
    rensa = [
        sys.executable,
        Path(__file__).with_name("rensa_peer.py"),
        folder / "verses.txt",
        folder / "kept",
    ]
    bare = [sys.executable, Path(__file__).with_name("bare_stage.py"), folder / "verses.txt", out]
    for name, command in [
        *[("datatrove", peer)] * bool(python),
        *[("rensa", rensa), ("the bare stage", bare), ("unigraphy", ours)] * 3,
    ]:
        shutil.rmtree(out, ignore_errors=True)
        seconds[name] = min(timed(*command).cpu, seconds.get(name, float("inf")))
    print_table(
        [f"{size:.0f} MB of verses, one core", "CPU seconds", "MB/s", "Our speed, times its"],
        [
            (name, f"{s:.1f}", f"{size / s:.2f}", f"{s / seconds['unigraphy']:.2f}")
            for name, s in seconds.items()
        ],
    )


def search(data: Path, folder: Path) -> None:
    files = [data / "nahuatl", data / "nahuatl/bibles"]
    corpus = unigraphy.build_corpus(files, folder / "twice", duplicates="none")
    tokens = sum(len(corpus.words(part).ids) for part in corpus.parts())
    print_table(
        [f"`search` in {tokens / 1e6:.1f}M tokens", "Hits", "Seconds"],
        [
            (f"`{query}`", f"{len(unigraphy.search(corpus, query)):,}", f"{seconds:.2f}")
            for query in ("cihuatl", "in", "*tzin", "huan quiilhui")
            for seconds in [min(timed(*UNIGRAPHY, "search", corpus.folder, query).wall for _ in range(3))]
        ],
    )


def write_sample(corpus: Corpus, file: Path, seed: int) -> None:
    """200 removals beside the rows that are kept, to be judged."""
    kept = dict(zip(*corpus.table(columns=["id", "text"]).to_pydict().values(), strict=True))
    rows = [row for row in corpus.table("removed").to_pylist() if row["kept_id"]]
    pairs = [
        (row["similarity"], row["text"], kept[row["kept_id"]])
        for row in random.Random(seed).sample(rows, 200)
    ]
    file.write_text("".join(json.dumps(pair, ensure_ascii=False) + "\n" for pair in pairs), "utf-8")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--peer-python", help="a Python that has datatrove")
    parser.add_argument("--sample", type=Path, help="write 200 removals from the Nahuatl corpus here")
    options = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = (copies(folder, spelling) for spelling in ("inali", "sep", "ack", "ilv"))
        print_table(
            ["Axolotl, respelt by elotl into", "Long copies left", "Short copies left", "Originals removed"],
            rows,
        )
        rows = (edited(folder, kind) for kind in [*EDITS, "any word dropped"])
        print_table(["Axolotl, with this in each row", "Removed as copies of an original"], rows)
        speed(options.data, folder, options.peer_python)
        search(options.data, folder)
        if options.sample:
            write_sample(corpora.build(options.data, "nahuatl", folder), options.sample, seed=0)


if __name__ == "__main__":
    main()

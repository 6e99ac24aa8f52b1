"""The corpus stage at ten times the paper's size, on a warm Ray cluster, and a refresh with no change."""

import re
import shutil
import tempfile
import time
from collections import Counter
from compression import zstd
from pathlib import Path

import corpora
import numpy as np
from common import UNIGRAPHY, arguments, print_machine, print_table, timed

import unigraphy
from unigraphy.pipelines.engines.ray_start import connection

TOKENS_IN_A_FILE, WORDS_IN_A_ROW = 1_000_000, 25
HEAPS_EXPONENT = 0.7  # word types grow as tokens to this power, as they do in the Bibles
REPEATED = 0.15  # near copies for each row


def write_texts(data: Path, folder: Path, files: int, compressed: bool = False) -> list[int]:
    """Words drawn as often as the Bibles use them, and new ones spliced from those."""
    counts = Counter(re.findall(r"\S+", "\n".join(corpora.verses(data))))
    words, random = np.array(list(counts), object), np.random.default_rng(0)
    chances = np.array(list(counts.values())) / counts.total()
    seen, types, earlier = set(), [], []
    folder.mkdir()
    for file in range(files):
        tokens = random.choice(words, TOKENS_IN_A_FILE, p=chances)
        seen.update(tokens)
        wanted = len(counts) * ((file + 1) * TOKENS_IN_A_FILE / counts.total()) ** HEAPS_EXPONENT
        halves = random.choice(words, (max(0, int(wanted) - len(seen)), 2))
        new = [first[: len(first) // 2 + 1] + second[len(second) // 3 :] for first, second in halves]
        tokens[random.choice(len(tokens), len(new), replace=False)] = new
        seen.update(new)
        rows = [" ".join(row) for row in tokens.reshape(-1, WORDS_IN_A_ROW)]
        earlier += rows[::4]
        copied = random.integers(0, len(earlier), int(REPEATED * len(rows)))
        rows += [f"auh {earlier[row]}" for row in copied]
        text = "\n".join(rows).encode()
        (folder / f"{file:03}.txt{'.zst' * compressed}").write_bytes(
            zstd.compress(text, 1) if compressed else text
        )
        types.append(len(seen))
    return types


def growth(folder: Path, types: list[int], sizes: list[int]) -> None:
    rows, first = [], 0
    for files in sizes:
        texts = sorted((folder / "texts").iterdir())[:files]
        cost = timed(*UNIGRAPHY, "corpus", *texts, "--out", folder / "out", "--workers", 1)
        seconds = unigraphy.build_corpus(texts, folder / "out").manifest.seconds
        steps = ", ".join(f"{step} {taken:.1f}" for step, taken in seconds.items())
        first = first or cost.cpu / files
        rows.append(
            (
                f"{files}M",
                f"{types[files - 1]:,}",
                f"{cost.cpu:.0f}",
                f"{cost.cpu / files / first:.2f}",
                f"{cost.megabytes:,.0f}",
                steps,
            )
        )
        shutil.rmtree(folder / "out")
    print_table(
        ["Tokens, before copies", "Word types", "CPU seconds", "For each token", "Peak MB", "Steps"], rows
    )


def engines(folder: Path) -> None:
    """Ray's workers are warmed on other files. The local engine starts its own, as it does for users."""
    texts = sorted((folder / "texts").iterdir())
    seconds = {}
    with connection(None):
        for engine, files in [
            ("ray", texts[-4:]),
            ("ray", texts[:12]),
            ("local", texts[:12]),
            ("beam", texts[:12]),
        ]:
            start = time.perf_counter()
            unigraphy.build_corpus(files, folder / "out", engine=engine)
            seconds[engine] = time.perf_counter() - start
            shutil.rmtree(folder / "out")
    rows = [(engine, f"{taken:.1f}", f"{taken / seconds['local']:.2f}") for engine, taken in seconds.items()]
    print_table(["12M tokens, all cores", "Seconds", "Times local"], rows)


def idle_refresh(data: Path, folder: Path) -> None:
    job = corpora.write_job(data, "nahuatl", folder, models={"model": "word2vec", "dim": 16, "epochs": 1})
    costs = [timed(*UNIGRAPHY, "refresh", job).wall for _ in range(4)]
    print(f"\nA refresh of the Nahuatl job with nothing changed: {min(costs[1:]):.2f} s")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--billion", action="store_true", help="only 60M and 1,000M tokens; needs 70 GB")
    options = parser.parse_args()
    data = options.data
    print_machine()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.billion:
            growth(folder, write_texts(data, folder / "texts", 1000, compressed=True), [60, 1000])
            return
        growth(folder, write_texts(data, folder / "texts", 60), [6, 60])
        engines(folder)
        idle_refresh(data, folder)


if __name__ == "__main__":
    main()

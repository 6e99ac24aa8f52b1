"""How long the page takes to answer a search, for one reader and for twenty at once."""

import argparse
import random
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import urlopen

import numpy as np
from common import UNIGRAPHY, print_machine, print_table

import unigraphy

READERS, QUERIES = 20, 100


def milliseconds(address: str) -> float:
    """An answer with an error raises it."""
    start = time.perf_counter()
    with urlopen(address) as answer:
        answer.read()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("model")
    options, draw = parser.parse_args(), random.Random(0)
    texts = unigraphy.Corpus.open(options.corpus).table(columns=["text"])["text"].to_pylist()
    rows = [words for text in draw.sample(texts, 2 * QUERIES) if (words := re.findall(r"[^\W\d]+", text))]
    words = [draw.choice(row) for row in rows[:QUERIES]]  # as often as the corpus uses them
    kinds = {
        "By word": [f"search?{urlencode({'q': word})}" for word in words],
        "By meaning": [f"search?{urlencode({'q': ' '.join(row[:8]), 'by': 'meaning'})}" for row in rows],
        "A word's page": [f"word?{urlencode({'q': word})}" for word in words],
    }
    command = [*UNIGRAPHY, "serve", options.corpus, "--model", options.model, "--port", "0", "--no-browser"]
    print_machine()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            home, lines = re.search(r"http://\S+", server.stderr.readline())[0], []
            first = {name: milliseconds(home + paths[0]) for name, paths in kinds.items()}
            for name, paths in kinds.items():
                addresses = [home + path for path in paths[1:QUERIES]]
                alone = np.percentile([*map(milliseconds, addresses)], [50, 95])
                with ThreadPoolExecutor(READERS) as pool:
                    together = np.median([*pool.map(milliseconds, addresses)])
                lines.append([name, *(f"{taken:.0f}" for taken in (*alone, together, first[name]))])
        finally:
            server.terminate()
    print_table(
        [f"Milliseconds, {len(texts):,} rows", "Median", "95%", f"Median of {READERS} at once", "First"],
        lines,
    )


if __name__ == "__main__":
    main()

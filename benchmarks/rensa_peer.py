"""The least that rensa needs to drop near copies from a file of lines: MinHash LSH on character 5-grams."""

import sys
from pathlib import Path

from rensa import RMinHash, RMinHashLSH

if __name__ == "__main__":
    index, kept = RMinHashLSH(threshold=0.8, num_perm=128, num_bands=16), []
    for number, line in enumerate(Path(sys.argv[1]).read_text("utf-8").split("\n")):
        sketch = RMinHash(num_perm=128, seed=42)
        sketch.update([line[at : at + 5] for at in range(len(line) - 4)])
        if not index.query(sketch):
            index.insert(number, sketch)
            kept.append(line)
    Path(sys.argv[2]).write_text("\n".join(kept), "utf-8")

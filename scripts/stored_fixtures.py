"""Write a tiny release and learned models: python scripts/stored_fixtures.py tests/stored/N

Run it once for each new version of a format. What it wrote before is never changed.
"""

import json
import random
import shutil
import sys
import tempfile
from pathlib import Path

import unigraphy
from unigraphy.embeddings import packing

SYLLABLES = ["wa", "la", "yu'", "txa", "ũs", "kwe", "sa", "fxi"]
PROBES = ["wala sakwe", "üswala", "yu’ txa"]


def write_inputs(folder: Path) -> None:
    draw = random.Random(0)
    words = ["".join(draw.choices(SYLLABLES, k=2)) for _ in range(20)]
    rows = [" ".join(draw.choices(words, k=6)) for _ in range(30)]
    files = {
        "texts.csv": ["text,note", *(f"{row},n" for row in [*rows, rows[0]]), ",no text"],
        "pairs.csv": ["a,b,score", *(f"{words[n]},{words[n + 1]},{n}" for n in range(6))],
        "spellings.csv": [f"{word.replace('ũ', 'ü')},{word}" for word in words],
        "tags.csv": [f"{n},{word},{word[-1]}" for n, row in enumerate(rows[:4]) for word in row.split()],
        "job.yaml": ["profile: nasa-yuwe", "sources: texts.csv", "benchmarks: pairs.csv", "models: {dim: 4}"],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), "utf-8")


def answers(folder: Path) -> dict:
    """What users get from the stored folders. The test asks again."""
    (release,) = unigraphy.Releases(folder)
    model, found = unigraphy.load(folder / "latest"), unigraphy.search(folder / "latest", "*a")
    corpus = unigraphy.Corpus.open(folder / "latest")
    columns = ["id", "text", "normalized", "note"]
    return {
        "rows": {fate: corpus.table(fate, columns).to_pylist() for fate in ("kept", "removed", "rejected")},
        "hits": [hit.match for hit in found],
        "scores": [score.score for score in release.scores],
        "normalized": unigraphy.load_normalizer(folder / "normalizer").correct(PROBES),
        "tags": [
            unigraphy.load_tagger(folder / name).tag([*map(str.split, PROBES)]) for name in ("crf", "exact")
        ],
        "vectors": model.encode(PROBES).tolist(),
    }


def main(out: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        write_inputs(work := Path(name))
        packing.SMALLEST = 1  # as in a model of real size
        unigraphy.refresh(work / "job.yaml", workers=1)
        shutil.copytree(work / "output/releases", out / "releases")
        shutil.copy(work / "output/latest.json", out)
        unigraphy.learn_normalizer(work / "spellings.csv", out / "normalizer")
        for method in ("crf", "exact"):
            unigraphy.learn_tagger(work / "tags.csv", out / method, method=method, profile="nasa-yuwe")
    (out / "answers.json").write_text(json.dumps(answers(out), ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""How often a Spanish word's Nahuatl is among the first five, against eflomal on the same pairs of rows.

The gold is `data/dictionary.json` of joseorteha/nahuatl-web, which no model may be trained on. Its
one-word definitions that the corpus's translations use are the queries, and a word is right if its `fold`
is that of a headword so defined. Settings were chosen on the `dev` half.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import xxhash
from common import print_table

import unigraphy
from unigraphy.orthography.normalizer import FOLD, Normalizer
from unigraphy.retrieval.translations import translation_tokenizer

FIRST = 5


def read_gold(file: Path, folder: Normalizer) -> dict[str, set[str]]:
    gold = defaultdict(set)
    for entry in json.loads(file.read_text("utf-8")):
        headword = folder.tokens(entry["word"])
        for sense in re.split("[,;.]", re.sub(r"\(.*?\)", "", entry.get("definition") or "").lower()):
            if sense.strip().isalpha() and len(headword) == 1:
                gold[sense.strip()].add(headword[0])
    return gold


def half(word: str) -> str:
    return ("dev", "test")[xxhash.xxh3_64_intdigest(word.encode()) % 2]


def token_pairs(corpus: unigraphy.Corpus, folder: Normalizer, skip: list[str]) -> list[list[list[str]]]:
    rows = corpus.table(columns=["source", "text", "translation"]).to_pylist()
    rows = [row for row in rows if row["translation"] and row["source"] not in skip]
    folder.tokens("\n".join(row["text"] for row in rows))  # in one go, which is quicker
    words = translation_tokenizer().words
    return [[words(row["translation"].lower()), folder.tokens(row["text"])] for row in rows]


def eflomal(program: Path, pairs: list[list[list[str]]], work: Path) -> dict[str, dict[str, list[str]]]:
    """Each Spanish word's candidates, for each usual way to count its links. `work` keeps the links."""
    files = {name: work / name for name in ("spanish", "nahuatl", "forward", "reverse")}
    if not files["reverse"].exists():
        work.mkdir(parents=True, exist_ok=True)
        for side, name in enumerate(("spanish", "nahuatl")):
            files[name].write_text("".join(" ".join(pair[side]) + "\n" for pair in pairs), "utf-8")
        flags = [
            part for flag, file in zip("stfr", files.values(), strict=True) for part in (f"-{flag}", file)
        ]
        subprocess.run([program, "--overwrite", *flags], check=True)
    links: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    lines = (files[name].read_text().splitlines() for name in ("forward", "reverse"))
    for (spanish, nahuatl), *both in zip(pairs, *lines, strict=True):
        forward, reverse = (set(line.split()) for line in both)
        ways = {
            "forward": forward,
            "reverse": reverse,
            "both": forward & reverse,
            "either": forward | reverse,
        }
        for way, chosen in ways.items():
            for first, _, second in (link.partition("-") for link in sorted(chosen)):
                links[way][spanish[int(first)]][nahuatl[int(second)]] += 1
    totals, found = Counter(word for pair in pairs for word in pair[1]), {}
    for way, by_word in links.items():
        found[f"eflomal, {way}, by count"] = {
            word: [other for other, _ in counts.most_common(FIRST)] for word, counts in by_word.items()
        }
        found[f"eflomal, {way}, by Dice"] = {
            word: sorted(counts, key=lambda other: -counts[other] / (totals[other] + total))[:FIRST]
            for word, counts in by_word.items()
            for total in [counts.total()]
        }
    return found


def scores(found: dict[str, list[str]], gold: dict[str, set[str]]) -> Iterator[str]:
    for name in ("dev", "test"):
        asked = [word for word in gold if half(word) == name]
        yield f"{sum(bool(gold[word] & {*found.get(word, [])}) for word in asked) / len(asked):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictionary", type=Path, help="nahuatl-web's dictionary.json")
    parser.add_argument("corpus", help="a corpus with Spanish translations")
    parser.add_argument("models", nargs="+", help="models that were trained on it")
    parser.add_argument("--eflomal", type=Path, help="eflomal-align, from `pip install eflomal`")
    parser.add_argument("--links", type=Path, help="keep eflomal's links here, and reuse those it holds")
    parser.add_argument("--skip", nargs="*", default=[], help="sources whose translations are not Spanish")
    options = parser.parse_args()
    corpus = unigraphy.Corpus.open(options.corpus)
    folder = Normalizer(corpus.manifest.profile, FOLD)
    pairs = token_pairs(corpus, folder, options.skip)
    used = {word for pair in pairs for word in pair[0]}
    gold = {word: right for word, right in read_gold(options.dictionary, folder).items() if word in used}
    found = {}
    if options.eflomal:
        with tempfile.TemporaryDirectory() as scratch:
            found = eflomal(options.eflomal, pairs, options.links or Path(scratch))
    for name, model in zip(options.models, map(unigraphy.load, options.models), strict=True):
        found[f"`similar --translation`, {Path(name).name}"] = {
            word: folder.forms([one.word for one in unigraphy.similar(model, word, FIRST, translation=True)])
            for word in gold
        }
    print(f"{len(gold):,} Spanish words, {len(pairs):,} pairs of rows")
    print_table(
        ["Among the first five", "Dev", "Test"], ([name, *scores(one, gold)] for name, one in found.items())
    )


if __name__ == "__main__":
    main()

"""The two corpora that models are measured on, each with its benchmarks kept out."""

import csv
import gzip
from pathlib import Path

import yaml

import unigraphy
from unigraphy.jobs.demo import axolotl_file
from unigraphy.pipelines.corpus.stored import Corpus


def benchmark_files(data: Path, language: str) -> list[Path]:
    if language == "english":
        return [data / "english/men.tsv", data / "english/wordsim353.tsv"]
    names = ["nah-words.tsv", "nah-word-pairs.tsv", "nah-sentences.tsv", "nah-verses.tsv.gz"]
    names += ["nah-spa-axolotl.tsv", "nah-spa-americasnlp.tsv"]
    return [data / "benchmarks" / name for name in names]


def table(file: Path) -> list[dict[str, str]]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def verses(data: Path) -> list[str]:
    found = []
    for file in sorted((data / "nahuatl/bibles").glob("*.tsv.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as stream:
            found += [line.rstrip("\n").split("\t")[2] for line in list(stream)[1:]]
    return found


def translated_sources(data: Path, clone: Path) -> list[object]:
    """`data/nahuatl` with Spanish for the Bibles, after what a clone of americasnlp2023-st has translated."""
    extra = clone.resolve() / "data/nahuatl-spanish/extra"
    pairs = {"dictexamplesents.spa-nah": "es", "dictexamplesents.eng-nah": "eng", "sent-mxconst": "es"}
    translations = {extra / f"{name}.nah": extra / f"{name}.{code}" for name, code in pairs.items()}
    translations[data / "nahuatl/bibles"] = data / "spanish/reina-valera-1909.tsv.gz"
    others = [str(path) for path in sorted((data / "nahuatl").glob("*.gz"))]
    return [*({"path": str(path), "translation": str(file)} for path, file in translations.items()), *others]


def write_job(data: Path, language: str, folder: Path, clone: Path | None = None, **more: object) -> Path:
    data = data.resolve()
    if language == "english":
        job = {"profile": "none", "sources": [str(data / "english/wikipedia.txt.gz")]}
        job["duplicates"] = {"remove": "exact"}
    else:
        columns = {"translation": 1, "text": 2, "variety": 5}
        sources = [{"name": "axolotl", "path": str(axolotl_file()), "columns": columns}]
        texts = translated_sources(data, clone) if clone else map(str, sorted((data / "nahuatl").iterdir()))
        job = {"sources": [*sources, *texts]}
    job |= {"name": language, "benchmarks": [*map(str, benchmark_files(data, language))], "output": language}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{language}.yaml").write_text(yaml.safe_dump(job | more))
    return folder / f"{language}.yaml"


def build(data: Path, language: str, folder: Path, clone: Path | None = None) -> Corpus:
    return unigraphy.run(write_job(data, language, folder, clone), until="corpus").corpus

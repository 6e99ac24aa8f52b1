"""Profiles learned from texts alone: on Nahuatl's five spellings, and on New Testaments of other languages.

It needs a clone of davidbaines/ebible_data. Acts and Romans are held out.
"""

import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

import spelling
from common import UNIGRAPHY, arguments, print_machine, print_table, timed

import unigraphy
from unigraphy.eval.files import read_benchmark
from unigraphy.eval.scoring import score_baselines
from unigraphy.jobs.demo import NAHUATL, SPANISH, axolotl_rows
from unigraphy.orthography.profile import load_profile
from unigraphy.storage import Location

LANGUAGES = {
    "Quechua": "quh qul qvc qve qvn qvw qwh qxh",
    "Otomi": "ote otm otn otq ots",
    "Guarani": "gnw gui gyr",
}
HELD_OUT, SAMPLED_KEYS = ("ACT", "ROM"), 500


def write(file: Path, header: list[str], rows: list) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
    return file


def nahuatl(data: Path, folder: Path) -> list[object]:
    rows = [(row[NAHUATL], row[SPANISH], row[4]) for row in axolotl_rows()]
    axolotl, profile = write(folder / "axolotl.csv", ["text", "translation", "variety"], rows), folder / "nah"
    cost = timed(*UNIGRAPHY, "profile", "learn", data / "nahuatl", axolotl, "--out", profile)
    scores = spelling.modern(
        data, lambda words, to: unigraphy.normalize(list(words), "fold", profile=profile)
    )
    names = "Five spellings give one output, to unigraphy", "Collisions, to unigraphy"
    return ["Nahuatl", *map(scores.get, names), f"{cost.cpu:.0f}"]


def testaments(clone: Path, folder: Path, languages: list[str], trains: bool) -> Iterator[list[object]]:
    keys, header = (clone / "metadata/vref.txt").read_text("utf-8").split("\n"), ["key", "variety", "text"]
    for language in languages:
        home, held = folder / language, []
        for code in LANGUAGES[language].split():
            lines = zip(keys, (clone / f"corpus/{code}NT.txt").read_text("utf-8").split("\n"), strict=False)
            rows = [(key, code, text) for key, text in lines if text.strip() not in ("", "<range>")]
            held += [row for row in rows if row[0].startswith(HELD_OUT)]
            write(
                home / f"texts/{code}.csv", header, [row for row in rows if not row[0].startswith(HELD_OUT)]
            )
        first = list(dict.fromkeys(key for key, *_ in held))[:SAMPLED_KEYS]
        sample = write(home / "sample.csv", header, [row for row in held if row[0] in first])
        cost = timed(*UNIGRAPHY, "profile", "learn", home / "texts", "--out", home / "profile")
        verses, by_letters, by_model = write(home / "verses.csv", header, held), [], []
        for profile in ("none", home / "profile"):
            baseline = score_baselines([load_profile(profile)], [read_benchmark(Location.parse(sample))])
            by_letters.append(f"{baseline.scores[0].score:.3f}")
            if trains:
                model = unigraphy.train(unigraphy.build_corpus(home / "texts", profile=profile), threads=1)
                by_model.append(f"{unigraphy.evaluate(model, verses)[0].score:.3f}")
        yield [language, " / ".join(by_letters), " / ".join(by_model), f"{cost.cpu:.0f}"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--languages", nargs="*", choices=LANGUAGES, default=list(LANGUAGES))
    parser.add_argument(
        "--no-models", action="store_true", help="skip the training, which takes most of the time"
    )
    options = parser.parse_args()
    print_machine()
    with tempfile.TemporaryDirectory() as name:
        print_table(
            ["", "Five spellings agree", "Collisions", "CPU seconds"], [nahuatl(options.data, Path(name))]
        )
        headings = ["Unchanged / learned", "Verses by TF-IDF", "By the default model", "CPU seconds to learn"]
        print_table(headings, testaments(options.clone, Path(name), options.languages, not options.no_models))


if __name__ == "__main__":
    main()

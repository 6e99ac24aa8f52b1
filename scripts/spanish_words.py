"""List Spanish words: python scripts/spanish_words.py > unigraphy/orthography/profiles/nahuatl/loans.txt

A word counts as Spanish if the Spanish sides of elotl's parallel corpora use it much more often than
Axolotl's Nahuatl side uses any spelling of it. That leaves out the Nahuatl words that translators
keep, and the words that both languages have, such as `quita` and `cana`. Longer words of
pyspellchecker's dictionary count too, unless the Nahuatl side spells them in other ways. So do
the loans that stand on both sides of a row. Names, which count only with their capital, are those of
the Spanish sides and of Faker's lists that the Nahuatl side does not use as words.
"""

import csv
import re
import unicodedata
from collections import Counter

from faker.providers.person import es_CO, es_ES, es_MX
from spellchecker import SpellChecker

from unigraphy.jobs.demo import NAHUATL, SPANISH, axolotl_file, axolotl_rows
from unigraphy.orthography.languages.evidence import judge_of
from unigraphy.orthography.normalizer import Normalizer
from unigraphy.orthography.profile import LOANS, load_profile

TIMES_AS_OFTEN = 3
SHORT, LONG, COMMON = 5, 6, 300
ALWAYS_BORROWED = "lunes martes jueves viernes enero junio julio kilo kilos kilómetro kilómetros litro litros"
"""Days, months and measures that neither test finds."""
UNACCENTED = str.maketrans("áéíóú", "aeiou")


def words(text: str) -> list[str]:
    return re.findall(r"\b[a-záéíóúüñ]+\b", unicodedata.normalize("NFC", text).lower())


def main() -> None:
    spanish, capitalized = Counter[str](), Counter[str]()
    for file in sorted(axolotl_file().parent.glob("*.csv")):
        with file.open(encoding="utf-8", newline="") as stream:
            for text, *_ in csv.reader(stream):
                spanish.update(words(text))
                capitalized.update(words(" ".join(re.findall(r"(?<=[a-z,] )[A-ZÁÉÍÓÚ]\w+", text))))
    dictionary = SpellChecker(language="es").word_frequency.dictionary
    on_both_sides = Counter(
        word
        for row in axolotl_rows()
        for word in {*words(row[NAHUATL])} & {*words(row[SPANISH].translate(UNACCENTED))}
    )
    profile = load_profile("nahuatl")
    folder = Normalizer(profile.model_copy(update={"files": profile.files | {LOANS: ""}}), "fold")
    nahuatl = [word for row in axolotl_rows() for word in words(row[NAHUATL])]
    as_written, folded = (
        Counter(word.translate(UNACCENTED) for word in nahuatl),
        Counter(folder.forms(nahuatl)),
    )
    scale, loans = TIMES_AS_OFTEN * spanish.total() / len(nahuatl), folder.loans

    for_spanish = judge_of(profile).for_a_lender

    def is_spanish(word: str) -> bool:
        is_borrowed = on_both_sides[word] >= max(2, as_written[word] / 3) and for_spanish(word) > -3
        is_name = 2 * capitalized[word] > spanish[word]
        if is_borrowed and len(word) >= SHORT and not is_name and not loans.looks_native(word):
            return True
        if loans.looks_native(word):
            return bool(re.search("[éó]|án$", word)) and spanish[word] > 1  # Cuauhtémoc, Mazatlán
        if loans.looks_foreign(word):  # its letters protect it, but it may be the stem of a mixed word
            return spanish[word] > 1 or dictionary[word] > 10 * COMMON
        if dictionary[word] > 10 * COMMON and re.search("[áéíóú]...|^v....|..z$", word):
            return True
        uses = folded[folder.forms([word])[0]]
        is_long = len(word) >= LONG and uses <= 1.5 * as_written[word.translate(UNACCENTED)]
        is_known = dictionary[word] > COMMON or not uses
        return (is_long and is_known) or spanish[word] > scale * uses + 3 * (len(word) <= 3)

    chosen = {
        word for word in {*spanish, *(w for w, n in dictionary.items() if n > COMMON)} if is_spanish(word)
    }
    plain = {word for word in chosen if not loans.looks_foreign(word) and not loans.looks_native(word)}
    derived = {word + "s" for word in plain if re.search("[aeo]$", word)}
    derived |= {
        f"{word[:-1]}it{word[-1]}{s}"
        for word in plain
        if spanish[word] > 5 and word[-1] in "ao"
        for s in ("", "s")
    }
    derived |= {word.translate(UNACCENTED) for word in plain}
    chosen |= {*filter(is_spanish, derived), *ALWAYS_BORROWED.split()}
    in_lower_case = Counter(
        folder.forms([word for row in axolotl_rows() for word in row[NAHUATL].split() if word.islower()])
    )
    people = [person.Provider for person in (es_CO, es_ES, es_MX)]
    names = {
        word
        for word, count in capitalized.items()
        if 2 * count > spanish[word] and not loans.looks_native(word)
    }
    names = {name for name in names if for_spanish(name) > -10}
    names |= {word for one in people for name in [*one.first_names, *one.last_names] for word in words(name)}
    names = {
        name
        for name in names - chosen
        if len(name) > 2
        and in_lower_case[folder.forms([name])[0]] <= on_both_sides[name.translate(UNACCENTED)] + 1
    }
    print(
        "; Made by scripts/spanish_words.py from the dictionary of pyspellchecker (Tyler Barrus, MIT licence)"
    )
    print("; and the corpora of elotl: Axolotl (Gutierrez-Vasques, Sierra and Pompa), Kolo and Tsunkua.")
    print("; Names also come from Faker (Daniele Faraglia and contributors, MIT licence).")
    print("; Put your own words in words.txt.")
    print(*sorted(word for word in chosen if re.fullmatch("[a-záéíóúüñ]+", word)), sep="\n")
    print(*sorted(map(str.capitalize, names)), sep="\n")


if __name__ == "__main__":
    main()

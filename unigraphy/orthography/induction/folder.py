"""What was learned, as the files of a profile that a linguist can read and edit."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import yaml

from unigraphy.errors import UserError
from unigraphy.formats.rows import read_rows
from unigraphy.orthography.induction.learning import Learned, respelt
from unigraphy.orthography.induction.proposals import CLASSES
from unigraphy.orthography.induction.search import Chosen
from unigraphy.orthography.induction.sources import COMMON, Source
from unigraphy.orthography.languages.learning import learn_letters
from unigraphy.orthography.normalizer import FOLD, Normalizer
from unigraphy.orthography.profile import CLASSES as CLASS_FILE
from unigraphy.orthography.profile import EXAMPLES, LETTERS, LOANS, SETTINGS, WORDS
from unigraphy.orthography.rules import plain
from unigraphy.schemas.profile import Profile, Target
from unigraphy.storage import Location
from unigraphy.storage.sheets import save_csv

VARIANTS = "variants.csv"
ANSWERS = dict.fromkeys(["yes", "y", "sí", "si", "s", "x", "1"], True) | dict.fromkeys(
    ["no", "n", "0"], False
)
SAMPLED_ROWS = 500  # of each source, for the model of letters

Verdicts = Mapping[tuple[str, str], bool]
"""Whether a variant and a standard form are one word."""


def read_verdicts(file: Location) -> Verdicts:
    """The rows of a sheet of variants whose `same` was filled in."""
    rows = read_rows(file, [("variant", "standard", "same")])
    if rows and "same" not in rows[0].cells:
        raise UserError(f"{file} needs the columns variant, standard and same, as {VARIANTS} has them.")
    verdicts = {}
    for row in rows:
        if answer := row.cells.get("same", "").casefold():
            if answer not in ANSWERS:
                raise UserError(f"{row.place}: 'same' is yes, no or empty, not '{answer}'.")
            variant, standard = plain([row["variant"].lower(), row["standard"].lower()])
            if len(f"{variant} {standard}".split()) > 2 or {*variant, *standard} & {*">;,"}:
                raise UserError(f"{row.place}: a variant and its standard are one word each.")
            verdicts[variant, standard] = ANSWERS[answer]
    return verdicts


def as_profile(start: Profile, sources: Sequence[Source], learned: Learned, verdicts: Verdicts) -> Profile:
    standard = sources[0]
    texts = [
        text for one in sources for text in one.rows["text"].to_pylist()[:: len(one.rows) // SAMPLED_ROWS + 1]
    ]
    own = [
        word for word, count in zip(standard.words[: 3 * COMMON], standard.counts, strict=False) if count > 1
    ]
    spared = [word for word, new in zip(own, respelt(learned.standard, own), strict=True) if word != new]
    words = [
        "; Your own words. One alone on a line is left as it is. `old > new` respells old as if it were new."
    ]
    for (variant, form), is_same in verdicts.items():
        if is_same != (respelt(learned.standard, [variant]) == [form]):
            words.append(f"{variant} > {form}" if is_same else variant)
    files = {
        CLASS_FILE: [f"{name} = {' '.join(letters)}" for name, letters in CLASSES.items()],
        "rules/standard.txt": [
            f"; To the spelling of {' '.join(standard.name.split())}.",
            *_rule_lines(learned.standard),
        ],
        "rules/fold.txt": [
            "; A form for search and models, which is not meant to be read.",
            *_rule_lines(learned.fold),
        ],
        LOANS: [
            "; Words that the standard writes against its own rules, such as loans. They stay.",
            *sorted(spared),
        ],
        WORDS: words,
        LETTERS: learn_letters(texts).splitlines(),
    }
    return start.model_copy(
        update={
            "targets": {"unigraphy": Target(rules=["standard"]), FOLD: Target(rules=["fold"])},
            "files": {name: "\n".join(lines) + "\n" for name, lines in files.items()},
        }
    )


def _rule_lines(chosen: Sequence[Chosen]) -> Iterator[str]:
    yield "; Each comment says how many pairs of words the rule brought nearer, and shows some.\n"
    width = max((len(str(one.rule)) for one in chosen), default=0)
    for rule, count, examples in chosen:
        yield f"{rule!s:{width}}  ; {count}: " + ", ".join(
            f"{link.first} ~ {link.second}" for link in examples
        )


def save(profile: Profile, standard: str, learned: Learned, verdicts: Verdicts, folder: Location) -> None:
    for name, text in profile.files.items():
        (folder / name).write_bytes(text.encode())
    speller, folding = Normalizer(profile), Normalizer(profile, FOLD)
    shown = [link.first for one in (*learned.standard, *learned.fold) for link in one.examples[:1]]
    examples = [(word, *speller.respell([word]), *folding.respell([word])) for word in dict.fromkeys(shown)]
    save_csv([("text", "unigraphy", FOLD), *examples], folder / EXAMPLES)

    links = [link for link in learned.links if link.sources[1] == standard and link.first != link.second]
    counts, by_pair = Counter(dict.fromkeys(verdicts, 0)), {link[:2]: link for link in reversed(links)}
    for link in links:
        counts[link[:2]] += link.frequency * (link.evidence != "corrections")
    rows: list[Sequence[object]] = [
        ("variant", "standard", "same", "rules give", "count", "source", "evidence")
    ]
    for pair, count in counts.most_common():
        answer = {True: "yes", False: "no", None: ""}[verdicts.get(pair)]
        origin = (
            (by_pair[pair].sources[0], by_pair[pair].evidence) if pair in by_pair else ("", "corrections")
        )
        rows.append((*pair, answer, *speller.respell(pair[:1]), count, *origin))
    save_csv(rows, folder / VARIANTS)
    # Last, since this is the file by which a folder is a profile.
    settings = profile.model_dump(
        include={"name", "languages", "apostrophe", "colon", "targets"}, exclude_defaults=True
    )
    (folder / SETTINGS).write_bytes(yaml.safe_dump(settings, allow_unicode=True, sort_keys=False).encode())

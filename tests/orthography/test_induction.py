"""Learning a profile from a made-up language in three spellings."""

import csv
import random
import re

import pytest
from samples import write

import unigraphy
from unigraphy import UserError

SYLLABLES = [consonant + vowel for consonant in "kwmnpstl" for vowel in "aeio"]
SPELLINGS = {
    "school": lambda text: text,
    "church": lambda text: re.sub("k(?=[ei])", "qu", text).replace("k", "c").replace("w", "hu"),
    "radio": lambda text: text.replace("w", "v").replace("s", "z"),
}


def sentences(count, seed):
    """Each word has a few that tend to follow it."""
    draw = random.Random(0)
    words = sorted({"".join(draw.choices(SYLLABLES, k=3)) for _ in range(400)})
    following, draw = {word: draw.sample(words, 4) for word in words}, random.Random(seed)
    rows = [[draw.choice(words)] for _ in range(count)]
    for row in rows:
        for _ in range(draw.randint(3, 12)):
            row.append(draw.choice(following[row[-1]]))
    return [" ".join(row) for row in rows]


def texts(folder, is_parallel=True):
    for seed, (name, spell) in enumerate(SPELLINGS.items()):
        write(
            folder / f"texts/{name}.txt",
            map(spell, sentences(700 + seed * (not is_parallel), seed * (not is_parallel))),
        )
    return folder / "texts"


@pytest.mark.parametrize("is_parallel", [True, False])
def test_unseen_words_of_every_spelling_become_the_standards(tmp_path, is_parallel):
    profile = unigraphy.learn_profile(
        texts(tmp_path, is_parallel), tmp_path / "made-up", standard="school.txt"
    )
    unseen = "kikawesomi wowokesa sekosiwaka"
    spelt = [spell(unseen) for spell in SPELLINGS.values()]
    assert {unigraphy.normalize(text, profile=profile) for text in spelt} == {unseen}
    assert len({unigraphy.normalize(text, "fold", profile=profile) for text in spelt}) == 1
    assert len(set(unigraphy.normalize(SYLLABLES, "fold", profile=profile))) == len(SYLLABLES)
    assert all(example.passes for example in unigraphy.check_profile(profile))


def test_three_commands_give_a_model_that_takes_any_spelling(cli, tmp_path):
    assert cli("profile", "learn", texts(tmp_path), "--out", "made-up").status == 0
    assert re.search(
        r"^z > s +; \d+: \w+ ~ \w+, ", (tmp_path / "made-up/rules/standard.txt").read_text(), re.M
    )
    cli("corpus", "texts", "--profile", "made-up", "--out", "corpus")
    cli("train", "corpus", "--out", "model", "--dim", "8", "--epochs", "1", "--align", "none")
    model, row = unigraphy.load(tmp_path / "model"), sentences(1, 0)[0]
    assert model.similarity(SPELLINGS["church"](row), SPELLINGS["radio"](row)) == pytest.approx(1)
    english = "The question of political philosophy is a very old one."
    assert unigraphy.normalize([row, english], profile=tmp_path / "made-up")[1] == english


def test_a_corrected_sheet_has_the_last_word(tmp_path):
    unigraphy.learn_profile(texts(tmp_path), tmp_path / "first", standard="school.txt")
    with (tmp_path / "first/variants.csv").open(encoding="utf-8-sig") as stream:
        found = next(csv.DictReader(stream))
    assert found["rules give"] == found["standard"] != found["variant"]
    rows = ["Variant;Standard;Same", f"{found['variant']};{found['standard']};NO", "Xpo;kristo;sí", "a;b;"]
    sheet = write(tmp_path / "sheet.csv", rows, "cp1252")
    second = unigraphy.learn_profile(
        tmp_path / "texts", tmp_path / "second", standard="school.txt", variants=sheet
    )
    assert unigraphy.normalize([found["variant"], "xpo"], profile=second) == [found["variant"], "kristo"]
    with pytest.raises(UserError, match="line 2: 'same' is yes, no or empty"):
        unigraphy.learn_profile(
            tmp_path / "texts", tmp_path / "third", variants=write(sheet, [rows[0], "a;b;maybe"])
        )


def test_texts_in_one_spelling_give_no_rules(tmp_path):
    rows = {"text": sentences(1400, 0), "variety": ["north", "south"] * 700}
    profile = unigraphy.learn_profile(rows, tmp_path / "same")
    assert unigraphy.normalize(rows["text"], "fold", profile=profile) == rows["text"]


def test_one_source_is_not_enough(tmp_path):
    with pytest.raises(UserError, match="comparing two sources or more"):
        unigraphy.learn_profile(write(tmp_path / "a.txt", sentences(99, 0)), tmp_path / "out")
    assert not (tmp_path / "out").exists()

"""Search by meaning, `pair`, `dictionary` and `similar`, on two made-up varieties with a translation."""

import csv
import random
from pathlib import Path

import pytest
from samples import made_up_rows, write

import unigraphy
from unigraphy import UserError

NORTH, SOUTH, SPANISH = (" ".join(made_up_rows(10, seed)).split() for seed in (1, 2, 3))
SOUTH[10:] = NORTH[10:]  # the varieties differ in ten words
SPANISH = [word.replace("k", "b").replace("x", "r") for word in SPANISH]


def meanings(count, seed):
    draw = random.Random(seed)
    return [draw.sample(range(len(NORTH)), draw.randint(4, 9)) for _ in range(count)]


def said(words, rows):
    return [" ".join(words[number] for number in row) for row in rows]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("varieties"), meanings(1500, 0)
    for name, words in {"north": NORTH, "south": SOUTH}.items():
        lines = map(f"{{}},{name},{{}},{{}}".format, range(len(rows)), said(words, rows), said(SPANISH, rows))
        write(folder / f"texts/{name}.csv", ["key,variety,text,translation", *lines])
    return unigraphy.build_corpus(folder / "texts", folder / "corpus")


@pytest.fixture(scope="module")
def model(corpus):
    return unigraphy.train(corpus, dim=48, epochs=1, threads=1).save(corpus.folder.parent / "model")


def test_a_translation_finds_its_rows_and_the_vectors_are_kept(cli, corpus, model):
    row = next(row for row in meanings(1500, 0) if min(row) < 10)
    (query,), (south,) = said(SPANISH, [row]), said(SOUTH, [row])
    found = unigraphy.search_by_meaning(corpus, query, model, translation=True, variety=["south"])
    assert (found[0].text, found[0].translation, found[0].variety) == (south, query, "south")
    stored = {file: file.stat().st_mtime_ns for file in Path(corpus).glob("index/*vectors*")}
    shown = cli("search", corpus.folder, query, "--meaning", model, "--translation", "--limit", "2").out
    assert south in shown and said(NORTH, [row])[0] in shown
    assert stored and all(file.stat().st_mtime_ns == time for file, time in stored.items())


def test_a_query_in_the_other_language_gets_advice(cli, corpus, model):
    assert "Add --translation" in cli("search", corpus.folder, *SPANISH[:4], "--meaning", model).err


@pytest.mark.parametrize("is_ordered", [False, True])
@pytest.mark.parametrize("other", [SOUTH, SPANISH], ids=["a variety", "a translation"])
def test_rows_are_paired_and_the_rest_left(model, other, is_ordered):
    rows = meanings(90, 1)
    first, second = said(NORTH, rows[:60]), said(other, rows[30:])
    right = set(zip(first[30:], second, strict=False))
    if not is_ordered:
        random.Random(0).shuffle(second)
    found = unigraphy.pair(first, second, model, translation=other is SPANISH)
    assert {(one.text, one.translation) for one in found} >= right and found.is_ordered == is_ordered
    # With 80 words in all, a few rows are alike by chance. Only their order tells.
    assert min(map(len, found.unpaired)) >= (30 if is_ordered else 25)


def test_pairs_go_back_into_a_corpus(cli, tmp_path, model):
    rows = meanings(20, 2)
    write(tmp_path / "a.txt", said(NORTH, rows))
    write(tmp_path / "b.txt", said(SPANISH, rows[::-1]))
    assert cli("pair", "a.txt", "b.txt", "--model", model, "--translation", "--out", "pairs.xlsx").status == 0
    table = unigraphy.build_corpus(tmp_path / "pairs.xlsx").table()
    assert table["translation"].to_pylist() == said(SPANISH, rows)
    with pytest.raises(UserError, match="B holds no text"):
        unigraphy.pair(tmp_path / "a.txt", write(tmp_path / "empty.txt", [""]), model)


def test_a_dictionary_has_translations_equivalents_and_examples(cli, tmp_path, corpus, model):
    assert cli("dictionary", corpus.folder, "--model", model, "--out", "words.csv").status == 0
    with (tmp_path / "words.csv").open(encoding="utf-8-sig") as stream:
        entries = {row["word"]: row for row in csv.DictReader(stream)}
    assert [entries[word]["translations"].split(", ")[0] for word in NORTH] == SPANISH
    assert [entries[word]["equivalents"] for word in NORTH[:11]] == [
        f"{word} (south)" for word in SOUTH[:10]
    ] + [""]
    assert NORTH[0] in entries[NORTH[0]]["example_1"] and entries[NORTH[0]]["varieties"].startswith("north (")


def test_a_dictionary_needs_no_model_and_keeps_fire_from_stone():
    rows = [
        ("in tletl", "el fuego"),
        ("ce tletl", "un fuego"),
        ("in tetl", "la piedra"),
        ("ome tetl", "dos piedra"),
    ]
    rows += [("in cihuatl", "la mujer"), ("se siwatl", "una mujer")]
    draft = unigraphy.dictionary(
        unigraphy.build_corpus([{"text": text, "translation": other} for text, other in rows])
    )
    found = {word: draft.look_up(word)[0] for word in ("tletl", "tetl", "siuatl")}
    assert [entry.translations[0] for entry in found.values()] == ["fuego", "piedra", "mujer"]
    assert found["siuatl"].spellings == {"cihuatl": 1, "siwatl": 1}


def test_similar_gives_other_words_with_their_forms_together(cli):
    draw, stems = random.Random(0), made_up_rows(60, 4, words=1)
    topics = [
        [prefix + stem for stem in stems[at : at + 3] for prefix in ("", "no", "mo")]
        for at in range(0, 60, 3)
    ]
    model = unigraphy.train(
        [" ".join(draw.choices(draw.choice(topics), k=8)) for _ in range(3000)], dim=24, epochs=1, threads=1
    )
    found = unigraphy.similar(model, stems[0], 2)
    assert {frozenset([one.word, *one.forms]) for one in found} == {
        frozenset(topics[0][3:6]),
        frozenset(topics[0][6:]),
    }


def test_similar_takes_a_translation(cli, model):
    word, _, count, glosses, _ = (
        cli("similar", model, SPANISH[20], "--translation").out.split("\n")[0].split("\t")
    )
    assert (word, glosses.split(", ")[0]) == (NORTH[20], SPANISH[20]) and int(count) > 50

import csv
import json

import pytest
from samples import tagged_sentences, write

from unigraphy import UserError, build_corpus, learn_tagger, search


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    files = [
        write(folder / "old.txt", ["=Auh yn çivatl, quito: 'in Cihuatl'", "cihuapilli in"]),
        write(
            folder / "new.csv", ["variety,text", "nhi,siuatl uan okichtli", "azz,in siwat", "azz,In siwat."]
        ),
    ]
    build_corpus(files, folder / "out")
    return folder / "out"


def matches(*arguments, **options):
    return [hit.match for hit in search(*arguments, **options)]


def test_any_spelling_is_found_and_shown_as_written(folder):
    found = search(folder, "siwatl")
    assert found.spellings == {"siwat": 2, "çivatl": 1, "cihuatl": 1, "siuatl": 1}
    assert found.varieties == {"azz": 2, "nhi": 1}
    first, second, *_, last = found
    assert first[:6] == ("=Auh yn ", "çivatl", ", quito: 'in Cihuatl'", "old.txt", "old.txt", 1)
    assert second[1:3] == ("Cihuatl", "'") and not last.kept


def test_a_phrase_stays_within_its_row(folder):
    assert matches(folder, "in cihuatl", kept_only=True) == ["yn çivatl", "in Cihuatl", "in siwat"]


def test_wildcards(folder):
    assert matches(folder, "siwap*") == matches(folder, "*pili") == ["cihuapilli"]
    assert matches(folder, "oqu?chtli") == ["okichtli"]
    assert matches(folder, "cihuatl * oquichtli") == ["siuatl uan okichtli"]


def test_filters(folder):
    assert matches(folder, "cihuatl", exact=True) == ["Cihuatl"]
    assert matches(folder, "cihuatl", variety="NHI") == ["siuatl"]
    assert len(search(folder, "cihuatl", source=["old.txt"])) == 2
    with pytest.raises(UserError, match="Did you mean 'azz'"):
        search(folder, "atl", variety="az")


def test_the_command_counts_and_writes_text_that_stays_text(cli, folder, tmp_path):
    result = cli("search", folder, "cihuatl", "--limit", "1", "--csv", "hits.csv")
    assert "yn [çivatl], quito" in result.out and "5 hits" in result.out and "azz 2, nhi 1" in result.out
    with (tmp_path / "hits.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert len(rows) == 5 and rows[0]["left"] == "'=Auh yn "
    assert cli("search", folder, "tletl").out == "0 hits\n"


def test_fire_is_not_stone_where_a_source_has_both(tmp_path):
    files = [
        write(
            tmp_path / "both.txt",
            ["In tletl tlatla.", "In tetl etic.", "Se tet tata.", "tlatolli, tlahtolli"],
        ),
        write(tmp_path / "one.txt", ["Ze tetl tlajtoli"]),
    ]
    corpus = build_corpus(files)
    found = search(corpus, "tletl", source="both.txt")
    assert [hit.match for hit in found] == ["tletl", "tet"]  # the last row's writer has no tl
    assert found.others == {"tetl": 1} and "Left out as other words: tetl 1" in str(found)
    assert matches(corpus, "tetl") == ["tetl", "tet", "tetl"]
    assert matches(corpus, "in tle*") == ["In tletl"] and matches(corpus, "tletl etic") == []
    assert len(search(corpus, "tet")) == 4
    assert matches(corpus, "tletl", source="one.txt") == ["tetl"]
    assert matches(corpus, "tlatoli") == ["tlatolli", "tlahtolli", "tlajtoli"]


@pytest.fixture(scope="module")
def annotated(tmp_path_factory):
    rows = [
        "text,translation,Autor,Año",
        '"Auh, in kah",La canción del año,Sahagún,c. 1577',
        "amo kah,No está,Carochi,1645-01-02",
        '"¿in kah, amo kah?",,Sahagún,',
    ]
    tagger = learn_tagger(tagged_sentences(60, 0))
    return build_corpus(write(tmp_path_factory.mktemp("annotated") / "a.csv", rows), tagger=tagger)


def test_translations_are_shown_and_searched(annotated, folder):
    assert "    No está" in str(search(annotated, "amo"))
    (hit,) = search(annotated, "CANCION d*", translation=True)
    assert (*hit[:3], hit.text) == ("La ", "canción del", " año", "Auh, in kah")
    assert matches(annotated, "ano", translation=True) == []
    assert matches(annotated, "esta", translation=True, exact=True) == []
    with pytest.raises(UserError, match="no translations"):
        search(folder, "mujer", translation=True)


@pytest.mark.parametrize(
    ("where", "lines"),
    [
        ({"autor": "sahagun"}, [2, 4, 4]),
        (["Autor=Car*"], [3]),
        (["año=1500..1600"], [2]),
        ({"año": range(1600, 1700)}, [3]),
        (["año=1500..", "autor=Sahagún"], [2]),
        (["autor=Carochi", "autor=Sahagún", "line=..3"], [2, 3]),
        ({"año": None}, [4, 4]),
    ],
)
def test_any_column_filters(annotated, where, lines):
    assert [hit.line for hit in search(annotated, "kah", where=where)] == lines


@pytest.mark.parametrize(
    ("where", "message"),
    [("author=x", "Did you mean 'autor'"), ("autor=Carocho", "Did you mean 'Carochi'"), ("autor", "COLUMN=")],
)
def test_a_slip_in_a_filter_is_named(annotated, where, message):
    with pytest.raises(UserError, match=message):
        search(annotated, "kah", where=where)


def test_tags_are_those_of_the_hits_own_words(annotated, folder):
    assert [hit.left for hit in search(annotated, "kah", tag="verb")] == ["amo ", "¿in kah, amo "]
    assert matches(annotated, "* kah", tag="DET NOUN") == ["in kah", "in kah"]
    with pytest.raises(UserError, match="--tagger"):
        search(folder, "atl", tag="NOUN")


def test_the_command_prints_json(cli, annotated):
    (hit,) = json.loads(cli("search", annotated.folder, "kah", "--where", "año=1645..1645", "--json").out)
    assert (hit["match"], hit["translation"], hit["line"]) == ("kah", "No está", 3)
    assert json.loads(cli("search", annotated.folder, "atl", "--json").out) == []

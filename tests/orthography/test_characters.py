import pytest
from samples import texts, write

import unigraphy
from unigraphy.orthography.characters import ANY_APOSTROPHE, INVISIBLE
from unigraphy.orthography.normalizer import Normalizer
from unigraphy.orthography.profile import NAMES, load_profile


@pytest.mark.parametrize("to", ["unigraphy", "fold", "none"])
@pytest.mark.parametrize("profile", NAMES)
def test_every_apostrophe_and_invisible_character_gives_one_form(profile, to):
    tokens = Normalizer(load_profile(profile), to).tokens
    assert {tuple(tokens(f"ta{kind}e ou")) for kind in ANY_APOSTROPHE} == {tuple(tokens("ta'e ou"))}
    assert {tuple(tokens(f"{kind}ci{kind}huatl{kind}")) for kind in INVISIBLE} == {tuple(tokens("cihuatl"))}


@pytest.mark.parametrize("profile", NAMES)
def test_a_final_apostrophe_folds_alike(profile):
    tokens = Normalizer(load_profile(profile), "fold").tokens
    assert {tuple(tokens(f"ta{kind} ou")) for kind in ANY_APOSTROPHE} == {tuple(tokens("ta' ou"))}


def test_a_rule_for_one_apostrophe_reads_them_all_and_may_write_any(tmp_path):
    (tmp_path / "rules").mkdir()
    write(tmp_path / "profile.yaml", ["name: mine", "targets: {unigraphy: {rules: write}}"])
    write(tmp_path / "rules/write.txt", ["’ > ʼ"])
    assert unigraphy.normalize("Ha'e ha´e ha’e", profile=tmp_path) == "Haʼe haʼe haʼe"
    assert unigraphy.normalize("می\u200cروم ha\u200cse", profile=tmp_path) == "می\u200cروم hase"


def test_respelling_sees_through_invisible_characters_and_none_keeps_them():
    text = "Ci\u200bhuatl hue\xadhuetl cin\u2060co"
    assert unigraphy.normalize(text) == unigraphy.align(text).output == "Siwatl wewetl cinco"
    assert unigraphy.normalize(f"{text} ha’e", profile="none") == f"{text} ha’e"


def test_a_zero_width_space_parts_words_in_thai():
    assert Normalizer(load_profile("none")).tokens("น้ำ\u200bไฟ") == ["น้ำ", "ไฟ"]


@pytest.mark.parametrize("exact", [False, True])
def test_search_and_duplicates_take_them_as_one(tmp_path, exact):
    rows = ["Ha'e ou.", "Ha’e oho.", "Haʼe oke.", "Haʼe ou.", "ku\u200bña ou"]
    corpus = unigraphy.build_corpus(write(tmp_path / "a.txt", rows), tmp_path / "out", profile="none")
    assert texts(corpus, "removed") == ["Haʼe ou."]
    for query, hits in {"ha'e": 4, "haʼe": 4, "kuña": 1, "ku\xadña": 1}.items():
        assert len(unigraphy.search(corpus, query, exact=exact)) == hits

import io
import sys
import unicodedata

import hypothesis
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import write

from unigraphy import UserError, align, normalize
from unigraphy.orthography import lookups
from unigraphy.orthography.alignment import align_with
from unigraphy.orthography.columns import Column, normalize_lines
from unigraphy.orthography.examples import run_examples
from unigraphy.orthography.inference import infer_spellings
from unigraphy.orthography.normalizer import shared_normalizer
from unigraphy.orthography.profile import load_profile

NAHUATL = load_profile("nahuatl")
LETTERS = "aeiouchtlzsxqkwyjmnpvçrbāâãé'’:,.;? \n#[]HCT1\u0304"
STRINGS = "hu uh qu cu ch tl tz ll ti roa estudiar hasta casa pan uan tlán ue .mx"
any_text = st.lists(st.sampled_from([*LETTERS, *STRINGS.split()]), max_size=14).map("".join)
TARGETS = [name for name in NAHUATL.targets if name != "paper"]


@pytest.mark.parametrize(
    "example",
    [*run_examples("nahuatl"), *run_examples("nasa-yuwe")],
    ids=lambda example: f"{example.line}-{example.to}",
)
def test_the_profiles_examples(example):
    assert example.found == example.expected


def test_composed_and_decomposed_give_one_output():
    assert {normalize(unicodedata.normalize(form, "Tōnatiuh")) for form in ("NFC", "NFD")} == {"Tonatiw"}


@pytest.mark.parametrize("to", TARGETS[:-1])
def test_what_is_left_as_it_is(to):
    text = "Juan\n\nhasta  XVIII\t1519 https://example.org/a?hue=qui ahuatl@example.org\n# cihuatl, kuali\n"
    assert normalize(text, to) == text


@settings(max_examples=600)
@pytest.mark.parametrize("to", TARGETS)
@given(any_text)
@hypothesis.example(text="estudiar:aahu")
def test_a_second_pass_changes_nothing(to, text):
    once = normalize(text, to)
    assert normalize(once, to) == once
    assert once.count("\n") == text.count("\n")


@settings(max_examples=300)
@given(any_text | st.text(max_size=8), st.sampled_from(list(NAHUATL.targets)))
def test_arrow_and_the_alignment_agree_with_plain_text(text, to):
    normalizer = shared_normalizer(NAHUATL, to, "ack")
    expected, aligned = normalizer.normalize(text), align_with(normalizer, text)
    assert "\n".join(normalize_lines(text.split("\n"), normalizer)) == aligned.output == expected
    assert len(aligned.origins) == len(expected)
    assert aligned.origins == sorted(aligned.origins)
    words = Column(pa.array([text]), normalizer.tokenizer).words
    assert [words.types[at] for at in words.ids] == [
        word.lower() for word in normalizer.tokenizer.words(text)
    ]
    assert normalizer.tokenizer.words_of_each([text]) == [normalizer.tokenizer.words(text)]


@given(st.lists(st.lists(st.text("aé", max_size=3), unique=True), max_size=6))
def test_a_lookup_is_right_whatever_it_has_met_or_forgotten(calls):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lookups, "MOST_REMEMBERED", 6)
        patch.setattr(lookups, "AT_ONCE", 2)
        capitals = lookups.Lookup(lambda keys: [key.upper() for key in keys], pa.string())
        for keys in calls:
            assert capitals(pa.array(keys, pa.string())).to_pylist() == [key.upper() for key in keys]


def test_an_initial_stays():
    assert normalize("Quihtoa in J. Pérez", "inali") == "Kihtoa in J. Pérez"


def test_each_letter_is_traced_to_its_origin():
    text = "¿Quenin to\u0304ca hasta?"
    aligned = align(text)
    assert aligned.output == "¿Kenin toka hasta?"
    assert [text[start:end] for start, end in aligned.origins[:11]] == [
        *"¿",
        "Qu",
        *"enin t",
        "o\u0304",
        *"ca",
    ]
    assert [change.word for change in aligned.changes] == ["Quenin", "to\u0304ca"]


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("in cihuatl quihtoa zan cualli", "ack"),
        ("in siwatl kihtoa san kwali", "inali"),
        ("in siuatl kijtoa san kuali", "sep"),
        ("in siuatl quihtoa san cuali hasta Juárez", "ilv"),
        ("in sihuatl quijtoa san cuali", "practical"),
        ("yn civatl qujtoa çan qualli", "colonial"),
        ("in cihuatl kijtoa çan kwali", None),
    ],
)
def test_a_spelling_is_inferred(text, spelling):
    assert infer_spellings([text, "", text], NAHUATL, "unigraphy")[::2] == [spelling] * 2


def test_the_users_words(tmp_path):
    words = write(
        tmp_path / "words.txt", ["; mine", "Xochitl, cacao", "qnin > quenin", "casa > casa"], "utf-16"
    )
    assert normalize("Cuauhtli Cacao qnin casa", words=words) == "Kuawtli Cacao kenin kasa"
    write(words, ["Cuauhtli"])
    assert normalize("Cuauhtli cuauhtli", words=words) == "Cuauhtli kuawtli"
    with pytest.raises(UserError, match=r"words\.txt, line 1"):
        normalize("atl", words=write(words, ["a b > c"]))


def test_the_command_works_line_for_line(cli, tmp_path, monkeypatch):
    write(tmp_path / "a.txt", ["Çihuatl", "", "# cihuatl"], "cp1252", "\r\n")
    assert cli("normalize", "a.txt", "--to", "SEP").out == "Siuatl\n\n# cihuatl\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"tehuah\n")))
    assert cli("normalize", "--from", "ilv").out == "tehwah\n"
    assert (
        cli("normalize", "a.txt", "--to", "inaly").err
        == "error: unknown target 'inaly'. Did you mean 'inali'?\n"
    )


def test_explain_names_the_rule_and_the_letters(cli, tmp_path):
    lines = cli("normalize", "--explain", write(tmp_path / "a.txt", ["in huel"])).out.splitlines()
    assert lines[:2] == ["in wel", "  huel → wel"]
    assert "[hu]el → wel" in lines[2] and "rules/read.txt:" in lines[2] and "hu > w / _ V" in lines[2]


def test_a_linguist_makes_a_profile(cli, tmp_path):
    assert cli("profile", "new", "mine").status == cli("profile", "test", "mine").status == 0
    write(tmp_path / "mine/examples.tsv", ["text\tunigraphy", "qiwe\tkiwe"])
    assert "qiwe gives qiwe, not kiwe" in cli("profile", "test", "mine").out
    write(tmp_path / "mine/rules/read.txt", ["q > k"])
    assert cli("profile", "test", "mine").status == 0
    assert normalize("Qiwe", profile=tmp_path / "mine") == "Kiwe"

"""Learned normalizers."""

import json
import math
import random
import re
import unicodedata
from functools import cache

import numpy as np
import openpyxl
import pytest
from chat import said
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import DamerauLevenshtein
from samples import archaic, made_up_rows, word_pairs, write

from unigraphy import UserError, draw_sample, evaluate_normalizers, learn_normalizer, load_normalizer
from unigraphy.orthography.learned import t5
from unigraphy.orthography.learned.baselines import Memorized
from unigraphy.orthography.learned.chunks import align_chunks
from unigraphy.orthography.learned.ngrams import Ngrams
from unigraphy.orthography.learned.normalizer import LearnedNormalizer
from unigraphy.orthography.learned.synthetic import KINDS, with_error
from unigraphy.orthography.learned.units import TOKEN, units

load_once = cache(load_normalizer)
PAIRS = word_pairs(400, 0)
WORDS = st.text("abcſ", min_size=1, max_size=6)
SENTENCES = st.lists(st.text("abſ,.", min_size=1, max_size=4), min_size=1, max_size=6).map(" ".join)


def lines(pairs, separator="\t"):
    return [separator.join(pair) for pair in pairs]


def learned(folder, pairs, **options):
    return load_normalizer(learn_normalizer(write(folder / "p.tsv", lines(pairs)), folder / "m", **options))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("learned")
    more = [("ni cah", "nikah"), ("ichin", "ich in"), ("vn", "un")] * 4
    return learn_normalizer(write(home / "pairs.tsv", lines(PAIRS + more)), home / "model").folder


def test_words_that_were_never_seen_follow_the_pairs(folder):
    old, new = zip(*word_pairs(200, 1), strict=True)
    assert load_normalizer(folder).correct(old) == list(new)


def test_case_spacing_punctuation_and_unknown_letters_stay(cli, folder, tmp_path):
    text = ["¿Queſaca,  CAQUI? «ſa漢ca» 12", "", "# ſaca", "Ni cah ichin http://ſaca.mx"]
    result = cli("normalize", write(tmp_path / "t.txt", text), "--model", folder)
    assert result.out.splitlines() == [
        "¿Kesaka,  KAKI? «sa漢ka» 12",
        "",
        "# ſaca",
        "Nikah ich in http://ſaca.mx",
    ]


def test_rules_follow_only_when_asked_for(cli, folder, tmp_path):
    text = write(tmp_path / "t.txt", ["ſaca", "ni", "cah", "ni"])
    assert cli("normalize", text, "--model", folder).out == "saka\nni\nkah\nni\n"
    assert cli("normalize", text, "--model", folder, "--to", "ack").out == "zaca\nni\ncah\nni\n"


def test_context_chooses_between_the_forms_of_a_word(tmp_path):
    draw, pairs = random.Random(0), []
    for filler in word_pairs(400, 2):
        pairs += [filler, *draw.choice([[("so", "so"), ("das", "dass")], [("in", "in"), ("das", "das")]])]
    assert learned(tmp_path, pairs).correct(["so das", "in das"]) == ["so dass", "in das"]


def test_a_lexicon_settles_what_the_letters_cannot(tmp_path):
    draw, words = random.Random(0), " ".join(made_up_rows(80, 3)).split()
    forms = [word + draw.choice(["", "h"]) for word in words]
    pairs = list(zip(words, forms, strict=True))
    model = learned(tmp_path, pairs[:600], lexicon=write(tmp_path / "words.txt", forms))
    assert np.mean(np.array(model.correct(words[600:])) == forms[600:]) > 0.9


@pytest.mark.parametrize("pairs", [[("a", "a")], [("vn", "un")], [("x", "a very long form")], PAIRS[:3]])
def test_a_few_pairs_are_enough_to_be_remembered(tmp_path, pairs):
    assert learned(tmp_path, pairs).correct([pairs[0][0], "", "漢"]) == [pairs[0][1], "", "漢"]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (
            ["My pairs", "", " Original ; STANDARD ", *lines(PAIRS[:9], ";"), ";", *lines(PAIRS[9:50], ";")],
            "utf-16",
        ),
        (
            ["n,standard,original", *(f"1,{new},{old.upper().replace('S', 'ſ')}" for old, new in PAIRS[:50])],
            "utf-8-sig",
        ),
        ([f"0\t{n}\t{old}" + "\t" * (1 + n % 3) + new for n, (old, new) in enumerate(PAIRS[:50])], "utf-8"),
    ],
)
def test_pairs_as_people_save_them_give_the_same_model(tmp_path, content, encoding):
    clean = learn_normalizer(write(tmp_path / "a.tsv", lines(PAIRS[:50])), tmp_path / "a").folder
    saved = learn_normalizer(write(tmp_path / "b.csv", content, encoding, "\r\n"), tmp_path / "b").folder
    assert saved.files() == clean.files()


@pytest.mark.parametrize(
    ("content", "message"),
    [(["a,b,c", "d,e,f"], "more than two cells"), (["a", "b"], "no pairs"), ([], "no pairs")],
)
def test_a_list_that_is_not_pairs_is_refused(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        learn_normalizer(write(tmp_path / "p.csv", content), tmp_path / "m")


def test_a_model_is_plain_data_and_damage_is_told(tmp_path):
    learned(tmp_path, PAIRS[:20])
    assert sorted(path.suffix for path in (tmp_path / "m").iterdir()) == [".json", ".json", ".safetensors"]
    arrays = next((tmp_path / "m").glob("*.safetensors"))
    arrays.write_bytes(b"x" * arrays.stat().st_size)
    with pytest.raises(UserError, match="damaged"):
        load_normalizer(tmp_path / "m")


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=8, unique=True))
def test_chunks_spell_both_words(pairs):
    aligned = align_chunks(pairs)
    assert aligned.keys() == {(old, new) for old, new in pairs if len(new) <= 4 * len(old)}
    assert all(tuple(map("".join, zip(*chunks, strict=True))) == pair for pair, chunks in aligned.items())


@given(
    st.lists(st.lists(st.integers(2, 5), max_size=6), min_size=1, max_size=9),
    st.lists(st.integers(2, 6), max_size=4),
)
def test_the_odds_of_what_follows_add_up_to_one(sequences, history):
    model, state = Ngrams.estimate(sequences, 3), Ngrams.start(1)
    for symbol in history:
        state, _ = model.step(state, np.array([symbol]))
    symbols = np.array([0, 99, *{symbol for sequence in sequences for symbol in sequence}])
    assert math.isclose(np.exp(model.step(state.repeat(len(symbols)), symbols)[1]).sum(), 1, rel_tol=1e-4)


@given(SENTENCES, SENTENCES)
def test_units_hold_all_of_both_texts(old, new):
    originals, standards = zip(*units(old, new), strict=True)
    assert " ".join(originals).split() == TOKEN.findall(old)
    assert all(standards) and "".join(standards).replace(" ", "") == new.replace(" ", "")


@given(st.sampled_from(KINDS), st.integers())
def test_a_synthetic_error_is_one_edit_of_its_kind(kind, seed):
    text = "abc def"
    wrong = with_error(text, kind, random.Random(seed))
    growth = {"deletion": -1, "fusing": -1, "insertion": 1, "splitting": 1}.get(kind, 0)
    assert len(wrong) - len(text) == growth and DamerauLevenshtein.distance(text, wrong) <= 1
    assert wrong.count(" ") == {"fusing": 0, "splitting": 2}.get(kind, 1)


def test_scores_are_those_that_one_counts_by_hand(tmp_path):
    train = write(tmp_path / "train.tsv", ["vn\tun", "a\ta"])
    test = write(tmp_path / "test.tsv", ["vn a ni cah, b\tun a nikah, b"])
    unchanged, memorized = evaluate_normalizers(train, test=test, methods="memorized").scores
    assert (unchanged.words, unchanged.accuracy, unchanged.variants, unchanged.unseen) == (4, 0.5, 0, 0.5)
    assert (unchanged.word_error_rate, unchanged.character_error_rate) == (3 / 4, 3 / 12)
    assert (memorized.accuracy, memorized.variants, memorized.word_error_rate) == (0.75, 0.5, 0.5)


@pytest.mark.parametrize("is_declared", [True, False])
def test_the_study_finds_the_dialect_groups(cli, tmp_path, is_declared):
    habits, rows = {"east": ("ks", "cz"), "west": ("aeio", "eiao")}, ["source,variety,original,standard"]
    for number, (variety, habit) in enumerate([*habits.items()] * 2):
        words = " ".join(made_up_rows(2, number)).split()
        rows += [f"t{number},{variety * is_declared},{w.translate(str.maketrans(*habit))},{w}" for w in words]
    study = json.loads(cli("normalizer", "eval", write(tmp_path / "p.csv", rows), "--folds", 2, "--json").out)
    assert study["recommended"] == [["t0", "t2"], ["t1", "t3"]]
    own = [(score["method"], score["trained_on"]) for score in study["scores"] if score["source"] == "t0"]
    assert [method for method, _ in own] == ["unchanged", "memorized", "ngram", "ngram", "ngram"]
    assert "one model for each group" in cli("normalizer", "eval", "p.csv", "--folds", 2).out
    assert cli("normalizer", "learn", "p.csv", "--only", "T1", "--out", "m").status == 0
    assert json.loads((tmp_path / "m/manifest.json").read_text())["words"] == 16


def test_a_corrected_sample_is_learned_from(tmp_path):
    rows = made_up_rows(300, 4)
    text, sheet = (
        write(tmp_path / "old.txt", [archaic(row).replace("ſ", "z") for row in rows]),
        tmp_path / "s.xlsx",
    )
    assert draw_sample(text, sheet) == 240
    book = openpyxl.load_workbook(sheet)
    for row in book.active.iter_rows(min_row=3):
        row[4].value = re.sub("qu|c", "k", row[3].value).replace("z", "s")
    book.save(sheet)
    model = load_normalizer(learn_normalizer(sheet, tmp_path / "m"))
    assert model.normalize(text.read_text()).splitlines() == rows
    with pytest.raises(UserError, match="already exists"):
        draw_sample(text, sheet)


def test_t5_splits_and_joins_words_and_loses_no_letter(tmp_path, t5_small, monkeypatch):
    monkeypatch.setattr(t5, "BATCH_LETTERS", 100)
    monkeypatch.setattr(t5, "LONGEST", 30)
    pairs = [("ni cāh", "nikāh"), ("ichin ſe", "ich in ſe")]
    model = learned(
        tmp_path, [(f"{old}.", f"{new}.") for old, new in pairs], method="t5", base=t5_small, steps=50
    )
    decomposed = unicodedata.normalize("NFD", "Ni cāh.")
    assert model.correct([decomposed, "ichin ſe.", "ichin ſe. 漢ŋ"]) == [
        "Nikāh.",
        "ich in ſe.",
        "ich in ſe. 漢ŋ",
    ]


def test_an_llm_is_checked_and_asked_once(cli, chat, tmp_path):
    def script(prompt, _):
        assert '"nikah"' in prompt
        asked = json.loads(prompt.rpartition("Inputs: ")[2])
        answers = [
            text.replace("ti cah", "tikah") if "cah" in text else "Sorry, I cannot help." for text in asked
        ]
        return said(f"```json\n{json.dumps(answers)}\n```")

    chat.script = script
    learn_normalizer(write(tmp_path / "p.tsv", ["ni cah\tnikah"]), tmp_path / "m", method="llm")
    command = ["normalize", write(tmp_path / "t.txt", ["Ti cah ya", "in atl"]), "--model", "m"]
    assert "needs an llm" in cli(*command).err
    for _ in range(2):
        result = cli(*command, "--llm", "any", "--url", chat.url, "--per-minute", 1e6)
        assert (result.out, len(chat.seen)) == ("Tikah ya\nin atl\n", 2)
        assert "no valid answer for 1 of 2" in result.err


@given(st.text() | st.text("ſaci n'-.,#\n\t\x1c\u0301İ"))
def test_any_text_keeps_its_lines_and_what_the_model_does_not_change(folder, text):
    assert load_once(folder).normalize(text).count("\n") == text.count("\n")
    assert LearnedNormalizer(Memorized({})).normalize(text) == text

"""Taggers and language identifiers."""

import json
from dataclasses import replace
from itertools import product

import conllu
import numpy as np
import pytest
from chat import said
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import language_table, tag_table, tagged_sentences, write

from unigraphy import UserError, evaluate_taggers, learn_tagger, load_tagger
from unigraphy.arrays import find, hashes
from unigraphy.eval.taggers import PAPER
from unigraphy.orthography.profile import load_profile
from unigraphy.storage import Location
from unigraphy.tagging import crf, transformer
from unigraphy.tagging.data import Tagged, TrainingData
from unigraphy.tagging.outliers import outliers
from unigraphy.tagging.tagged import read_tagged
from unigraphy.tagging.trigram import Trigram

TRAIN, TEST = tagged_sentences(60, 0), tagged_sentences(20, 1)
WORDS, TAGS = ([[pair[side] for pair in sentence] for sentence in TEST] for side in (0, 1))
SMALL = st.lists(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("XYZ")), min_size=1, max_size=5),
    min_size=1,
    max_size=9,
)


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "tags.tsv", tag_table(TRAIN))


def test_the_default_uses_letters_and_context(cli, table, tmp_path):
    assert cli("tagger", "learn", table, "--out", "m").status == 0
    result = cli("tag", "--model", "m", write(tmp_path / "t.txt", [*map(" ".join, WORDS), "", "# _"]))
    parsed = conllu.parse(result.out)
    assert [[word["upos"] for word in sentence] for sentence in parsed[:-1]] == TAGS
    assert [word["form"] for word in parsed[-1]] == ["#", "_"]
    assert load_tagger(tmp_path / "m").tag([[], ["in", "kah"] * 500]) == [[], ["DET", "NOUN"] * 500]


def as_conllu(sentences):
    for sentence in sentences:
        yield from ["# text = x", "1-2\tboth" + "\t_" * 8]
        yield from (f"{n}\t{word}\t_\t{tag}" + "\t_" * 6 for n, (word, tag) in enumerate(sentence, 1))
        yield ""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", [*as_conllu(TRAIN)]),
        (
            "a.csv",
            ["Table 4", "# of sentence;Nasa words;Tag;Order"]
            + [
                f"{n};{w};{t};{at}"
                for n, own in enumerate(TRAIN)
                for at, (w, t) in reversed([*enumerate(own)])
            ],
        ),
        ("a.tsv", tag_table(TRAIN)[1:]),
        ("a.conll", [line for own in TRAIN for line in ["# text = x", *map("\t".join, own), ""]]),
    ],
)
def test_every_layout_gives_the_same_sentences(tmp_path, name, content):
    read = read_tagged(
        Location.parse(write(tmp_path / name, content, "utf-16", "\r\n")), "", "UPOS", None, None
    )
    assert [list(zip(own.words, own.tags, strict=True)) for own in read] == TRAIN


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (["word,tag", "in,"], {}, "line 2: 'tag' is empty"),
        (["word,tag", "in,DET"], {"labels": "tog"}, "Did you mean 'tag'"),
        (["just some text"], {}, "sentence, word and tag"),
        (["word,tag", "in,DET"], {"method": "gbhs2:7"}, "from 0 to 1"),
        (["word,tag", "in,DET"], {"method": "cfr"}, "Did you mean 'crf'"),
    ],
)
def test_faults_are_named(tmp_path, content, options, message):
    with pytest.raises(UserError, match=message):
        learn_tagger(write(tmp_path / "t.csv", content), tmp_path / "m", **options)


@settings(max_examples=30)
@given(SMALL, st.lists(st.sampled_from("abcd"), min_size=1, max_size=5), st.sampled_from(PAPER))
def test_exact_decoding_finds_the_best_tags_and_no_search_does_better(sentences, words, search):
    model = Trigram.learn(
        TrainingData([Tagged(*map(list, zip(*own, strict=True))) for own in sentences], load_profile("none"))
    )

    def objective(tags):
        numbers = [0, 0, *(model.tags.index(tag) + 1 for tag in tags)]
        moves = sum(
            model.moves[a, b, c - 1] for a, b, c in zip(numbers, numbers[1:], numbers[2:], strict=False)
        )
        return moves + model.emissions[find(model.words, hashes(words)), np.array(numbers[2:]) - 1].sum()

    best = max(map(objective, product(model.tags, repeat=len(words))))
    assert objective(model.tag([words])[0]) == pytest.approx(best, abs=1e-4)
    assert -np.inf < objective(replace(model, search=search).tag([words])[0]) <= best + 1e-4


@given(st.integers(0, 1000), st.lists(st.integers(1, 4), min_size=1, max_size=3))
def test_the_crf_finds_each_sentences_best_path(seed, sizes):
    draw = np.random.default_rng(seed)
    scores, moves = draw.normal(size=(sum(sizes), 3)), draw.normal(size=(3, 3))
    expected = []
    for own in np.split(scores, np.cumsum(sizes)[:-1]):
        paths = np.array([*product(range(3), repeat=len(own))])
        totals = own[np.arange(len(own)), paths].sum(axis=1) + moves[paths[:, :-1], paths[:, 1:]].sum(axis=1)
        expected += paths[totals.argmax()].tolist()
    assert crf._viterbi(scores, moves, np.array(sizes)).tolist() == expected


def test_the_study_ranks_and_tests_the_methods(cli, tmp_path):
    long = [[pair for own in tagged_sentences(5, seed) for pair in own] for seed in range(30)]
    study = json.loads(
        cli("tagger", "eval", write(tmp_path / "t.tsv", tag_table(long)), "--runs", 2, "--json").out
    )
    scores = {score["method"]: score for score in study["scores"]}
    assert len(scores) == 19 and study["folds"] == 10 and study["friedman_p"] < 0.001
    right = [scores[name]["accuracy"] for name in ("crf", "gbhs2", "hs1", "random")]
    assert right == sorted(right, reverse=True) and right[0] == 1
    assert scores["random"]["words"] == sum(map(len, long)) and scores["random"]["unknown"] < 0.6
    assert {"first": "crf", "second": "random", "p": 2 / 2**10} in study["wilcoxon"]


def test_scores_are_those_that_one_counts_by_hand(tmp_path):
    sentences = [[("a", "X"), ("b", "Y")], [("a", "X"), ("c", "Z")], [("a", "X"), ("b", "Y")]]
    table = write(tmp_path / "t.tsv", tag_table(sentences))
    study = evaluate_taggers(table, methods="frequent", folds="leave-one-out")
    (score,) = study.scores
    assert (study.folds, score.accuracy, score.known, score.unknown) == (3, 5 / 6, 1, 0)
    assert sorted(label.f1 for label in score.labels) in ([0, 0.8, 1], [0, 6 / 7, 1])


def test_a_source_with_other_conventions_is_found():
    words = [f"w{n}" for n in range(30)]
    sentences = [Tagged(words, ["spa"] * 30, source) for source in "abc"]
    assert outliers(sentences) == {}
    assert outliers([*sentences, Tagged(words, ["nhi"] * 30, "d")]) == {"d": "spa"}
    assert outliers([sentences[0], Tagged(words, ["nhi"] * 30, "d")]) == {}


def test_languages_tell_the_rules_what_to_leave_alone(cli, tmp_path):
    table, text = (
        write(tmp_path / "l.tsv", language_table()),
        write(tmp_path / "t.txt", ["Quamo quexi, quasi"]),
    )
    assert "spa" in cli("lid", "eval", table, "--folds", 2).out
    assert cli("lid", "learn", table, "--out", "lid").status == 0
    assert cli("normalize", text, "--lid", "lid").out == "Quamo kexi, quasi\n"
    assert cli("normalize", text, "--lid", "lid", "--leave-alone", "NHI").out.startswith("Kuamo quexi")
    assert "unknown label 'eng'" in cli("normalize", text, "--lid", "lid", "--leave-alone", "eng").err
    assert conllu.parse(cli("tag", text, "--model", "lid").out)[0][0]["misc"] == {"Lang": "spa"}


def test_a_transformer_learns_and_reads_any_length(table, tmp_path, t5_small, monkeypatch):
    monkeypatch.setattr(transformer, "RATE", 1e-3)
    monkeypatch.setattr(transformer, "BATCH", 4)
    model = load_tagger(learn_tagger(table, tmp_path / "m", method="transformer", base=t5_small, steps=30))
    assert np.mean(np.concatenate(model.tag(WORDS)) == np.concatenate(TAGS)) > 0.7
    assert len(model.tag([["\u200b", "漢" * 900] + ["in"] * 300])[0]) == 302


@pytest.mark.parametrize(
    "wrong", [[["oc", "DET"], ["sipa", "DET"]], [["oksipa", "DET"]], [["ocsipa", "?"]], "DET"]
)
def test_an_llms_labels_are_checked_against_the_words(chat, table, tmp_path, wrong):
    answers = {"in": [["in", "DET"]], "ocsipa": wrong}
    chat.script = lambda prompt, _: said(
        json.dumps([answers[w] for (w,) in json.loads(prompt.rpartition("Inputs: ")[2])])
    )
    llm = {"model": "any", "url": chat.url, "per_minute": 1e6}
    model = load_tagger(learn_tagger(table, tmp_path / "m", method="llm"), llm=llm, replies=tmp_path / "r")
    assert model.tag([["in"], ["ocsipa"]]) == [["DET"], ["_"]]


@settings(max_examples=25)
@given(SMALL, st.lists(st.lists(st.text(), min_size=1, max_size=4), min_size=1, max_size=3))
def test_any_words_get_one_of_the_known_tags_each(sentences, words):
    data = TrainingData(
        [Tagged(*map(list, zip(*own, strict=True))) for own in sentences], load_profile("nahuatl")
    )
    tags = crf.Crf.learn(data).tag(words)
    assert [*map(len, tags)] == [*map(len, words)] and {tag for own in tags for tag in own} <= {*data.tags}


@pytest.mark.parametrize(("labels", "column"), [("xpos", "xpos"), ("Number", "misc")])
def test_tags_go_back_where_they_came_from(cli, tmp_path, labels, column):
    treebank = write(tmp_path / "t.conllu", ["1\tatl\t_\tNOUN\tSing\tNumber=Sing\t_\t_\t_\t_"])
    assert cli("tagger", "learn", treebank, "--labels", labels, "--out", "m").status == 0
    ((word,),) = conllu.parse(cli("tag", "--model", "m", write(tmp_path / "t.txt", ["atl"])).out)
    assert word["upos"] == "_" and word[column] in ("Sing", {"Number": "Sing"})


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (["1,b,X,2", "2,c,X,1", "1,a,X,1"], ["ab", "c"]),
        (["1,a,X,1", "1,b,X,2", "2,c,X,1", "1,d,X,1"], ["ab", "c", "d"]),
    ],
)
def test_sentences_may_be_scattered_or_numbered_afresh(tmp_path, rows, words):
    table = Location.parse(write(tmp_path / "t.csv", ["sentence,word,tag,order", *rows]))
    assert ["".join(own.words) for own in read_tagged(table, "", "UPOS", None, None)] == words

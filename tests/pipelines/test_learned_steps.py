"""Learned models as steps of a corpus."""

from pathlib import Path

import conllu
import pytest
import voices
from samples import contents, language_table, tag_table, tagged_sentences, word_pairs, write, write_job

import unigraphy
from unigraphy.jobs.cluster import pack
from unigraphy.jobs.plan import read_job
from unigraphy.pipelines.engines import local

ROWS = ["Ni cah ichin ſapa.", "in quamo queſetl", "amo ſapa", "Ni cah ichin ſapa"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("steps")
    pairs = word_pairs(400, 0) + [("ni cah", "nikah"), ("ichin", "ich in"), ("amo", "ahmo"), ("in", "in")] * 4
    unigraphy.learn_normalizer(write(home / "p.tsv", map("\t".join, pairs)), home / "spelling")
    unigraphy.learn_tagger(write(home / "t.tsv", tag_table(tagged_sentences(60, 0))), home / "tags")
    unigraphy.learn_tagger(write(home / "l.tsv", language_table()), home / "languages", lid=True)
    write(home / "old.txt", ROWS)
    write(home / "plain.csv", ["text,tags", "in cihuatl sapa,mine"])
    source = {"path": "old.txt", "normalizer": "spelling", "tagger": "tags", "lid": "languages"}
    write_job(home, sources=[source, "plain.csv"], to="inali")
    return home


@pytest.fixture(scope="module")
def corpus(home):
    return unigraphy.run(home / "job.yaml", until="corpus").corpus


def test_rows_keep_their_text_and_gain_the_models_work(corpus):
    first, second, _, plain = corpus.table().to_pylist()
    assert (first["text"], first["corrected"]) == (ROWS[0], "Nikah ich in sapa.")
    assert (second["normalized"], second["word_tags"][::2]) == ("in quamo kesetl", ["DET", "NOUN"])
    assert second["word_languages"] == ["nhi", "spa", "nhi"]
    assert [plain[name] for name in ("normalized", "corrected", "word_tags", "tags")] == [
        "in siwatl sapa",
        None,
        None,
        "mine",
    ]
    assert corpus.manifest.total("duplicates") == 1


@pytest.mark.parametrize("engine", ["ray", "beam"])
def test_every_engine_gives_the_same_rows(home, corpus, engine, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(local, "WORTH_A_POOL", 0)
    built = unigraphy.run(home / "job.yaml", out=tmp_path, engine=engine, until="corpus").corpus
    assert contents(built) == contents(corpus)


def test_every_engine_transcribes(cluster, tmp_path):
    voices.save(voices.talk(voices.sentences(2, seed=0))[0], tmp_path / "audio/a.wav")
    options = {"recognizer": Path(__file__).parents[1] / "stored/2/recognizer", "profile": "none"}
    here, *elsewhere = (
        contents(unigraphy.build_corpus(tmp_path / "audio", tmp_path / engine, engine=engine, **options))
        for engine in ("local", "ray", "beam")
    )
    assert {row["transcribed_by"] for row in here["kept"]} == {"machine"}
    assert elsewhere == [here, here]


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("nikah", ["Ni cah"]),
        ("ni cah", ["Ni cah"]),
        ("ich", ["ichin"]),
        ("ichin", ["ichin"]),
        ("sapa", ["ſapa", "ſapa", "sapa"]),
    ],
)
def test_search_finds_both_forms(corpus, query, matches):
    assert [hit.match for hit in unigraphy.search(corpus, query, kept_only=True)] == matches


def test_conllu_has_both_forms(corpus, tmp_path):
    unigraphy.export(str(corpus.folder), "conllu", tmp_path / "c.conllu")
    sentence = conllu.parse((tmp_path / "c.conllu").read_text())[0]
    assert [word["form"] for word in sentence] == ["Ni cah", "ichin", "ich", "in", "ſapa", "."]
    assert [word["misc"].get("Normalized") for word in sentence] == [
        "Nikah",
        "ich in",
        None,
        None,
        "sapa",
        None,
    ]
    assert (sentence[1]["id"], sentence[3]["upos"]) == ((2, "-", 3), "DET")


def test_models_train_on_the_corrected_words(corpus, tmp_path):
    assert "ichin" not in unigraphy.train(corpus, tmp_path, dim=8, min_count=1, recipe="plain").words


def test_a_new_model_makes_new_rows(tmp_path):
    text = write(tmp_path / "t.txt", ["mak"])
    for form in ("mek", "mik"):
        unigraphy.learn_normalizer(write(tmp_path / "p.tsv", [f"mak\t{form}"]), tmp_path / "m")
        built = unigraphy.build_corpus(text, tmp_path / "out", normalizer=tmp_path / "m")
        assert built.table()["normalized"].to_pylist() == [form]


def test_a_submitted_job_names_its_models_where_they_are(home, tmp_path):
    pack(*read_job(home / "job.yaml"), None, tmp_path)
    assert read_job(tmp_path / "job.yaml")[0].sources[0].lid == str(home / "languages")

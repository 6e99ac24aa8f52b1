"""Others' models, in files that their own libraries wrote."""

import gzip
import json
import os
import pickle
import random

import numpy as np
import pytest
from samples import TOPICS, ranking_lines, topical_rows, write, write_job
from services import llama_server

import unigraphy
from unigraphy import UserError, evaluate
from unigraphy.eval.pretrained.word_files import read_word_vectors
from unigraphy.storage import Location

WORDS = [word for topic in TOPICS for word in topic]
VECTORS = np.eye(4, dtype=np.float32).repeat(8, axis=0)
"""A word's vector says its topic, which is all that the ranking asks."""


@pytest.fixture
def ranking(tmp_path):
    return write(tmp_path / "ranking.tsv", ranking_lines())


def vec_lines(words=WORDS):
    return ["32 4", *(f"{word} {' '.join(map(str, row))}" for word, row in zip(words, VECTORS, strict=True))]


@pytest.mark.parametrize("how", ["plain", "windows", "no header", "gzip"])
def test_a_vec_file_as_people_have_it(how, ranking, tmp_path):
    saved = {"encoding": "utf-8-sig", "end": " \r\n"} if how == "windows" else {}
    file = write(tmp_path / "a.vec", vec_lines()[how == "no header" :], **saved)
    if how == "gzip":
        (file := tmp_path / "a.vec.gz").write_bytes(gzip.compress((tmp_path / "a.vec").read_bytes()))
    score = evaluate(file, ranking)[0]
    assert (score.score, score.coverage["known"]) == (1, 1)


def test_gensims_binary_file(ranking, tmp_path):
    vectors = pytest.importorskip("gensim.models").KeyedVectors(4)
    vectors.add_vectors(WORDS, VECTORS)
    vectors.save_word2vec_format(str(tmp_path / "a.bin"), binary=True)
    assert evaluate(tmp_path / "a.bin", ranking)[0].score == 1


def test_fasttexts_file_gives_fasttexts_vectors(tmp_path):
    text = write(tmp_path / "text.txt", topical_rows(200, random.Random(0)))
    theirs = pytest.importorskip("fasttext").train_unsupervised(
        str(text), dim=8, bucket=500, epoch=1, thread=11, verbose=0
    )
    theirs.save_model(str(tmp_path / "a.bin"))
    _, known, built = read_word_vectors(Location.parse(tmp_path / "a.bin"), ["cihuatl", "nicihuātzin"])
    assert ([*known], [*built]) == (["cihuatl"], ["nicihuātzin"])
    for word, vector in (known | built).items():
        assert np.allclose(vector, theirs[word], atol=1e-6)


def test_our_normalizer_helps_a_model_that_knows_another_spelling(cli, ranking, tmp_path):
    unified = [unigraphy.normalize(word, to="unigraphy", spelling="ack") for word in WORDS]
    write(tmp_path / "a.vec", vec_lines(unified))
    result = cli("eval", "a.vec", "--benchmark", ranking, "--normalize", "unigraphy", "--json")
    raw, behind = json.loads(result.out)[:2]
    assert behind["model"] == "a.vec + unigraphy" and behind["score"] == 1 > raw["score"]
    assert "rose in 1 of 1" in cli("eval", "a.vec", "--benchmark", ranking, "--normalize", "unigraphy").out


def test_any_object_with_encode(ranking):
    class Topics:
        def encode(self, texts):
            return [sum(VECTORS[WORDS.index(word)] for word in text.split()) for text in texts]

    class Short:
        def encode(self, texts):
            return np.ones((1, 3))

    found = evaluate(Topics(), ranking)[0]
    assert (found.model, found.score) == ("Topics", 1)
    with pytest.raises(UserError, match="a vector for each"):
        evaluate(Short(), ranking)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pickle.dumps([1]), "pickle"),
        (b"Some notes on a model.\n", "not a model"),
        (b"", "not a model"),
        ("\n".join(vec_lines()[:9]).encode(), "ends too soon"),
    ],
)
def test_a_file_that_is_no_model_is_refused_with_the_cause(content, cause, ranking, tmp_path):
    (tmp_path / "a.vec").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        evaluate(tmp_path / "a.vec", ranking)


def test_folders_of_both_libraries_and_no_code_of_their_own(model, ranking, tmp_path):
    library = pytest.importorskip("sentence_transformers")
    exported = unigraphy.export(model, "model2vec", tmp_path / "m2v", benchmarks=ranking)
    library.SentenceTransformer(str(tmp_path / "m2v")).save(str(tmp_path / "st"), create_model_card=False)
    scores = evaluate([tmp_path / "m2v", tmp_path / "st"], ranking)
    assert scores[0].score == scores[1].score == exported.scores[1].score

    write(tmp_path / "st/own.py", [f"open({str(tmp_path / 'ran')!r}, 'w')", "class Own: ..."])
    write(
        tmp_path / "st/modules.json", [json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.Own"}])]
    )
    with pytest.raises(UserError, match="code of its own"):
        evaluate(tmp_path / "st", ranking)
    assert not (tmp_path / "ran").exists()


def test_a_job_scores_them_beside_its_own_and_notices_a_change(tmp_path):
    write(tmp_path / "a.vec", vec_lines())
    job = write_job(tmp_path, pretrained=[{"model": "a.vec", "normalize": "unigraphy"}])
    scores = {one.model: one.score for one in unigraphy.run(job, workers=1).scores}
    assert scores["a.vec"] == 1 > scores["a.vec + unigraphy"]
    write(tmp_path / "a.vec", ["Not vectors."])
    assert "not a model" in unigraphy.run(job, workers=1).failures["a.vec"]


@pytest.mark.skipif(not os.getenv("LLAMA_MODEL"), reason=".ci/run installs llama.cpp and a model")
def test_llama_cpps_embeddings_are_scored_and_stored(ranking, tmp_path):
    with llama_server("--embeddings", "--pooling", "mean") as url:
        asked = {
            "endpoints": {"model": "tiny", "url": url, "per_minute": 1e4},
            "replies": tmp_path / "replies",
        }
        assert unigraphy.estimate_requests(ranking, **asked)[0][2] == 1
        found = evaluate([], ranking, **asked)[0]
    assert (found.model, found.n) == ("tiny", 4)
    assert evaluate([], ranking, **asked)[0] == found  # with the server gone

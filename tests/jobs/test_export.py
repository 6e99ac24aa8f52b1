import json
import random

import conllu
import numpy as np
import pytest
from samples import ranking_lines, topical_rows, write

import unigraphy
from unigraphy import export
from unigraphy.embeddings.vectors import unit_length

ATTESTED = ["cihuatl", "siwatl", "çihuātl", "tla'toli", "xochitl"]


@pytest.fixture(scope="module", params=[{}, {"model": "glove", "recipe": "plain"}], ids=["best", "glove"])
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    rows = [*topical_rows(200, random.Random(0)), *(f"{' '.join(ATTESTED)} {n}" for n in range(6))]
    unigraphy.train(write(folder / "a.txt", rows), folder / "model", dim=12, threads=1, **request.param)
    return folder / "model"


def assert_ours(vectors, folder, texts):
    cosines = np.einsum("ij,ij->i", unit_length(np.array(vectors)), unigraphy.load(folder).encode(texts))
    assert cosines.min() > 0.9999


@pytest.mark.parametrize("name", ["word2vec", "word2vec-binary"])
def test_gensim_loads_word2vec(folder, tmp_path, name):
    pytest.importorskip("gensim")
    from gensim.models import KeyedVectors

    loaded = KeyedVectors.load_word2vec_format(
        str(export(folder, name, tmp_path / "v").out), binary="binary" in name
    )
    assert set(ATTESTED) < set(loaded.index_to_key)
    assert_ours(loaded.vectors, folder, loaded.index_to_key)


def test_fasttext_and_gensim_load_the_bin(folder, tmp_path):
    pytest.importorskip("gensim")
    import fasttext
    from gensim.models.fasttext import load_facebook_vectors

    file = str(export(folder, "fasttext", tmp_path / "v.bin").out)
    words = ATTESTED + ["xochitsin", "masatþ", "tochtiж"] * bool(unigraphy.load(folder).subwords)
    assert_ours([*map(fasttext.load_model(file).get_word_vector, words)], folder, words)
    assert_ours(load_facebook_vectors(file)[words], folder, words)


def test_model2vec_and_sentence_transformers_load_one_folder(folder, tmp_path):
    from model2vec import StaticModel
    from sentence_transformers import SentenceTransformer

    out = str(
        export(
            folder, "model2vec", tmp_path / "static", benchmarks=write(tmp_path / "b.tsv", ranking_lines())
        ).out
    )
    texts = [*ATTESTED, "¿Cihuatl, TLA'TOLI xochitl metl?"]
    assert_ours(StaticModel.from_pretrained(out).encode(texts), folder, texts)
    assert_ours(SentenceTransformer(out, local_files_only=True).encode(texts), folder, texts)
    card = (tmp_path / "static/README.md").read_text()
    assert "cannot hold the normalizer" in card and "| b.tsv | tau |" in card


def test_the_projector_gets_each_word_once(folder, tmp_path):
    export(folder, "projector", tmp_path / "p")
    words = [line.split("\t")[0] for line in (tmp_path / "p/metadata.tsv").read_text().splitlines()[1:]]
    assert len(words) == len(unigraphy.load(folder).words) and "cihuatl" in words
    assert_ours(np.loadtxt(tmp_path / "p/vectors.tsv"), folder, words)


def test_the_command_tells_what_is_lost_and_overwrites_nothing(cli, model_folder, tmp_path):
    command = "export", model_folder, "--format", "word2vec", "--out", "v.txt"
    out = cli(*command, "--benchmark", write(tmp_path / "b.tsv", ranking_lines())).out
    assert "the normalizer" in out and "the subwords" in out and "as word2vec" in out
    assert "already exists" in cli(*command).err


def test_a_corpus_in_each_format(tmp_path):
    rows = write(tmp_path / "a.csv", ["text,translation", '"¿Quenin,\n Juan?",¿Cómo?'])
    folder = str(unigraphy.build_corpus(rows, tmp_path / "corpus").folder)
    text, jsonl, tokens = (
        export(folder, name, tmp_path / name).out.read_bytes().decode()
        for name in ("text", "jsonl", "conllu")
    )
    assert text == "¿Kenin, Juan?\n" and json.loads(jsonl)["translation"] == "¿Cómo?"
    (sentence,) = conllu.parse(tokens)
    assert [token["form"] for token in sentence] == ["¿", "Quenin", ",", "Juan", "?"]
    assert sentence[1]["misc"] == {"Normalized": "Kenin", "SpaceAfter": "No"}

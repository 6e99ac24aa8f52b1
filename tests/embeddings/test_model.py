import json
import pickle
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import TOPICS, write

from unigraphy import UserError, build_corpus, load, train
from unigraphy.embeddings import encoder, ngrams
from unigraphy.embeddings.subwords import ngram_hashes


def test_any_spelling_gives_one_vector(model):
    vectors = model.encode(["Cihuatl, oquichtli", "siwatl okichtli", "çihuātl OQUICHTLI"])
    assert vectors.dtype == np.float32
    assert np.array_equal(vectors[0], vectors[1]) and np.array_equal(vectors[0], vectors[2])


def test_neighbours_are_given_as_the_corpus_writes_them(model):
    assert {word for word, _ in model.most_similar("siwatl", 3)} < set(TOPICS[0][1:])


def test_an_unseen_word_is_built_from_its_parts(model):
    assert model.most_similar("tonatiuhtzin", 1)[0][0] in TOPICS[3]
    assert model.coverage(["tonatiuh tonatiuhtzin ЖЖЖЖ"]) == (1, 1, 1)


@given(st.lists(st.text(max_size=12) | st.sampled_from(TOPICS[0]), max_size=4))
def test_rows_have_length_one_or_zero_alone_and_in_a_batch(model, texts):
    vectors = model.encode(texts)
    assert vectors.shape == (len(texts), 24)
    for text, vector in zip(texts, vectors, strict=True):
        assert round(float(np.linalg.norm(vector)), 4) in (0, 1)
        assert np.allclose(model.encode(text), vector, atol=1e-6)


def test_stop_words_and_unknown_words_give_zeros(corpus, tmp_path):
    model = train(corpus, tmp_path, dim=8, stop_words=["siwatl"])
    assert not model.encode(["Cihuatl cihuatl", "ЖЖЖЖ", "", "¿?"]).any()
    assert model.most_similar("cihuatl") == []


def test_weighted_pooling_favours_the_rarer_word(tmp_path):
    text = write(tmp_path / "a.txt", [f"in in in in atl in in in {number}" for number in range(20)])
    for pooling in ("mean", "weighted"):
        model = train(text, tmp_path / pooling, model="word2vec", recipe="plain", pooling=pooling)
        lead = model.similarity("in atl", "atl") - model.similarity("in atl", "in")
        assert lead > 0.01 if pooling == "weighted" else abs(lead) < 1e-5


def test_ngrams_are_hashed_as_fasttext_hashes_them():
    _, hashes = ngram_hashes(["atl", "ātl", "çi"], 3, 4)
    assert {1453096174, 1416395158, 3306832734, 2364059036} <= set(hashes.tolist())


def test_a_pickle_is_refused_unopened(model_folder, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "opened"), "w")

    folder = shutil.copytree(model_folder, tmp_path / "model")
    (tensors,) = folder.glob("*.safetensors")
    tensors.write_bytes(pickle.dumps(Trap()).ljust(tensors.stat().st_size))
    for path in (folder, tensors):
        with pytest.raises(UserError, match=r"not safetensors|not a unigraphy model"):
            load(path)
    assert not (tmp_path / "opened").exists()


@pytest.mark.parametrize(
    ("change", "message"), [({"version": 99}, "newer unigraphy"), ({"files": {"../secret": 1}}, "damaged")]
)
def test_a_manifest_is_checked(model_folder, tmp_path, change, message):
    manifest = shutil.copytree(model_folder, tmp_path / "model") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text("utf-8")) | change))
    with pytest.raises(UserError, match=message):
        load(manifest.parent)


@given(
    st.lists(
        st.lists(
            st.sampled_from(["cihuatl", "Siwatl,", "'metl'", "zacatl-metl", "¿", "tochtzin", "qq", "\n"])
        ).map(" ".join)
    )
)
def test_texts_alone_together_and_after_forgetting_are_their_words_weighted_sum(model, texts):
    def expected(text):
        words = model.normalizer.tokens(text)
        weights = [model.weights[model.words.index(word)] if word in model.words else 1 for word in words]
        total = np.array(weights, float) @ model.word_vectors(words)
        return total / (np.linalg.norm(total) or 1)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoder, "MOST_BYTES", 500)
        patch.setattr(encoder, "LETTERS_AT_ONCE", 40)
        for text, together in zip(texts, model.encode(texts), strict=True):
            np.testing.assert_allclose([together, model.encode(text)], [expected(text)] * 2, atol=1e-5)


@given(st.lists(st.text("atlāç漢", min_size=1), min_size=1, max_size=4), st.integers(1, 3))
def test_ngrams_are_the_same_compiled_or_not(model, words, shortest):
    found = []
    for threshold in (0, float("inf")):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(ngrams, "WORTH_COMPILING", threshold)
            found.append(
                [
                    part.tolist()
                    for part in (*ngram_hashes(words, shortest, 4), *model.subwords.entries(words))
                ]
            )
    assert found[0] == found[1]


def test_fire_is_not_stone_where_one_file_has_both(tmp_path):
    draw = random.Random(0)
    rows = [
        f"{word} {' '.join(draw.sample(topic, 4))}"
        for word, topic in [("tletl", TOPICS[3]), ("tetl", TOPICS[1])] * 200
    ]
    files = [
        write(tmp_path / "a.txt", [*rows, *["tlacatl yauh"] * 9]),
        write(tmp_path / "b.txt", ["tacatl yauh"] * 9),
    ]
    corpus = build_corpus(files, duplicates="none")
    model = load(train(corpus, dim=16, threads=1).save(tmp_path / "model"))
    assert model.similarity("Tletl", "tonatiuh") > model.similarity("tetl", "tonatiuh") + 0.3
    assert [
        model.similarity(*pair.split()) for pair in ("tlet tletl", "tet tetl", "tlacatl tacatl")
    ] == pytest.approx([1] * 3)


def test_a_large_model_is_stored_in_few_bits_and_loses_nothing_more_a_second_time(model, tmp_path):
    rows = np.random.default_rng(0).normal(size=(50_000, 24)).astype(np.float32)
    rows[0], rows[1] = 0, rows[1] * 1e-6
    buckets = np.full(2_000_000, -1, np.int32)
    buckets[::40] = np.arange(len(rows))
    large = replace(model, subwords=replace(model.subwords, rows=rows, row_of_bucket=buckets))
    once = load(large.save(tmp_path / "once")).subwords
    assert next((tmp_path / "once").glob("vectors-*")).stat().st_size < rows.nbytes / 3.5
    assert np.array_equal(once.row_of_bucket, buckets) and not once.rows[:1].any()
    assert (np.linalg.norm(once.rows[:] - rows, axis=1) <= 0.04 * np.linalg.norm(rows, axis=1)).all()
    twice = load(replace(model, subwords=once).save(tmp_path / "twice")).subwords
    assert np.allclose(twice.rows[:], once.rows[:], rtol=1e-6, atol=0)


@pytest.mark.parametrize("pooling", ["learned", "weighted"])
@settings(max_examples=40)
@given(
    texts=st.lists(
        st.text(st.sampled_from([*"cihuatl CTL,.'‘’:[]@#-1ā\t\n\xa0\u200b\ud800"]), max_size=30), min_size=2
    )
)
def test_a_large_batch_gives_what_each_text_gives_alone(model, pooling, texts):
    changed = model.settings.model_copy(update={"pooling": pooling})
    model = replace(model, settings=changed, stop_words=model.normalizer.forms(["atlatl"]))
    texts = [f"{text} coyotl tonatiuhtzin atlatl" for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoder, "WORTH_ARROW", 0)
        assert np.allclose(model.encode(texts), [*map(model.encode, texts)], atol=1e-5)

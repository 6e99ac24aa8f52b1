"""Our model in sentence-transformers and MTEB."""

import numpy as np
import pytest
from samples import TOPICS, made_up_rows, write

import unigraphy

pytest.importorskip("sentence_transformers")

TEXTS = ["In cihuatl huan conetl", "in siwatl wan konetl", "nicihuatzin", "xōchicuahuitl", "¿?", ""]
NAHUATL = made_up_rows(60, 0, words=4)
SPANISH = [row[::-1].replace("x", "b").replace("a", "ar") for row in NAHUATL]


@pytest.fixture(scope="module")
def bilingual(tmp_path_factory):
    rows = ["text\ttranslation", *map("\t".join, zip(NAHUATL, SPANISH, strict=True))]
    file = write(tmp_path_factory.mktemp("pairs") / "pairs.tsv", rows)
    return unigraphy.train(file, dim=32, min_count=1, threads=1)


def test_a_saved_module_gives_our_vectors_for_unseen_words_in_any_spelling(model, tmp_path):
    from sentence_transformers import SentenceTransformer

    unigraphy.to_sentence_transformer(model).save(str(tmp_path), create_model_card=False)
    vectors = SentenceTransformer(str(tmp_path), trust_remote_code=True).encode(TEXTS, prompt="query: ")
    assert np.allclose(vectors, model.encode(TEXTS), atol=1e-6)
    assert vectors[0] @ vectors[1] > 0.9999 and vectors[2].any() and "nicihuatzin" not in model.words
    assert model.passages and not [*tmp_path.rglob("passages*")]


def test_translations_are_read_by_their_own_side(bilingual):
    module = unigraphy.to_sentence_transformer(bilingual)
    assert np.allclose(
        module.encode(SPANISH, task="translation"), bilingual.encode(SPANISH, translation=True), atol=1e-6
    )
    assert np.allclose(module.encode(SPANISH), bilingual.encode(SPANISH), atol=1e-6)


def under_mteb(kind, module, metric, **columns):
    import mteb
    from datasets import Dataset, DatasetDict
    from mteb import abstasks

    class Local(getattr(abstasks, f"AbsTask{kind}")):
        min_score, max_score = 0, 5
        metadata = mteb.TaskMetadata(
            name="Local",
            description="Rows in memory.",
            dataset={"path": "local", "revision": "1"},
            type=kind,
            eval_langs=["nah-Latn"],
            main_score=metric,
        )

        def load_data(self, **_):
            self.dataset, self.data_loaded = DatasetDict(test=Dataset.from_dict(columns)), True

    return mteb.evaluate(module, Local(), cache=None, co2_tracker=False, show_progress_bar=False)[
        0
    ].get_score()


def test_mteb_gives_our_score_for_similarity(model):
    pairs = [(TOPICS[at % 4][0], TOPICS[at % 3][at % 7 + 1], float(at % 5)) for at in range(24)]
    first, second, scores = map(list, zip(*pairs, strict=True))
    module = unigraphy.to_sentence_transformer(model)
    theirs = under_mteb("STS", module, "cosine_spearman", sentence1=first, sentence2=second, score=scores)
    assert theirs == pytest.approx(unigraphy.evaluate(model, pairs)[0].score, abs=1e-5)


def test_mteb_gives_our_score_for_bitext(bilingual):
    module = unigraphy.to_sentence_transformer(bilingual, detect_translations=True)
    theirs = under_mteb("BitextMining", module, "accuracy", sentence1=SPANISH, sentence2=NAHUATL)
    assert theirs == unigraphy.evaluate(bilingual, {"text": NAHUATL, "translation": SPANISH})[0].score > 0.9

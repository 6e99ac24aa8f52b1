"""The Python calls as a notebook uses them: each takes what another returns."""

import csv
import inspect
import pickle
import random
import runpy
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from samples import write

import unigraphy
from unigraphy import UserError
from unigraphy.schemas.options import options_of
from unigraphy.schemas.settings import Settings

ROOT = Path(__file__).parents[1]
TOPICS = [
    ["cihuatl", "tlacatl", "conetl", "nantli", "tahtli", "ichpochtli"],
    ["quiahuitl", "atl", "mixtli", "ehecatl", "tonatiuh", "metztli"],
]
PAIRS = [("cihuatl", "nantli", 9), ("atl", "mixtli", 8), ("cihuatl", "mixtli", 1), ("atl", "tahtli", 2)]


@pytest.fixture(scope="module")
def texts():
    draw = random.Random(1)
    return [" ".join(draw.choices(TOPICS[row % 2], k=9)) for row in range(400)]


@pytest.fixture(scope="module")
def model(texts):
    return unigraphy.train(texts, dim=8, threads=1)


def test_from_a_list_of_strings_to_scores(texts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = [text.replace("hu", "v") for text in texts]
    normalizer = unigraphy.learn_normalizer(list(zip(old[:40], texts, strict=False)))
    corpus = unigraphy.build_corpus(old, normalizer=normalizer, exclude=PAIRS, duplicates="exact")
    assert corpus.table()["corrected"].to_pylist() == texts
    assert unigraphy.search(corpus, "siwatl").spellings.keys() == {"civatl"}
    model = unigraphy.train(corpus, model="word2vec", dim=8, threads=1)
    scores = unigraphy.evaluate(model, PAIRS)
    assert scores[0].model == model.name and scores[0].score >= 0.6
    assert list(tmp_path.iterdir()) == []

    exported = unigraphy.export(model, "word2vec", "vectors.txt", benchmarks=PAIRS)
    assert Path(exported).read_text("utf-8").split()[1] == "8"
    assert unigraphy.evaluate(model.save("model"), PAIRS)[0].score == scores[0].score
    assert Path(unigraphy.export(corpus, "text", "rows.txt")).read_text("utf-8").count("\n") == 400
    assert model.name in Path(scores.save("scores.csv")).read_text("utf-8")
    assert unigraphy.publish(model, "me/model", dry_run=True).table()["bytes"].to_pylist()
    licensed = unigraphy.build_corpus(corpus, licence="CC0")
    assert "text" in unigraphy.publish(licensed, "me/corpus", dry_run=True).columns


@pytest.mark.parametrize(
    "form",
    [
        list,
        iter,
        pa.array,
        pd.Series,
        lambda rows: {"Text": rows},
        lambda rows: pa.table({"text": rows}),
        lambda rows: pd.DataFrame({"text": rows}, index=[7, 3]),
        lambda rows: [{"text": row} for row in rows],
        lambda rows: [row.split(" ") for row in rows],
        lambda rows: unigraphy.build_corpus(rows).table(),
        lambda rows: [unigraphy.build_corpus([row]) for row in rows],
    ],
)
def test_texts_in_memory_make_a_corpus(form):
    rows = ["In cihuatl quichihua tlaxcalli.", "Ce\nome, 1/2."]
    assert unigraphy.build_corpus(form(rows)).to_pandas()["text"].tolist() == rows


def test_a_data_frame_may_hold_numbers_among_its_texts():
    frame = pd.DataFrame({"frase": ["in atl", 1519, None]})
    assert unigraphy.build_corpus(frame, column="frase").table()["text"].to_pylist() == ["in atl", "1519"]
    with pytest.raises(UserError, match=r"^texts.parquet: unknown column 'text'"):
        unigraphy.build_corpus(frame)


def test_a_mistyped_path_is_not_taken_for_a_text(tmp_path):
    for files in ("storys", ["storys"], ["my stories.txt"], [str(tmp_path / "a b" / "c.csv")]):
        with pytest.raises(UserError, match="does not exist"):
            unigraphy.build_corpus(files)


def test_a_column_is_normalized_into_its_own_kind():
    rows = ["Cihuatl\nhuan", None, "calli"]
    expected = [row and unigraphy.normalize(row, spelling="ack") for row in rows]
    assert unigraphy.normalize(pa.chunked_array([rows]), spelling="ack").to_pylist() == expected
    assert unigraphy.normalize(rows[::2], spelling="ack") == expected[::2]
    series = unigraphy.normalize(pd.Series(rows, index=[5, 6, 7]), spelling="ack")
    assert series.dropna().to_dict() == {5: expected[0], 7: expected[2]}
    assert unigraphy.normalize([]) == []


def test_encode_takes_any_column_in_any_batches(model, texts):
    expected = model.encode(texts)
    for column in (pa.array(texts), pa.chunked_array([texts[:9], texts[9:]]), pd.Series(texts), iter(texts)):
        assert np.allclose(model.encode(column, batch_size=7), expected, atol=1e-6)
    assert model.encode(pa.array(["atl", None])).any(axis=1).tolist() == [True, False]
    with pytest.raises(UserError, match="one column"):
        model.encode(pd.DataFrame({"text": texts}))


def test_a_model_shows_readable_words_and_finds_any_spelling(model):
    assert sorted(model.words) == sorted(TOPICS[0] + TOPICS[1])
    assert model.words.index("Siwatl") == model.words.index("cihuatl")
    assert model.coverage("in siwatl").known == len(model.word_vectors("siwatl")) == 1
    assert "tepetl" not in model.words and "12 words" in repr(model)


def test_a_model_goes_to_another_process(model):
    expected = model.encode(["siwatl", "atl"])
    assert list(pickle.loads(pickle.dumps(model.words))) == list(model.words)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert np.array_equal(pool.submit(model.encode, ["siwatl", "atl"]).result(), expected)


def test_saving_replaces_only_a_model(model, tmp_path):
    mine = write(tmp_path / "mine" / "manifest.json", ["{}"])
    with pytest.raises(UserError):
        model.save(mine.parent)
    assert mine.read_text().strip() == "{}"
    again = unigraphy.load(unigraphy.load(model.save(tmp_path / "a")).save(tmp_path / "a"))
    assert np.array_equal(again.vectors, model.vectors) and again.sources == model.sources != []


def test_a_model_trains_on_any_target_of_the_profile(texts):
    assert "siwatl" in list(unigraphy.train(texts, form="inali", dim=4, epochs=1).words)
    with pytest.raises(UserError, match="inali"):
        unigraphy.train(texts, form="inaly")


def test_results_print_and_become_tables(model):
    found = unigraphy.search(unigraphy.build_corpus(["<b>atl</b> =1+1 \x1b[2J"]), "atl")
    results = [unigraphy.evaluate({"<i>mine": model}, PAIRS), unigraphy.compare(model, PAIRS), found]
    for result in [*results, model.most_similar("atl"), unigraphy.check_profile("nahuatl")]:
        assert len(result.table()) == len(result.to_pandas()) == len(result) > 0
        assert "object at" not in repr(result) and "\x1b" not in repr(result)
        assert "<b>" not in result._repr_html_() and "<i>" not in result._repr_html_()


def test_a_tagger_is_learned_from_lists(tmp_path):
    tagger = unigraphy.learn_tagger([[("in", "DET"), ("atl", "NOUN")], [("in", "DET"), ("calli", "NOUN")]])
    assert tagger.tag([["in", "atl"]]) == [["DET", "NOUN"]]
    assert unigraphy.build_corpus(["in atl"], tagger=tagger).table()["word_tags"].null_count == 0
    assert "NOUN" in "".join(unigraphy.tag_files(write(tmp_path / "a.txt", ["in atl"]), tagger))


def test_every_name_is_listed_and_every_option_is_shown():
    assert set(unigraphy.__all__) <= set(dir(unigraphy))
    for call in filter(inspect.isfunction, (getattr(unigraphy, name) for name in unigraphy.__all__)):
        for name, parameter in inspect.signature(call).parameters.items():
            assert parameter.kind != parameter.VAR_KEYWORD and f"{name}: " in call.__doc__
    command = [sys.executable, "-m", "unigraphy", "train", "--help"]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert [option.flag for option in options_of(Settings) if option.flag and option.flag not in shown] == []


def test_what_follows_from_the_declarations_is_current():
    generated = runpy.run_path(str(ROOT / "scripts/reference.py"))["generated"]()
    stale = [file for file, content in generated if (ROOT / file).read_text("utf-8") != content]
    assert stale == [], "Run `make reference`."


def test_reading_a_long_cell_leaves_the_csv_module_alone(tmp_path):
    limit, cell = csv.field_size_limit(), "atl, " * 40_000
    corpus = unigraphy.build_corpus(write(tmp_path / "a.csv", ["text,key", f'"{cell}",1']))
    assert corpus.table()["text"].to_pylist() == [cell]
    assert csv.field_size_limit() == limit < len(cell)

import json

import pytest
from browsing import chromium, shown
from samples import TOPICS, write, write_job
from selenium.webdriver.common.by import By

import unigraphy

MARKUP = "<script>document.title='run'</script><img src=x>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    write(folder / "more.txt", [f"in cihuatl {MARKUP}", f"In siwatl {MARKUP}"])
    rows = [f"{key},{name},{topic[at]}" for key, topic in enumerate(TOPICS) for at, name in enumerate("abc")]
    write(folder / "parallel.csv", ["key,variety,text", *rows])
    models = {"model": "word2vec", "dim": [8, 16], "form": ["none", "fold"], "subsample": 0}
    sources, benchmarks = ["texts", {"path": "more.txt", "name": MARKUP}], ["ranking.tsv", "parallel.csv"]
    unigraphy.run(
        write_job(folder, name=MARKUP, sources=sources, models=models, benchmarks=benchmarks), workers=1
    )
    return folder / "output"


@pytest.fixture(scope="module")
def page(folder):
    with chromium() as browser:
        browser.get((folder / "report.html").as_uri())
        yield browser


def test_the_page_fetches_nothing(page):
    assert page.execute_script("return performance.getEntriesByType('resource')") == []
    assert page.get_log("browser") == []


def test_the_table_and_the_plot_show_the_scores(page, folder):
    scores = json.loads((folder / "scores.json").read_text())
    scores.sort(key=lambda one: (one["metric"], -one["score"], one["baseline"], one["model"]))
    for row, one in zip(shown(page, "#scores table:not([class]) tbody tr"), scores, strict=True):
        assert f" {one['score']:.3f} {one['low']:.3f} to {one['high']:.3f}" in row
    marks = [mark.rect["x"] for mark in page.find_elements(By.CSS_SELECTOR, "#scores circle.mark")]
    assert len(marks) == len(scores) and marks[0] > marks[-1]


def test_each_step_of_the_corpus_is_shown(page):
    assert shown(page, "#corpus tbody tr:nth-child(2) td")[:6] == [MARKUP, "2", "0", "0", "1", "1"]
    assert any("cihuatl" in row and "siwatl 1" in row for row in shown(page, "#merged tr"))
    assert {"read", "normalize", "deduplicate", "score"} <= set(shown(page, "#time td"))


def test_users_text_stays_text(page):
    assert page.title == MARKUP
    assert f"In siwatl {MARKUP}" in shown(page, "#removed td")
    assert not page.find_elements(By.CSS_SELECTOR, "script, img")


def test_the_grid_the_retrieval_and_the_words_are_drawn(page):
    assert len(shown(page, ".by-dimension .series")) == len(shown(page, ".raw-unified circle")) == 4
    assert shown(page, ".matrix tbody tr")[0] == "a 100% 100%"
    assert "cannot be told apart" in shown(page, ".verdict")[0]
    assert len(set(shown(page, "#map text")) & {word for topic in TOPICS for word in topic}) > 8


def test_the_page_opens_with_what_unifying_did(page):
    assert shown(page, "h2")[0] == "Did unifying help?" and "of 2 pairs" in shown(page, "#findings p")[0]
    assert "Word2Vec skip-gram 16D, raw" in shown(page, "#scores td")

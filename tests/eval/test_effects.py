"""The effect of a setting, and the paper's tables, on scores whose right answers are known."""

import csv
import io
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from samples import write, write_job

import unigraphy
from unigraphy.eval.benchmarks import Block, Ranking
from unigraphy.eval.effects import effects
from unigraphy.eval.leaderboard import leaderboard
from unigraphy.eval.naming import Names
from unigraphy.eval.report.paper_tables import paper_tables
from unigraphy.eval.scoring import score_measures
from unigraphy.orthography.profile import load_profile
from unigraphy.schemas.scores import Scores
from unigraphy.schemas.settings import Settings

BLOCKS = [Block(str(at), 0, np.array([1, 2]), np.array([1, 2])) for at in range(50)]
TASK = Ranking("task_1%.tsv", None, "key", ["ce ome", "ome", "yei ome ce"], BLOCKS)
HARDNESS = np.random.default_rng(0).uniform(-0.5, 0.5, len(BLOCKS))


def scored(gain=0, corpus="one", **values):
    settings = Settings(**{"recipe": "plain", "form": "none"} | values)
    family = settings.model_dump_json(exclude={"seed"}) + corpus
    measures = HARDNESS + gain
    return score_measures(
        settings.name, TASK, measures, settings=settings.values(), family=family, learned_from=corpus
    )


def effects_of(*scores):
    return {(one.setting, one.other, one.model): one for one in effects([TASK], Scores.join(scores))}


def test_an_effect_is_paired_so_the_blocks_own_hardness_cancels():
    found = effects_of(
        scored(), scored(0.01, form="paper"), scored(0.2, dim=50), scored(0.23, dim=50, form="paper")
    )
    assert [*found] == [("form", "none", "paper"), ("dim", "50", "300")]
    unifying = found["form", "none", "paper"]
    assert (unifying.low, unifying.high) == pytest.approx((0.02, 0.02))
    assert [pair.difference for pair in unifying.pairs] == pytest.approx([0.01, 0.03])
    assert "helped" in unifying.finding and "2 of 2" in unifying.finding
    assert found["dim", "50", "300"].difference == pytest.approx(-0.21)


def test_more_pairs_do_not_make_up_for_a_small_benchmark():
    noise = np.random.default_rng(1).normal(0, 0.2, len(BLOCKS))
    grid = [one for dim in range(1, 21) for one in (scored(dim=dim), scored(noise, dim=dim, form="paper"))]
    effect = effects_of(*grid)["form", "none", "paper"]
    assert effect.high - effect.difference == pytest.approx(2.01 * noise.std(ddof=1) / 50**0.5, rel=0.1)
    assert "no clear difference" in effect.finding


def test_only_models_that_differ_in_one_setting_are_paired():
    assert not effects_of(scored(), scored(form="paper", dim=50), scored(corpus="other", form="fold"))
    assert not effects_of(scored(), scored(seed=2))
    assert [*effects_of(scored(), scored(model="glove"))] == [("model", "fasttext", "glove")]
    assert [*effects_of(scored(), scored(recipe="best"))] == [("recipe", "best", "plain")]
    assert not effects_of(scored(), scored(model="glove", epochs=1))


def test_short_names_say_only_what_differs():
    scores = Scores.join(
        [scored(arch="cbow"), scored(model="glove", form="unigraphy", stop_words=["in"])]
    ).scores
    names = [Names(scores)[one.model] for one in scores]
    assert names == ["FastText CBOW, raw", "GloVe, unified, stop words in"]


@pytest.fixture(scope="module")
def tables():
    kinds = [
        {"arch": "cbow"},
        {},
        {"model": "word2vec"},
        {"model": "word2vec", "arch": "cbow"},
        {"model": "glove"},
    ]
    kinds += [{"model": "lsa", "pooling": pooling} for pooling in ("sum", "weighted")]
    scores = Scores.join(
        [
            scored(dim / 1000 + at / 100 + 0.2 * (form != "none"), **kind, dim=dim, form=form)
            for at, kind in enumerate(kinds)
            for dim in (50, 100)
            for form in ("none", "unigraphy")
        ]
        + [score_measures("=llm_1 & co", TASK, HARDNESS + 0.45)]
    )
    scores = Scores(leaderboard=leaderboard([TASK], scores), effects=effects([TASK], scores))
    return paper_tables([TASK], scores, load_profile(None))


def cells(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def test_the_tables_hold_the_scores_where_the_paper_has_them(tables):
    head, *rows = cells(tables["task-1-by-dimension.csv"])
    assert head[2:] == ["FastText CBOW", "FastText skip-gram", "GloVe", "Word2Vec CBOW", "Word2Vec skip-gram"]
    assert [row[:2] for row in rows] == [["raw", "50"], ["raw", "100"], ["unified", "50"], ["unified", "100"]]
    assert float(rows[3][4]) == pytest.approx(HARDNESS.mean() + 0.34)
    assert [float(row[3]) for row in cells(tables["task-1-raw-unified.csv"])[1:]] == pytest.approx([0.2] * 14)
    assert [row[0] for row in cells(tables["task-1-ranking.csv"])[1:3]] == [
        "'=llm_1 & co",
        "LSA 100D, unified, weighted pooling",
    ]
    assert cells(tables["statistics.csv"])[2][1:] == ["candidates", "100", "200", "3", "2.0"]
    assert len(cells(tables["task-1-lsa.csv"])) == 5


@pytest.mark.parametrize(("name", "count"), [("by-dimension", 10), ("lsa", 4), ("raw-unified", 6)])
def test_every_series_has_its_own_colour(tables, name, count):
    series = ElementTree.fromstring(tables[f"task-1-{name}.svg"]).findall(".//{*}g[@class='series']")
    assert len({one.get("stroke") for one in series}) == len(series) == count


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_the_latex_compiles(tables, tmp_path):
    body = "\n".join(text for name, text in tables.items() if name.endswith(".tex"))
    write(
        tmp_path / "a.tex",
        [r"\documentclass{article}\usepackage{booktabs}\begin{document}", body, r"\end{document}"],
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_a_job_writes_its_tables_and_deletes_only_its_own_stale_ones(tmp_path):
    grid = {"model": "word2vec", "recipe": "plain", "dim": 8, "form": ["none", "unigraphy"]}
    outcome = unigraphy.run(write_job(tmp_path, models=grid), workers=1)
    assert outcome.effects.table()["setting"].to_pylist() == ["form"] and "Unifying" in str(outcome)
    assert outcome.table()["form"].to_pylist() == ["none", "unigraphy", None, None]
    folder = tmp_path / "output/score-tables"
    notes, stale = write(folder / "notes.tex", ["mine"]), folder / "ranking-raw-unified.tex"
    assert stale.exists()
    unigraphy.run(write_job(tmp_path, models=grid | {"form": "none"}), workers=1)
    assert notes.exists() and not stale.exists()

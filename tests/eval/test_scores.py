import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import TOPICS, made_up_rows, ranking_lines, write
from scipy import stats

from unigraphy import UserError, build_corpus, compare, evaluate, train
from unigraphy.eval.files import read_benchmark
from unigraphy.eval.metrics import kendall_tau, margin, spearman_rho
from unigraphy.storage import Location

HEADER = "block,reference,candidate,rank"
BLOCK = ["cihuatl", "cihuatl tonatiuh", "tonatiuh"]


@pytest.fixture
def score(model_folder, tmp_path):
    return lambda lines: evaluate(model_folder, write(tmp_path / "b.csv", lines))[0]


@pytest.mark.parametrize(
    ("candidates", "tau"), [(BLOCK, 1), (BLOCK[::-1], -1), (["ЖЖЖ", "ДДД", "ФФФ", "ЯЯЯ"], 0)]
)
def test_perfect_reversed_and_unknown_blocks(score, candidates, tau):
    found = score([HEADER, *(f"1,cihuatl,{text},{rank}" for rank, text in enumerate(candidates, 1))])
    assert (found.metric, found.score, found.n) == ("tau", tau, 1)


def test_a_block_without_a_known_word_still_counts(score):
    found = score([HEADER, "1,cihuatl,cihuatl,1", "1,cihuatl,mazatl,2", "2,ЖЖЖ,ДДД,1", "2,ЖЖЖ,ФФФ,2"])
    assert (found.score, found.n) == (0.5, 2)
    assert found.coverage == {"known": 0.4, "from_subwords": 0, "missing": 0.6}


def test_annotators_are_merged_into_a_consensus(score):
    ranks = {"a": (1, 2, 3), "b": (1, 3, 2), "c": (2, 1, 3)}
    rows = [
        f"1,cihuatl,{text},{own[at]},{name}" for name, own in ranks.items() for at, text in enumerate(BLOCK)
    ]
    assert score([f"{HEADER},annotator", *rows]).score == 1
    with pytest.raises(UserError, match="'c' did not rank 'tonatiuh'"):
        score([f"{HEADER},annotator", *rows[:-1]])


@pytest.mark.parametrize("top", [[], ["a;b;score"], ["Ratings;;", "Word 1;Word 2;Human"]])
def test_pairs_with_any_header_or_none(score, top):
    found = score([*top, *(f"cihuatl;{text};{9 - at},5" for at, text in enumerate(BLOCK))])
    assert (found.metric, found.score, found.n) == ("rho", pytest.approx(1), 3)


def test_retrieval_between_varieties(score):
    rows = [f"{key},a,{' '.join(topic[:4])}" for key, topic in enumerate(TOPICS)]
    rows += [f"{key},b,{' '.join(topic[:3])}" for key, topic in zip([0, 1, 3, 2], TOPICS, strict=True)]
    found = score(["key,variety,text", *rows])
    assert (found.metric, found.score, found.n) == ("top1", 0.5, 4)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER, "1,atl,tletl,first"], "line 2: 'rank' must be a number"),
        ([HEADER, "1,atl,tletl,1", "1,metl,tetl,2"], "line 3: block 1 has a second reference"),
        (["block,candidate,rank", "1,atl,1", "1,tletl,2"], "is not a benchmark"),
        (["word,meaning", "atl,agua"], "is not a benchmark"),
    ],
)
def test_a_faulty_benchmark_is_refused(score, lines, message):
    with pytest.raises(UserError, match=message):
        score(lines)


def test_baselines_stand_beside_the_model(model_folder, tmp_path):
    scores = evaluate(model_folder, write(tmp_path / "b.tsv", ranking_lines()))
    assert [one.model for one in scores] == [str(model_folder), "character TF-IDF", "chance"]
    assert scores[-1].low < scores[-1].score == 0 < scores[-1].high


def test_training_on_a_benchmark_is_reported(tmp_path):
    benchmark = write(tmp_path / "b.csv", [HEADER, "1,in cihuatl,atl,1", "1,in cihuatl,tletl,2"])
    text = write(tmp_path / "a.txt", ["In siwatl.", "in tetl"])
    for exclude, seen in [((), 1), (benchmark, 0)]:
        train(
            build_corpus(text, tmp_path / "corpus", exclude=exclude), tmp_path / "model", min_count=1, dim=4
        )
        assert evaluate(tmp_path / "model", benchmark)[0].trained_on == seen


@given(st.permutations(range(7)))
def test_tau_agrees_with_scipy_when_nothing_ties(order):
    similarities, ranks = np.array(order, float), np.arange(7)
    assert kendall_tau(similarities, ranks) == pytest.approx(stats.kendalltau(-similarities, ranks)[0])


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=12))
def test_rho_agrees_with_scipy(pairs):
    first, second = np.array([(0, 1), (1, 0), *pairs], float).T
    assert spearman_rho(first, second) == pytest.approx(stats.spearmanr(first, second)[0])


def test_differences_within_rounding_are_ties():
    assert kendall_tau(np.array([0.5 + 2e-7, 0.5 + 1e-7, 0.5]), np.arange(3)) == 0


def test_the_interval_of_a_mean_is_students():
    values = np.random.default_rng(0).normal(size=23)
    expected = stats.t.ppf(0.975, 22) * stats.sem(values)
    assert margin(lambda units: values[units].mean(), 23) == pytest.approx(expected, rel=0.06)


def test_the_order_of_the_models_changes_no_score(corpus, model_folder, tmp_path):
    pairs = [("cihuatl", "siwatl", 3), ("calli", "kali", 2), ("cihuatl", "cihuapilli", 1), ("atl", "tetl", 0)]
    benchmark = write(tmp_path / "b.csv", [",".join(map(str, pair)) for pair in pairs])
    text = write(tmp_path / "t.txt", corpus.table()["text"].to_pylist())
    train(text, tmp_path / "plain", profile="none", dim=8)
    models = [model_folder, tmp_path / "plain"]
    assert compare(models, benchmark) == compare(models[::-1], benchmark)
    alone = [evaluate(model, benchmark)[1].score for model in models]
    assert alone[0] != alone[1] and evaluate(models, benchmark)[2].score == max(alone)


def test_a_sentence_inside_a_longer_row_counts_as_trained_on(tmp_path):
    rows = made_up_rows(30, 0, words=12)
    inside, four_words = (" ".join(rows[0].split()[3 : 3 + count]) for count in (5, 4))
    spliced = " ".join(rows[1].split()[-3:] + rows[2].split()[:3])
    benchmark = write(tmp_path / "b.tsv", [f"{inside.upper()}\t{four_words}\t1", f"{spliced}\t{rows[3]}\t2"])
    text = write(tmp_path / "t.txt", rows)
    for exclude, seen in [((), 2), (benchmark, 0)]:
        corpus = build_corpus(text, tmp_path / "corpus", exclude=exclude)
        train(corpus, tmp_path / "model", dim=4, min_count=1, recipe="plain")
        assert corpus.manifest.total("benchmark") == 2 - seen
        assert evaluate(tmp_path / "model", benchmark)[0].trained_on == seen


def test_many_small_varieties_are_searched_once_each(model, tmp_path):
    rows = [f"{key},v{variety},{TOPICS[key][variety % 8]}" for variety in range(300) for key in range(4)]
    benchmark = read_benchmark(Location.parse(write(tmp_path / "b.csv", ["key,variety,text", *rows])))
    runs = list(benchmark.retrieve(model.encode(benchmark.texts)))
    assert len(runs) == 300 and sum(len(queries) for _, queries, _ in runs) == 300 * 299 * 4
    assert benchmark.chance()[0] == pytest.approx(1 / 4)
    assert np.concatenate([found for *_, found in runs]).mean() > 0.95

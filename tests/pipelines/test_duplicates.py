import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import contents, made_up_rows, overlapping_files, texts, write

from unigraphy import build_corpus
from unigraphy.pipelines.corpus import partitioning, shards, shingles

ROW = "in cihuatl oquicouh xochitl ompa tianquizco ihuan oquimacac in itahtzin in ihcuac ohualla ichan"


def build(folder, rows, name="a.txt", **options):
    return build_corpus(write(folder / name, rows), folder / "out", workers=1, **options)


def jaccard(first, second):
    first, second = ({key[at : at + 5] for at in range(len(key) - 4)} for key in (first, second))
    return len(first & second) / len(first | second)


DIFFERENT_WORDS = [
    ("tletl", "tetl"),
    ("tlahtli", "tlatli"),
    ("quitta", "quittah"),
    ("quitta", "quitta'"),
    ("xīhuitl", "xihuitl"),
    ("xi:huitl", "xihuītl"),
    ("tlātia", "tlatiā"),
    ("tàtli", "tatli"),
    ("paatla", "patla"),
    ("quinnotza", "quinotza"),
    ("nicochi", "ticochi"),
    ("ixpan", "iixpan"),
    ("cochi", "axcochi"),
    ("cochi", "xcochi"),
    ("cochi", "in cochi"),
    ("cochi", "niman cochi"),
    ("cochi.", "¿cochi?"),
    ("Juan", "Juana"),
    ("Mario", "María"),
    ("1519", "1520"),
    ("XVII", "XVIII"),
    ("2.5", "2/5"),
    ("2.5", "25"),
    ("1 2", "2 1"),
    ("5", "-5"),
    ("5", "5%"),
    ("ome", "yei"),
    ("IV-C", "IV-K"),
    ("IV-O", "IV-U"),
]
SAME_WORDS = [
    ("Calli.", "kali"),
    ("quihtoa", "kijtoa"),
    ("tla'toli", "tlahtolli"),
    ("cihuātl", "siwa:tl"),
    ("ihua[n]", "yuan"),
    ("ax cochi", "axkochi"),
    ("cuauhtli", "kwawtli"),
]
SAME_LOANS = [("Juan", "Hwan"), ("Hernández", "Jernandes"), ("Joseph", "Josef"), ("Baltasar", "Valthazar")]


@pytest.mark.parametrize("frame", ["{}", f"{ROW} {{}} {ROW}"], ids=["short", "long"])
def test_rows_that_differ_in_one_word_stay(tmp_path, frame):
    rows = [f"{number}x {frame.format(word)}" for number, pair in enumerate(DIFFERENT_WORDS) for word in pair]
    assert texts(build(tmp_path, rows)) == rows


@pytest.mark.parametrize(
    ("frame", "pairs"),
    [("{}", SAME_WORDS), ("ye {} ompa cah axcan", SAME_WORDS + SAME_LOANS)],
    ids=["short", "long"],
)
@pytest.mark.parametrize("kind", ["near", "exact"])
def test_a_respelt_row_goes(tmp_path, frame, pairs, kind):
    corpus = build(tmp_path, [frame.format(word) for pair in pairs for word in pair], duplicates=kind)
    assert texts(corpus) == [frame.format(first) for first, _ in pairs]
    assert set(corpus.table("removed")["similarity"].to_pylist()) == {1}


def test_a_particle_more_makes_a_near_copy(tmp_path):
    rows = [ROW, f"Auh {ROW}", f"aw {ROW}"]
    for row in build(tmp_path, rows).table("removed").to_pylist():
        assert (row["reason"], row["kept_id"]) == ("duplicate", "a.txt:1") and 0.8 <= row["similarity"] < 1
    assert texts(build(tmp_path, rows)) == [ROW]
    assert texts(build(tmp_path, rows, duplicates="exact")) == rows[:2]
    assert texts(build(tmp_path, rows, threshold=0.99)) == rows[:2]
    assert len(texts(build(tmp_path, ["ye ompa cah axcan", "auh ye ompa cah axcan"]))) == 2


def test_a_short_row_with_a_meaning_of_its_own_stays(tmp_path):
    entries = [
        ("metztli,,,A-1", True),
        ("metztli,luna,,A-2", True),
        ("metstli,pierna,,A-3", True),
        ("metstli,Pierna.,,A-4", False),
        ("metztli,pierna,de un animal,A-5", True),
        ("metztli,,mes,A-6", True),
        ("metztli,,,", False),
    ]
    corpus = build(tmp_path, ["text,translation,note,number", *(row for row, _ in entries)], "a.csv")
    kept = corpus.table()["line"].to_pylist()
    assert [line in kept for line in range(2, len(entries) + 2)] == [stays for _, stays in entries]


@pytest.mark.parametrize("profile", ["nasa-yuwe", "none"])
def test_a_profile_that_lists_no_negation_loses_no_row(tmp_path, profile):
    frame = " ".join(made_up_rows(1, 0, words=20)[0].split()) + " {}"
    words = ["kwe'sx", "kwesx", "ũs", "us", "aa", "a", "u'jme", "u'j", "mee u'j"]
    rows = [*words, *map(frame.format, words)]
    assert texts(build(tmp_path, [*rows, "KWE’SX"], profile=profile)) == rows


def test_a_decisive_word_is_not_respelt(tmp_path):
    write(tmp_path / "mine/rules/loose.txt", ["h > ∅"])
    rows = [f"{word} se ome eyi nawi" for word in ("ahmo", "amo")]
    for decisive, kept in [("[]", rows[:1]), ("[ahm*]", rows)]:
        write(
            tmp_path / "mine/profile.yaml",
            ["name: mine", "duplicates: {long_rows: loose}", f"decisive: {decisive}"],
        )
        assert texts(build(tmp_path, rows, profile=tmp_path / "mine")) == kept


def test_a_near_copy_of_a_benchmarks_text_is_kept_out(tmp_path):
    benchmark = write(tmp_path / "b.tsv", [f"{ROW}\tatl\t1", "tletl\tatl\t2"])
    near = ROW.replace("ichan", "nochan")
    corpus = build(tmp_path, [near, "metl", near, "atl ihuan tletl"], exclude=benchmark, duplicates="exact")
    assert texts(corpus) == ["metl", "atl ihuan tletl"]
    assert corpus.table("removed")["reason"].to_pylist() == ["benchmark"] * 2


def test_a_benchmarks_sentence_inside_a_longer_row_is_kept_out(tmp_path):
    benchmark = write(
        tmp_path / "b.tsv", ["Niman ohualla in cihuatl nican.\tye ompa cah axcan\t1", "a\tb\t2"]
    )
    rows = [f"{ROW}; niman owala insiwatl nikan, {ROW}", f"{ROW} ye ompa cah axcan {ROW}"]
    assert texts(build(tmp_path, rows, exclude=benchmark)) == rows[1:]


def test_shards_and_partitions_change_no_verdict(tmp_path, monkeypatch):
    files = overlapping_files(tmp_path)
    whole = contents(build_corpus(files, tmp_path / "whole", workers=1))
    assert {row["similarity"] < 1 for row in whole["removed"]} == {True, False}
    monkeypatch.setattr(shards, "SHARD_BYTES", 6000)
    monkeypatch.setattr(partitioning, "PARTITION_ROWS", 25)
    monkeypatch.setattr(shards, "WORTH_COMPRESSING", 0)
    assert contents(build_corpus(files, tmp_path / "cut", workers=1)) == whole


@given(*[st.text("ab", min_size=5, max_size=60)] * 2)
def test_the_kernel_gives_the_jaccard_similarity(first, second):
    keys = pa.array([first, second])
    assert shingles.jaccard(keys, np.array([0]), keys, np.array([1]))[0] == pytest.approx(
        jaccard(first, second)
    )


@given(st.lists(st.text("ab", max_size=30)), st.lists(st.text("ab", min_size=8, max_size=11), max_size=40))
def test_the_kernel_finds_a_key_wherever_python_does(keys, sought):
    found = shingles.contains_any(pa.array(keys, pa.string()), pa.array(sought, pa.string()))
    assert found.tolist() == [any(one in key for one in sought) for key in keys]


@settings(max_examples=25)
@given(
    st.lists(
        st.lists(st.sampled_from(["auh", "tletl", "tetl", "tletl tletl tletl"]), min_size=1, max_size=4),
        min_size=2,
    )
)
def test_every_removed_row_has_the_words_of_an_earlier_kept_one(tmp_path_factory, rows):
    found = contents(build(tmp_path_factory.mktemp("near"), map(" ".join, rows)))
    kept = {row["id"]: row for row in found["kept"]}
    assert len({row["text"] for row in kept.values()}) == len(kept)
    for row in found["removed"]:
        first = kept[row["kept_id"]]
        assert first["line"] < row["line"]
        assert first["text"].replace("auh", "").split() == row["text"].replace("auh", "").split()

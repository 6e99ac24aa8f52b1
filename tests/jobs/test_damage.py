"""Files that change without changing their size."""

import shutil
from pathlib import Path

import pytest
from samples import contents, write, write_job

import unigraphy
from unigraphy import UserError, refresh

STORED = Path(__file__).parents[1] / "stored/1/releases/1"


def damage(file, at=0.5):
    content = bytearray(file.read_bytes())
    start = int(len(content) * at)
    content[start : start + 8] = (b"77777777" if file.suffix == ".json" else b"\xff" * 8)[
        : len(content) - start
    ]
    file.write_bytes(content)
    return file


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    refresh(write_job(folder))
    return folder


@pytest.fixture
def out(whole, tmp_path):
    return shutil.copytree(whole, tmp_path / "job") / "output"


def answers(out):
    model = unigraphy.load(next((out / "models").iterdir()))
    return (
        contents(unigraphy.Corpus.open(out / "corpus")),
        list(unigraphy.search(out / "corpus", "atl")),
        model.most_similar("atl"),
        model.vectors.tobytes(),
    )


@pytest.mark.parametrize(
    "name",
    [
        "corpus/kept/*.parquet",
        "corpus/index/*.kept.arrow",
        "corpus/index/*.types.arrow",
        "corpus/manifest.json",
        "models/*/vectors-*",
        "models/*/words-*",
        "models/*/manifest.json",
    ],
)
@pytest.mark.parametrize("results", [".", "releases/1"])
def test_a_damaged_result_is_named_and_made_again(whole, out, results, name):
    file = damage(next((out / results).glob(name)))
    with pytest.raises(UserError, match=rf"{file.name} is (missing or )?damaged"):
        answers(out / results)
    latest = refresh(out.parent / "job.yaml").latest
    assert answers(out) == answers(out / f"releases/{latest}") == answers(whole / "output")


def test_a_release_whose_manifest_is_damaged_is_replaced(out):
    damage(out / "releases/1/manifest.json")
    assert refresh(out.parent / "job.yaml").latest == 2
    assert unigraphy.Releases(out).prune(1) == [1] and not (out / "releases/1").exists()


@pytest.mark.parametrize(
    "name",
    [
        "shards/*/*.rows.arrow",
        "shards/*/*.forms.arrow",
        "shards/*/receipt.json",
        "tokens/*/ids.int32",
        "scores/*",
    ],
)
def test_a_damaged_work_file_is_not_reused(whole, out, name):
    for file in (out / ".unigraphy").glob(name):
        damage(file)
    for result in ("corpus", "models"):
        shutil.rmtree(out / result)
    (out / "manifest.json").unlink()
    unigraphy.run(out.parent / "job.yaml")
    assert answers(out) == answers(whole / "output")
    assert (out / "scores.json").read_bytes() == (whole / "output/scores.json").read_bytes()


def test_damage_to_version_1_which_has_no_digests(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "1")
    damage(next(folder.glob("corpus/index/*.kept.arrow")))
    with pytest.raises(UserError, match=r"kept\.arrow is damaged"):
        unigraphy.search(folder, "*a")
    vectors = next(folder.glob("models/*/vectors-*"))
    number = unigraphy.load(vectors.parent).vectors[0].tobytes()
    vectors.write_bytes(vectors.read_bytes().replace(number, b"\xff" * len(number)))
    with pytest.raises(UserError, match="numbers that no training gives"):
        unigraphy.load(vectors.parent)


def test_a_damaged_learned_model(tmp_path):
    unigraphy.learn_normalizer(write(tmp_path / "p.tsv", ["calli\tkali", "cihuatl\tsiwatl"]), tmp_path / "m")
    file = damage(next(tmp_path.glob("m/arrays-*")), at=0.9)
    with pytest.raises(UserError, match=file.name):
        unigraphy.load_normalizer(tmp_path / "m")

"""What earlier versions stored must open, whole, and give what it gave then."""

import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

import unigraphy

TESTS = Path(__file__).parent
answers = runpy.run_path(str(TESTS.parent / "scripts/stored_fixtures.py"))["answers"]


@pytest.mark.parametrize("version", ["1", "2"])
def test_stored_folders_give_their_answers(version):
    folder = TESTS / "stored" / version
    found, expected = answers(folder), json.loads((folder / "answers.json").read_text("utf-8"))
    np.testing.assert_allclose(found.pop("vectors"), expected.pop("vectors"), atol=1e-5)
    assert found == expected


def test_a_stored_collection_is_built_again(tmp_path):
    collection = unigraphy.Collection(shutil.copytree(TESTS / "stored/2/collection", tmp_path / "copy"))
    collection.build()
    assert "Save it as .docx" in collection.gathering.refused()["a.doc"]
    assert (collection.profile.name, collection.words.entries()) == ("nasa-yuwe", {"Wala": None})
    assert collection.contents.corpus.table()["text"].to_pylist() == ["wala sakwe"]


def test_hits_come_a_page_at_a_time_across_kept_and_removed_rows():
    found = unigraphy.search(TESTS / "stored/2/latest", "*a")
    assert [hit for start in range(0, 80, 8) for hit in found.hits(start, start + 8)] == [*found]

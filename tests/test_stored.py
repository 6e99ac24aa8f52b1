"""What earlier versions stored must open, whole, and give what it gave then."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

TESTS = Path(__file__).parent
answers = runpy.run_path(str(TESTS.parent / "scripts/stored_fixtures.py"))["answers"]


@pytest.mark.parametrize("version", ["1", "2"])
def test_stored_folders_give_their_answers(version):
    folder = TESTS / "stored" / version
    found, expected = answers(folder), json.loads((folder / "answers.json").read_text("utf-8"))
    np.testing.assert_allclose(found.pop("vectors"), expected.pop("vectors"), atol=1e-5)
    assert found == expected

import json
import runpy
from pathlib import Path

import numpy as np

TESTS = Path(__file__).parents[1]
answers = runpy.run_path(str(TESTS.parent / "scripts/stored_recognizer.py"))["answers"]


def test_a_stored_recognizer_hears_what_it_heard():
    found, expected = (
        answers(TESTS / "stored/2"),
        json.loads((TESTS / "stored/2/recognizer.json").read_text()),
    )
    np.testing.assert_allclose(found["chances"], expected["chances"], atol=0.02)
    assert found["text"] == expected["text"]

import subprocess
import sys

import pytest

SCRIPT = """
import sys
from unigraphy.cli import main

try:
    main()
except SystemExit:
    print("pandas" in sys.modules)
import pandas, pyarrow

print(pyarrow.table({"a": [1, 2]}).to_pandas().a.sum())
"""


def test_a_command_does_not_import_pandas_but_others_still_can(tmp_path):
    pytest.importorskip("pandas")
    (tmp_path / "a.txt").write_text("in cihuatl quichihua tlaxcalli", "utf-8")
    command = [sys.executable, "-c", SCRIPT, "corpus", tmp_path / "a.txt", "--out", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "1 kept" in done.stdout
    assert done.stdout.split()[-2:] == ["False", "3"]

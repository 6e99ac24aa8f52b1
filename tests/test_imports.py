import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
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
    moment, kind = 1_700_000_000_123_456_789, pa.timestamp("ns")  # Arrow gives such times through pandas
    columns = {
        "text": ["in cihuatl quichihua tlaxcalli"],
        "edits": pa.array([[{"at": moment}]], pa.list_(pa.struct([("at", kind)]))),
        "seen": pa.array([[("a", moment)]], pa.map_(pa.string(), kind)),
        "pair": pa.array([[1, None]], pa.list_(pa.int8(), 2)),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    command = [sys.executable, "-c", SCRIPT, "corpus", tmp_path / "a.parquet", "--out", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert pq.read_table(tmp_path / "out/kept", columns=["edits", "seen", "pair"]).to_pylist() == [
        {
            "edits": '[{"at": "2023-11-14 22:13:20.123456789"}]',
            "seen": '[["a", "2023-11-14 22:13:20.123456789"]]',
            "pair": "[1, null]",
        }
    ]
    assert done.stdout.split()[-2:] == ["False", "3"]

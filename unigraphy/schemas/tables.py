"""The columns of a stored corpus. docs/formats.md describes each."""

from collections.abc import Iterable

import pyarrow as pa

KEPT = pa.schema(
    [
        ("id", pa.string()),
        ("source", pa.string()),
        ("file", pa.string()),
        ("line", pa.int64()),
        ("text", pa.string()),
        ("normalized", pa.string()),
        ("spelling", pa.string()),
        ("language", pa.string()),
        ("variety", pa.string()),
        ("key", pa.string()),
        ("translation", pa.string()),
        ("corrected", pa.string()),
        ("word_tags", pa.list_(pa.string())),
        ("word_languages", pa.list_(pa.string())),
        ("fingerprint", pa.uint64()),
    ]
)
REMOVED = pa.schema([*KEPT, ("reason", pa.string()), ("kept_id", pa.string()), ("similarity", pa.float64())])
REJECTED = pa.schema([*KEPT, ("reason", pa.string())])

SCHEMAS = {"kept": KEPT, "removed": REMOVED, "rejected": REJECTED}
INDEX = "index"

DATASETS_FILE = ".huggingface.yaml"
"""It tells the datasets library which of a corpus folder's files hold the rows."""


def dataset_configs(fates: Iterable[str]) -> list[dict]:
    """What that library and the Hub take as `configs`. The kept rows are the default."""
    return [
        {
            "config_name": "default" if fate == "kept" else fate,
            "data_files": [{"split": "train", "path": f"{fate}/*.parquet"}],
        }
        for fate in fates
    ]


DUPLICATE, BENCHMARK = "duplicate", "benchmark"
"""The reasons for removing a row."""
SENTENCE_WORDS = 5
"""From this many words on, a text is a sentence: too long to match another by chance."""

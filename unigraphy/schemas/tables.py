"""The columns of a stored corpus. docs/formats.md describes each."""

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

DUPLICATE, BENCHMARK = "duplicate", "benchmark"
"""The reasons for removing a row."""

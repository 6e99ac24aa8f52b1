"""A bound on the corpus stage: what it would take if rules, languages and work files cost nothing.

It decodes a file, finds its distinct pieces, puts them back, hashes each row and writes both texts.
"""

import sys

import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.formats.decoding import file_blocks
from unigraphy.orthography.columns import digests, joined
from unigraphy.storage import Location
from unigraphy.storage.tables import write_table

if __name__ == "__main__":
    for number, block in enumerate(file_blocks(sys.argv[1])):
        texts = pa.array(block.split("\n"))
        rows = pc.split_pattern(texts, " ")
        pieces = rows.flatten().dictionary_encode()
        rebuilt = joined(pieces.dictionary, pieces.indices.to_numpy(), rows.offsets.to_numpy())
        table = pa.table({"text": texts, "normalized": rebuilt, "fingerprint": digests(rebuilt)[:, 0]})
        write_table(table, Location.parse(sys.argv[2]) / f"{number}.parquet")

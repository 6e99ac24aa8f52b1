"""A copy of the sources' learned normalizers in the corpus, to correct queries as its rows were."""

from collections.abc import Sequence

import pyarrow as pa

from unigraphy.orthography.learned.baselines import Memorized
from unigraphy.orthography.learned.data import TrainingData
from unigraphy.orthography.learned.normalizer import open_normalizer, pack_normalizer
from unigraphy.orthography.learned.units import units
from unigraphy.pipelines.corpus.index import NORMALIZERS, index_file
from unigraphy.pipelines.corpus.plan import Build
from unigraphy.schemas.manifests import NormalizerManifest
from unigraphy.storage import Location
from unigraphy.storage.tables import read_table, write_arrow
from unigraphy.supervised.methods import EXTRAS


def write_normalizers(build: Build, parts: Sequence[str]) -> list[str]:
    """Give the name of the file, if there is any to write.

    One that needs a neural network or an LLM is too heavy to copy. What it made of each word stands for it.
    """
    folders = dict.fromkeys(file.models.folders.get("normalizer") for file in build.spec.files)
    methods = {folder: NormalizerManifest.of(folder).method for folder in folders if folder}
    packed = [
        pack_normalizer(open_normalizer(folder, None).model, method)
        for folder, method in methods.items()
        if method not in EXTRAS
    ]
    if len(packed) < len(methods):
        packed.append(pack_normalizer(_memorized(build.out, parts), "memorized"))
    if not packed:
        return []
    name = index_file(parts[0], NORMALIZERS)
    write_arrow(pa.Table.from_pylist(packed), build.out / name)
    return [name]


def _memorized(corpus: Location, parts: Sequence[str]) -> Memorized:
    tables = (read_table(corpus / "kept" / f"{part}.parquet", ["text", "corrected"]) for part in parts)
    rows = (row for table in tables for row in table.drop_null().to_pylist())
    passages = [units(row["text"], row["corrected"]) for row in rows if row["corrected"].strip()]
    return Memorized.learn(TrainingData(passages))

"""A copy of a corpus that can be handed to others: its kept rows, and no column that was not asked for."""

from collections.abc import Sequence

from unigraphy.errors import UserError, unknown
from unigraphy.formats.registry import TRANSCRIBED_BY
from unigraphy.pipelines.corpus.index import Index, index_file
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.schemas.manifests import CorpusManifest, listing
from unigraphy.schemas.sources import column_name
from unigraphy.schemas.tables import KEPT
from unigraphy.storage import Location, content_key
from unigraphy.storage.tables import read_table, write_arrow, write_table


def source_columns(corpus: Corpus) -> list[str]:
    """The columns that came with the sources, beside our own. They may hold anything, such as names."""
    return [name for name in corpus.columns if name not in _our_columns(corpus)]


def _our_columns(corpus: Corpus) -> list[str]:
    """In version 1, a column called `language` is a source's own."""
    return [name for name in KEPT.names if name != "language" or corpus.manifest.version > 1]


def shared_columns(corpus: Corpus, asked: Sequence[str]) -> list[str]:
    """Our own columns, and those of the sources' that are `asked` for. Machine transcripts stay marked."""
    others, wanted = source_columns(corpus), {TRANSCRIBED_BY, *map(column_name, asked)}
    if absent := wanted - {*others, *KEPT.names, TRANSCRIBED_BY}:
        raise UserError(unknown("column", min(absent), others))
    return [*_our_columns(corpus), *(name for name in others if name in wanted)]


def write_shared(corpus: Corpus, columns: Sequence[str], out: Location) -> CorpusManifest:
    """It opens, and can be searched and trained on, like any corpus."""
    names = []
    for part in corpus.parts():
        stem = part.name.removesuffix(".parquet")
        index = Index.join([corpus.words(part)])  # without the words that only other rows have
        files = [f"kept/{part.name}", index_file(stem, "types"), index_file(stem, "kept")]
        write_table(read_table(part, columns), out / files[0])
        write_arrow(index.types, out / files[1])
        write_arrow(index.table(), out / files[2])
        names += files
    key = content_key(corpus.manifest.key, columns)
    manifest = corpus.manifest.model_copy(update={"key": key, "inputs": {}, **listing(out, names)})
    manifest.save(out)
    return manifest

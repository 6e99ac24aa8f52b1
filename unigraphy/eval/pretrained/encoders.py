"""Texts' vectors from anyone's model. No code that comes with a model is run."""

import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np

from unigraphy.embeddings.vectors import unit_length, weighted_sums
from unigraphy.errors import UserError, require_extra
from unigraphy.eval.pretrained.word_files import read_word_vectors
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.storage import Location
from unigraphy.storage.output import MANIFEST


@runtime_checkable
class Encoder(Protocol):
    def encode(self, texts: list[str], /) -> Any:
        """A vector for each text."""


class Encoded(NamedTuple):
    vectors: np.ndarray
    """A row of length 1 or 0 for each text."""
    coverage: np.ndarray | None = None
    """For a model of words, how many of each text's are known, built from subwords and missing."""


def encode_with(model: Encoder | Location, texts: list[str], tokenizer: Tokenizer) -> Encoded:
    if isinstance(model, Location) and model.is_file():
        found, coverage = _mean_of_words(model, texts, tokenizer)
    else:
        encoder = _open_folder(model) if isinstance(model, Location) else model
        found, coverage = encoder.encode(texts), None
    vectors = np.asarray(found.detach().float().cpu() if hasattr(found, "detach") else found)
    if vectors.ndim != 2 or len(vectors) != len(texts):
        raise UserError(f"`encode` must give a vector for each of {len(texts)} texts, not {vectors.shape}.")
    if not np.isfinite(vectors := vectors.astype(np.float32)).all():
        raise UserError("its vectors hold numbers that are not finite.")
    return Encoded(unit_length(vectors), coverage)


def _mean_of_words(file: Location, texts: Sequence[str], tokenizer: Tokenizer) -> Encoded:
    """Words count alike, as in our `mean` pooling. One is looked up as written, and then in lower case."""
    by_text = [tokenizer.words(text) for text in texts]
    spellings = {word: _spellings(word) for words in by_text for word in words}
    dim, *tables = read_word_vectors(file, {one for tried in spellings.values() for one in tried})
    matrix, ways = np.zeros((len(spellings), dim), np.float32), np.full(len(spellings), len(tables))
    for row, tried in enumerate(spellings.values()):
        if found := [(way, table[one]) for way, table in enumerate(tables) for one in tried if one in table]:
            ways[row], matrix[row] = found[0]
    places = {word: place for place, word in enumerate(spellings)}
    rows = np.array([places[word] for words in by_text for word in words], np.int64)
    sizes, ones = np.array([*map(len, by_text)]), np.ones(len(rows))
    return Encoded(
        weighted_sums(unit_length(matrix), rows, ones, sizes),
        weighted_sums(np.eye(len(tables) + 1, dtype=np.float32)[ways], rows, ones, sizes),
    )


def _spellings(word: str) -> tuple[str, ...]:
    composed = unicodedata.normalize("NFC", word)
    return word, composed, word.lower(), composed.lower()


def _open_folder(folder: Location) -> Encoder:
    config = folder / "config.json"
    if not config.is_file() and not (folder / "modules.json").is_file():
        raise UserError(
            f"{folder} is not a model. One of ours has a {MANIFEST}, and one of model2vec "
            "or sentence-transformers a config.json or a modules.json."
        )
    if not folder.is_local:
        raise UserError(f"{folder} must be on this machine for its library to open it. Copy it here.")
    if not any(name.endswith(".safetensors") for name in folder.files()):
        raise UserError(f"{folder} has no weights in safetensors. Others are pickles, which could run code.")
    is_model2vec = config.is_file() and b"model2vec" in config.read_bytes()
    require_extra("pretrained", "model2vec" if is_model2vec else "sentence_transformers")
    try:
        if is_model2vec:
            from model2vec import StaticModel

            return StaticModel.from_pretrained(folder.path)
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(folder.path, trust_remote_code=False, local_files_only=True)
    except Exception as error:  # each library has errors of its own
        if "trust_remote_code" in str(error):
            raise UserError(
                f"{folder} needs code of its own, which is never run. "
                "If you trust it, load it in Python and give the object to `evaluate`."
            ) from None
        raise UserError(f"{folder} cannot be loaded: {' '.join(str(error).split())[:300]}") from None

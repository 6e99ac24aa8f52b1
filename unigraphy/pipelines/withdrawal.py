"""Deleting what still holds the text of a file that has left the sources."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np

from unigraphy.embeddings.store import load
from unigraphy.errors import UserError
from unigraphy.llm.replies import Reply
from unigraphy.orthography.columns import fingerprints
from unigraphy.pipelines.corpus.index import INDEXED
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.progress import log
from unigraphy.schemas.manifests import NewerFormat
from unigraphy.schemas.profile import Profile
from unigraphy.storage import Location
from unigraphy.storage.ownership import MANIFEST, MODEL_NAMES, delete_output
from unigraphy.supervised.fewshot import inputs_of


def delete_stale_models(folder: Location, current: Collection[str], corpus: Corpus) -> None:
    """Of the other models in a job's `folder`, delete those trained on a row that the corpus has lost."""
    rows: dict[Profile, np.ndarray] = {}
    for name in sorted({entry.base_name for entry in folder.entries() if not entry.is_file} - set(current)):
        if not any(re.fullmatch(MODEL_NAMES, file) for file in (folder / name).files()):
            continue
        try:
            model = load(folder / name)
        except NewerFormat:
            continue
        except UserError:  # a killed run left it unfinished, or the user keeps a normalizer or a tagger here
            is_stale = not (folder / name / MANIFEST).is_file()
        else:
            if model.profile not in rows:
                rows[model.profile] = _fingerprints(corpus, model.profile)
            is_stale = not np.isin(model.fingerprints, rows[model.profile]).all()
        # A model that was trained into this folder by hand has no name from the grid, and is the user's.
        if is_stale and re.fullmatch(r"[a-z0-9]+(-[a-z]+)?-\d+-\w+-(best|plain)(-.*)?", name):
            log.info("models: %s is deleted, since it holds text that has left the sources", name)
            delete_output(folder / name, "model")


def _fingerprints(corpus: Corpus, profile: Profile) -> np.ndarray:
    if profile == corpus.manifest.profile:
        found = [corpus.table(fate, ["fingerprint"])["fingerprint"].to_numpy() for fate in INDEXED]
    else:
        tables = (table for fate in INDEXED for table in corpus.tables(fate, ["text"]))
        found = [fingerprints(table["text"].to_pylist(), profile) for table in tables]
    return np.concatenate(found)


def delete_stale_replies(folder: Location, corpus: Corpus) -> None:
    """Delete the replies in which an LLM normalized or tagged a text that the corpus no longer has."""
    prompts = {
        name: Reply.read_if_there(folder / name)
        for name in folder.files()
        if re.fullmatch(r"[0-9a-f]{16}\.json", name)
    }
    asked = {name: inputs for name, reply in prompts.items() if reply and (inputs := inputs_of(reply.prompt))}
    texts: list[str] = []
    for fate in INDEXED if asked else ():
        for table in corpus.tables(fate, ["text", "corrected", "word_tags", "word_languages"]):
            is_annotated = np.any([column.is_valid().to_numpy() for column in table.columns[1:]], axis=0)
            texts += (
                text
                for name in ("text", "corrected")
                for text in table[name].filter(is_annotated).drop_null().to_pylist()
            )
    present = _letters("".join(texts))
    for name, inputs in asked.items():
        if not all(_letters("".join(text)) in present for text in inputs):
            (folder / name).delete()


def _letters(text: str) -> str:
    """An LLM sees a text in lower case, and cut at its words and signs."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text).lower()))

"""One folder that both model2vec and sentence-transformers load."""

import json

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.storage import Location
from unigraphy.storage.tensors import save_tensors

UNKNOWN = "[UNK]"
MODULES = [("StaticEmbedding", "."), ("Normalize", "1_Normalize")]


def write(model: Model, out: Location) -> None:
    dim, pattern = model.settings.dim, {"Regex": model.normalizer.tokenizer.pattern}
    vocabulary = {word: place for place, word in enumerate([UNKNOWN, *model.forms])}
    files = {
        "tokenizer.json": {
            "version": "1.0",
            "normalizer": {"type": "Sequence", "normalizers": [{"type": "Lowercase"}, {"type": "NFC"}]},
            "pre_tokenizer": {"type": "Split", "pattern": pattern, "behavior": "Removed", "invert": True},
            "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": UNKNOWN},
        },
        "config.json": {"model_type": "model2vec", "hidden_dim": dim, "normalize": True, "max_length": None},
        "modules.json": [
            {"idx": at, "name": str(at), "path": path, "type": f"sentence_transformers.models.{kind}"}
            for at, (kind, path) in enumerate(MODULES)
        ],
    }
    save_tensors(
        {"embeddings": np.vstack([np.zeros(dim, np.float32), model.vectors])}, out / "model.safetensors"
    )
    for name, content in files.items():
        (out / name).write_bytes(json.dumps(content, ensure_ascii=False).encode())

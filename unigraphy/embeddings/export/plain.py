"""word2vec's two formats, and the TensorBoard projector's files."""

import unicodedata

import numpy as np

from unigraphy.embeddings.model import Model
from unigraphy.storage import Location


def write_text(model: Model, out: Location) -> None:
    line = "%s" + " %.6g" * model.settings.dim + "\n"
    with out.create() as draft, draft.open("w", encoding="utf-8", newline="\n") as stream:
        print(*model.vectors.shape, file=stream)
        stream.writelines(
            line % (word, *row.tolist()) for word, row in zip(model.forms, model.vectors, strict=True)
        )


def write_binary(model: Model, out: Location) -> None:
    with out.create() as draft, draft.open("wb") as stream:
        stream.write(b"%d %d\n" % model.vectors.shape)
        for word, row in zip(model.forms, model.vectors.astype("<f4", copy=False), strict=True):
            stream.write(f"{word} ".encode() + row.tobytes() + b"\n")


def write_projector(model: Model, out: Location) -> None:
    """Each word once, in its commonest spelling."""
    commonest = [unicodedata.normalize("NFC", spellings[0]) for spellings in model.spellings]
    chosen = [at for at, word in enumerate(model.forms) if word == commonest[at]]
    with (out / "vectors.tsv").create() as draft:
        np.savetxt(draft, model.vectors[chosen], "%.6g", "\t")
    labels = ["word\tcount", *(f"{model.forms[at]}\t{model.counts[at]}" for at in chosen)]
    (out / "metadata.tsv").write_bytes("\n".join([*labels, ""]).encode())
    (out / "projector_config.pbtxt").write_bytes(
        b'embeddings { tensor_path: "vectors.tsv" metadata_path: "metadata.tsv" }\n'
    )

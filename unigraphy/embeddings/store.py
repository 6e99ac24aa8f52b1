"""A model as a folder of safetensors and JSON. docs/formats.md describes it."""

import json
from compression.zstd import ZstdError
from dataclasses import asdict, replace
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load_file

from unigraphy.embeddings.model import Model
from unigraphy.embeddings.packing import pack, unpack
from unigraphy.embeddings.passages import Passages
from unigraphy.embeddings.subwords import Subwords
from unigraphy.errors import UserError
from unigraphy.orthography.respelling import Respelling
from unigraphy.schemas.checking import check
from unigraphy.schemas.manifests import ModelManifest, listing
from unigraphy.schemas.model_kinds import SUBWORDS
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.releases import model_folder
from unigraphy.schemas.settings import Settings
from unigraphy.storage import Location, PathLike, content_key
from unigraphy.storage.hub import REPOSITORY, Repository
from unigraphy.storage.output import claim, let_go, sweep
from unigraphy.storage.ownership import MODEL_NAMES
from unigraphy.storage.tensors import save_tensors

TRANSLATIONS = "translations"
"""The key of that side in the file of words, and the prefix of its tensors."""
SUBWORD_TENSORS = "row_of_bucket", "hashes", "rows"
LARGEST = 1e6
"""No trained number comes near this. It shows damage in a model of version 1, which has no digests."""


def _file_names(key: str) -> tuple[str, str]:
    """They carry the key, so that a new model never overwrites the one that the manifest still names."""
    return f"vectors-{key}.safetensors", f"words-{key}.json"


def _passage_file(key: str) -> str:
    return f"passages-{key}.bloom"


def save_as(model: Model, folder: Location) -> Location:
    """Store a model that is in memory. Its key follows from its content, since its corpus may be gone."""
    with claim(folder, "model"):
        save(model, folder, model.key, {})
    let_go(folder)
    return folder


def save(model: Model, folder: Location, key: str, seconds: dict[str, float]) -> None:
    tensors, words = _tensors(model), _words(model) | {"respelling": asdict(model.respelling)}
    if side := model.translations:
        tensors |= {f"{TRANSLATIONS}.{name}": tensor for name, tensor in _tensors(side).items()}
        words[TRANSLATIONS] = _words(side) | {
            "settings": side.settings.values(),
            "profile": side.profile.model_dump(),
        }
    tensor_file, word_file = _file_names(key)
    names = [tensor_file, word_file]
    if model.passages:
        names.append(_passage_file(key))
        save_tensors(vars(model.passages), folder / names[-1])
    save_tensors(pack(tensors) if model.settings.recipe == "best" else tensors, folder / tensor_file)
    (folder / word_file).write_bytes(json.dumps(words, ensure_ascii=False).encode())
    ModelManifest(
        key=key,
        **listing(folder, names),
        seconds=seconds,
        settings=model.settings.values(),
        sources=list(model.sources),
        profile=model.profile,
    ).save(folder)
    sweep(folder, MODEL_NAMES, keep=names)


def _tensors(model: Model) -> dict[str, Any]:
    tensors = {"vectors": model.vectors, "counts": model.counts, "fingerprints": model.fingerprints}
    return tensors | {name: getattr(model.subwords, name)[:] for name in SUBWORD_TENSORS if model.subwords}


def _words(model: Model) -> dict[str, Any]:
    return {"words": model.forms, "spellings": model.spellings, "stop_words": model.stop_words}


def shared_manifest(manifest: ModelManifest) -> ModelManifest:
    """The manifest without the file of passages, which must not leave the machine."""
    private = _passage_file(manifest.key)
    files = {name: size for name, size in manifest.files.items() if name != private}
    digests = {name: digest for name, digest in manifest.digests.items() if name != private}
    return manifest.model_copy(update={"files": files, "digests": digests})


def find_model(where: PathLike, revision: str | None = None) -> Location:
    """`owner/name`, or `owner/name@revision`, is on the Hub unless there is a folder called `owner`."""
    name, _, tag = where.partition("@") if isinstance(where, str) else ("", "", "")
    if REPOSITORY.fullmatch(name) and (revision or not Location.parse(name).parent.exists()):
        try:
            return Repository(name).download(revision or tag or None)
        except (UserError, OSError) as error:
            raise type(error)(f"there is no folder {name}, and {error}") from None
    return model_folder(Location.parse(where))


def load(where: PathLike, revision: str | None = None) -> Model:
    """Open a stored model.

    Args:
        where: A folder or a URI; a job's output or a release with one model; or `owner/name` on the Hub.
        revision: A tag, branch or commit on the Hub.
    """
    folder = find_model(where, revision)
    manifest = ModelManifest.open(folder)
    settings = check(Settings, manifest.settings)
    tensor_file, word_file = (manifest.file(folder, name) for name in _file_names(manifest.key))
    try:
        with tensor_file.local_copy() as path:
            tensors = unpack(load_file(path))
        words = json.loads(word_file.read_bytes())
        passages = translations = None
        if _passage_file(manifest.key) in manifest.files:
            with (folder / _passage_file(manifest.key)).local_copy() as path:
                passages = Passages(**load_file(path))
        if side := words.get(TRANSLATIONS):
            side_settings = check(Settings, side["settings"] | {"dim": settings.dim})
            translations = _model(
                side_settings, Profile(**side["profile"]), side, tensors, f"{TRANSLATIONS}."
            )
        model = _model(settings, manifest.profile, words, tensors)
        model = replace(model, respelling=Respelling(**words.get("respelling", {})))
        for rows in [] if manifest.digests else [model.vectors, tensors.get("rows", model.vectors)]:
            if rows.size and not -LARGEST < rows.min() <= rows.max() < LARGEST:
                raise ValueError(f"{tensor_file.name} holds numbers that no training gives")
    except (SafetensorError, ZstdError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{folder} is damaged, or is not safetensors and JSON: {error}") from None
    model = replace(model, passages=passages, sources=manifest.sources, translations=translations)
    vars(model)["key"] = content_key(manifest.key, manifest.digests)  # several threads give other vectors
    return model


def _model(
    settings: Settings, profile: Profile, words: dict[str, Any], tensors: dict[str, Any], prefix: str = ""
) -> Model:
    """One side of a stored model, from the tensors whose names have this prefix."""
    subwords = None
    if settings.has(SUBWORDS):
        parts = (tensors[prefix + name] for name in SUBWORD_TENSORS)
        subwords = Subwords(settings.min_ngram, settings.max_ngram, *parts)
    counts, vectors, fingerprints = (
        tensors[prefix + name][:] for name in ("counts", "vectors", "fingerprints")
    )
    forms, spellings = words["words"], words["spellings"]
    if vectors.shape != (*{len(forms), len(spellings), len(counts)}, settings.dim) or not all(spellings):
        raise ValueError("its vectors do not match its words")
    return Model(
        settings, profile, forms, spellings, words["stop_words"], counts, vectors, subwords, fingerprints
    )

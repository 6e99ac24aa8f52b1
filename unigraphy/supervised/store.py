"""A learned model as a folder: its arrays as safetensors, and the rest of its fields as JSON."""

import json
from dataclasses import fields, is_dataclass
from typing import Any, get_type_hints

import numpy as np
import xxhash
from pydantic import TypeAdapter
from safetensors import SafetensorError
from safetensors.numpy import load, save

from unigraphy.errors import UserError
from unigraphy.schemas.manifests import LearnedManifest, listing
from unigraphy.storage import Location, content_key
from unigraphy.storage.output import claim, let_go, sweep
from unigraphy.storage.ownership import MODEL_NAMES
from unigraphy.storage.tensors import save_tensors

Weights = dict[str, np.ndarray]


def _file_names(key: str) -> tuple[str, str]:
    return f"arrays-{key}.safetensors", f"values-{key}.json"


def check_free(folder: Location, kind: str) -> None:
    """Refuse a folder before the learning, not after it."""
    with claim(folder, kind):
        pass


def save_learned(model: Any, folder: Location, manifest: type[LearnedManifest], **facts: Any) -> None:
    with claim(folder, manifest.kind()):
        write_learned(model, folder, manifest, **facts)
    let_go(folder)


def write_learned(model: Any, folder: Location, manifest: type[LearnedManifest], **facts: Any) -> None:
    """Into a folder that the caller has claimed."""
    arrays: Weights = {}
    values = json.dumps(_split(model, "", arrays), ensure_ascii=False)
    digests = {name: xxhash.xxh3_64_hexdigest(array.tobytes()) for name, array in arrays.items()}
    key = content_key(facts, values, digests)
    array_file, value_file = names = _file_names(key)
    save_tensors(arrays, folder / array_file)
    (folder / value_file).write_bytes(values.encode())
    manifest.model_validate({"key": key, **listing(folder, names), **facts}).save(folder)
    sweep(folder, MODEL_NAMES, keep=names)


def load_learned[T](kind: type[T], folder: Location, manifest: LearnedManifest) -> T:
    arrays, values = (manifest.file(folder, name).read_bytes() for name in _file_names(manifest.key))
    return unpack(kind, values, arrays, folder)


def pack(model: Any) -> tuple[str, bytes]:
    """What a learned model's two files would hold."""
    arrays: Weights = {}
    values = json.dumps(_split(model, "", arrays), ensure_ascii=False)
    return values, save({name: np.ascontiguousarray(array) for name, array in arrays.items()})


def unpack[T](kind: type[T], values: str | bytes, arrays: bytes, place: object) -> T:
    try:
        return _join(kind, json.loads(values), "", load(arrays))
    except (SafetensorError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise UserError(f"{place} is damaged: {str(error).splitlines()[0]}") from None


def _stored_fields(kind: Any) -> dict[str, Any]:
    types = get_type_hints(kind)
    return {field.name: types[field.name] for field in fields(kind) if field.compare}


def _split(model: Any, path: str, arrays: Weights) -> dict[str, Any]:
    values = {}
    for name, kind in _stored_fields(type(model)).items():
        value = getattr(model, name)
        if kind is np.ndarray:
            arrays[path + name] = value
        elif kind == Weights:
            arrays |= {f"{path}{name}.{key}": array for key, array in value.items()}
        elif is_dataclass(kind):
            values[name] = _split(value, f"{path}{name}.", arrays)
        else:
            values[name] = TypeAdapter(kind).dump_python(value)
    return values


def _join(model: Any, values: dict[str, Any], path: str, arrays: Weights) -> Any:
    found: dict[str, Any] = {}
    for name, kind in _stored_fields(model).items():
        below = f"{path}{name}."
        if kind is np.ndarray:
            found[name] = arrays[path + name]
        elif kind == Weights:
            found[name] = {key.removeprefix(below): arrays[key] for key in arrays if key.startswith(below)}
        elif is_dataclass(kind):
            found[name] = _join(kind, values[name], below, arrays)
        else:
            found[name] = TypeAdapter(kind).validate_python(values[name])
    return model(**found)

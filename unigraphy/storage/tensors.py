"""Arrays as safetensors, which hold no code."""

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import save_file

from unigraphy.storage.location import Location


def save_tensors(tensors: dict[str, np.ndarray], file: Location) -> None:
    with file.create() as draft:
        draft.touch()
        mode = draft.stat().st_mode
        try:
            save_file({name: np.ascontiguousarray(tensor) for name, tensor in tensors.items()}, draft)
        except SafetensorError as error:
            raise OSError(f"{file} cannot be written: {error}") from None
        draft.chmod(mode)  # safetensors leaves a file that only its owner can read

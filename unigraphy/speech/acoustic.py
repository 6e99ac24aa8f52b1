"""What the two methods have in common."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np

from unigraphy.errors import UserError
from unigraphy.supervised.networks import Network
from unigraphy.supervised.store import Weights

FRAMES_A_SECOND = 50


class Acoustic(Protocol):
    """A pretrained model, and the way in which a part of it, or on top of it, is trained."""

    key: str
    """It changes whenever `inputs` would."""
    rate: float
    speeds: tuple[float, ...]
    """Each training utterance is also heard at one of these speeds, if there are any."""

    def inputs(self, audio: np.ndarray) -> np.ndarray:
        """All that does not change in training, from 16-bit samples. Its first axis is time."""

    def network(self, classes: int, sample: list[np.ndarray]) -> Any:
        """A torch module from padded inputs and their lengths to logits and their lengths."""

    def epochs(self, steps_in_one: int) -> int:
        """How many suit so much speech."""

    def stored(self) -> Network:
        """What a recognizer's folder needs to make this again."""

    def untuned(self, audio: np.ndarray) -> str:
        """What the pretrained model itself hears."""


def trained_weights(network: Any) -> Weights:
    """Copies of what training moves, and of the network's own buffers."""
    names = {name for name, values in network.named_parameters() if values.requires_grad}
    names |= {name for name, _ in network.named_buffers(recurse=False)}
    return {
        name: values.cpu().numpy().copy() for name, values in network.state_dict().items() if name in names
    }


def load_weights(network: Any, weights: Mapping[str, np.ndarray]) -> None:
    import torch

    if trained_weights(network).keys() != weights.keys():
        raise ValueError("its weights are not those of its network")
    network.load_state_dict({name: torch.tensor(values) for name, values in weights.items()}, strict=False)


@contextmanager
def fetching(base: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise UserError(f"the pretrained model {base} cannot be used: {str(error).splitlines()[0]}") from None

"""A learned speech recognizer."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from unigraphy.errors import UserError, require_extra
from unigraphy.orthography.normalizer import shared_normalizer
from unigraphy.schemas.manifests import RecognizerManifest
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.speech import SpeechMethod
from unigraphy.speech.acoustic import Acoustic, load_weights
from unigraphy.speech.decoding import Decoder
from unigraphy.speech.transcripts import Segment
from unigraphy.storage import Location, PathLike
from unigraphy.supervised.networks import Network, choose_device
from unigraphy.supervised.store import Weights, load_learned


def require_speech() -> None:
    require_extra("speech", "torch", "transformers", "av", "silero_vad", "onnxruntime")
    # On a CPU, torch would keep a compiled convolution for each of a thousand lengths, in over a gigabyte.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "16")


@dataclass(frozen=True)
class Learned:
    """What a recognizer's folder holds."""

    method: SpeechMethod
    pretrained: Network
    weights: Weights
    decoder: Decoder
    profile: Profile
    spelling: str
    """The target that its transcripts were normalized to."""


@dataclass(frozen=True, repr=False)
class Recognizer:
    """It writes down speech in lower case, without punctuation. It works as the path of its `folder`."""

    folder: Location
    manifest: RecognizerManifest
    learned: Learned

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        facts = self.manifest
        aside = f"; {facts.set_aside:,} set aside" if facts.set_aside else ""
        heard = f"{facts.minutes:.1f} minutes and {facts.words:,} words"
        return f"{self.folder}: {facts.method}, from {heard}{aside}"

    def segments(self, recording: PathLike, to: str | None = None) -> Iterator[Segment]:
        """Each stretch of speech in a recording of any length, with its times.

        Args:
            recording: An audio or video file.
            to: The spelling to write. The default is the one that it learned.
        """
        from unigraphy.speech.audio import RATE, blocks
        from unigraphy.speech.pauses import stretches
        from unigraphy.speech.training import log_odds

        profile, own = self.learned.profile, self.learned.spelling
        speller = shared_normalizer(
            profile, (to or own).casefold(), own if own in profile.spellings else None
        )
        acoustic, network = self.parts
        for found in stretches(blocks(Location.parse(recording))):
            heard = [log_odds(network, acoustic.inputs(audio)) for _, audio in found]
            for (start, audio), text in zip(found, self.learned.decoder.decode(heard), strict=True):
                if text:
                    text = text if speller.to == own else speller.normalize(text)
                    yield Segment(round(start / RATE, 3), round((start + len(audio)) / RATE, 3), text)

    @cached_property
    def parts(self) -> tuple[Acoustic, Any]:
        return assemble(self.learned, self.folder)


def assemble(learned: Learned, place: object) -> tuple[Acoustic, Any]:
    """The pretrained model, and the trained network."""
    from unigraphy.speech.adapters import Adapters
    from unigraphy.speech.frozen import Frozen

    try:
        acoustic = (Frozen if learned.method == "frozen" else Adapters)(
            learned.pretrained, choose_device("auto")
        )
        network = acoustic.network(len(learned.decoder.alphabet), [])
        load_weights(network, learned.weights)
    except (LookupError, TypeError, ValueError, RuntimeError) as error:
        raise UserError(f"{place} cannot be opened: {str(error).splitlines()[0]}") from None
    return acoustic, network


def load_recognizer(folder: PathLike) -> Recognizer:
    """Open a speech recognizer.

    Args:
        folder: What `learn_speech` wrote.
    """
    require_speech()
    place = Location.parse(folder)
    manifest = RecognizerManifest.open(place)
    return Recognizer(place, manifest, load_learned(Learned, place, manifest))

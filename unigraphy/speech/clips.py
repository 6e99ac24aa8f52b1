"""Utterances as a network's inputs. They are computed once for each recording, and kept on disk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from safetensors import SafetensorError, safe_open
from scipy.signal import resample_poly

from unigraphy.errors import UserError
from unigraphy.progress import track
from unigraphy.speech.acoustic import FRAMES_A_SECOND, Acoustic
from unigraphy.speech.audio import RATE, BrokenRecording, samples
from unigraphy.speech.pauses import MARGIN
from unigraphy.speech.utterances import SetAside, Utterance
from unigraphy.storage import Location, content_key
from unigraphy.storage.keys import file_digest
from unigraphy.storage.tensors import save_tensors

VERSION = 1
LONGEST, OVERRUN = 120, 0.3  # seconds: of an utterance, and past its recording's end
_DURATION = "duration"


@dataclass(frozen=True)
class Clip:
    utterance: Utterance
    seconds: float
    file: Location
    names: tuple[str, ...]
    """Of its inputs in that file: as it was spoken, and then perhaps at another speed."""

    @property
    def text(self) -> str:
        return self.utterance.text

    @property
    def key(self) -> tuple[str, ...]:
        return self.file.name, *self.names, self.text

    def with_text(self, text: str) -> Clip:
        return replace(self, utterance=replace(self.utterance, text=text))

    def inputs(self, version: int = 0) -> np.ndarray:
        with safe_open(self.file.path, "numpy") as tensors:
            return tensors.get_tensor(self.names[version % len(self.names)])


def prepare(
    utterances: Sequence[Utterance], acoustic: Acoustic, folder: Location, aside: SetAside, varied: bool
) -> list[Clip]:
    """The clips of the utterances that can be used. For training they are `varied` in speed."""
    clips, recordings = list[Clip](), by_recording(utterances)
    with track("listen", len(recordings)) as advance:
        for recording, own in recordings.items():
            try:
                clips += _clips(recording, own, acoustic, folder, aside, varied and bool(acoustic.speeds))
            except BrokenRecording as error:
                aside.add(str(error))
            advance()
    if not clips:
        raise UserError("no utterance has both a recording and a transcript that can be used.")
    return clips


def by_recording(utterances: Sequence[Utterance]) -> dict[Location, list[Utterance]]:
    found = defaultdict(list)
    for one in utterances:
        found[one.recording].append(one)
    return found


def cut(audio: np.ndarray, utterance: Utterance) -> np.ndarray:
    return audio[
        round(utterance.start * RATE) : None if utterance.end is None else round(utterance.end * RATE)
    ]


def _clips(
    recording: Location,
    own: list[Utterance],
    acoustic: Acoustic,
    folder: Location,
    aside: SetAside,
    varied: bool,
) -> Iterator[Clip]:
    key = content_key(
        VERSION, acoustic.key, file_digest(recording), [(one.start, one.end) for one in own], varied
    )
    file = folder / f"{key}.safetensors"
    if (duration := _stored_duration(file)) is None:
        audio = samples(recording)
        duration = len(audio) / RATE
        tensors = {_DURATION: np.array([duration])}
        for number, one in enumerate(own):
            if not _fault_of_times(one, duration):
                tensors[f"{number}"] = acoustic.inputs(clip := cut(audio, one))
                if varied:
                    random = np.random.default_rng([int(key, 16), number])
                    tensors[f"{number} varied"] = acoustic.inputs(_varied(clip, acoustic.speeds, random))
        save_tensors(tensors, file)
    for number, one in enumerate(own):
        seconds = min(duration, duration if one.end is None else one.end) - one.start
        is_crowded = len(one.text) > FRAMES_A_SECOND * seconds
        if fault := _fault_of_times(one, duration) or "has more letters than its time can hold" * is_crowded:
            aside.add(f"{one.place} {fault}.")
        else:
            yield Clip(one, seconds, file, (f"{number}", *[f"{number} varied"] * varied))


def _stored_duration(file: Location) -> float | None:
    with suppress(OSError, SafetensorError), safe_open(file.path, "numpy") as tensors:
        return float(tensors.get_tensor(_DURATION)[0])
    return None


def _fault_of_times(one: Utterance, duration: float) -> str | None:
    end = duration if one.end is None else one.end
    if end > duration + OVERRUN or one.start >= duration:
        return f"runs past the end of {one.recording.name}, which lasts {duration:.1f} s"
    if not 0 <= one.start < end:
        return "does not start before it ends"
    return (
        f"is longer than the limit of {LONGEST} s. Cut it into sentences"
        if end - one.start > LONGEST
        else None
    )


def _varied(audio: np.ndarray, speeds: Sequence[float], random: np.random.Generator) -> np.ndarray:
    """Faster or slower (Ko et al., "Audio Augmentation for Speech Recognition"), and between pauses.

    Annotations are cut closely, and without such pauses a network hears letters in those of a recording.
    """
    ratio = Fraction(random.choice(speeds)).limit_denominator(20)
    played = resample_poly(audio.astype(np.float32), ratio.denominator, ratio.numerator)
    return np.pad(played, random.integers(0, round(1.2 * MARGIN * RATE), 2))

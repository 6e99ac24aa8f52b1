"""Cutting a recording at its pauses, with Silero's voice activity detector."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unigraphy.speech.audio import RATE, at_full_volume

FRAME = 512  # samples for which the detector gives one probability
PAUSE, MARGIN, LONGEST = 0.4, 0.25, 15  # seconds
CERTAIN, LIKELY, LIKELY_FRAMES = 0.99, 0.9, 12
"""A stretch needs one frame that is certainly speech, or many that likely are. Notes have neither."""


class Stretch(NamedTuple):
    start: int
    """In samples."""
    audio: np.ndarray


def stretches(blocks: Iterable[np.ndarray]) -> Iterator[list[Stretch]]:
    """The speech of each block. What may go on in the next block waits for it."""
    rest, offset = np.zeros(0, np.int16), 0
    for block in blocks:
        audio = np.concatenate([rest, block])
        spans = _speech(audio)
        settled = len(audio) - 2 * LONGEST * RATE
        waiting = min([max(settled, 0), *(start for start, end in spans if end > settled)])
        yield [Stretch(offset + start, audio[start:end]) for start, end in spans if end <= waiting]
        rest, offset = audio[waiting:], offset + waiting
    yield [Stretch(offset + start, rest[start:end]) for start, end in _speech(rest)]


def _speech(audio: np.ndarray) -> list[tuple[int, int]]:
    silero, detector = _detector()
    chances = detector.audio_forward(at_full_volume(audio, most_gain=30)) if len(audio) else np.zeros(0)
    found = silero.get_speech_timestamps_from_probs(
        chances.tolist(),
        min_speech_duration_ms=150,
        max_speech_duration_s=LONGEST,
        min_silence_duration_ms=round(1000 * PAUSE),
        speech_pad_ms=round(1000 * MARGIN),
        audio_length_samples=len(audio),
    )
    spans = [(int(one["start"]), int(one["end"])) for one in found]
    return [(start, end) for start, end in spans if _is_speech(chances[start // FRAME : end // FRAME + 1])]


def _is_speech(chances: np.ndarray) -> bool:
    return bool((chances > CERTAIN).any() or (chances > LIKELY).sum() >= LIKELY_FRAMES)


@cache
def _detector() -> tuple[Any, Any]:
    import torch

    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime would report its use to its maker
    threads = torch.get_num_threads()
    import silero_vad

    torch.set_num_threads(threads)  # that import lowers them to one
    return silero_vad, silero_vad.load_silero_vad(sequence=True)

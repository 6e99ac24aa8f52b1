"""Any recording, as one channel at one rate. PyAV brings FFmpeg's decoders."""

from collections.abc import Iterator

import av
import numpy as np

from unigraphy.errors import UserError
from unigraphy.storage import Location

RATE = 16_000
FULL_SCALE = 1 << 15


class BrokenRecording(UserError):
    """It is set aside, and the others are read."""


def blocks(file: Location, seconds: int = 120) -> Iterator[np.ndarray]:
    """16-bit samples of the first sound track, a block at a time."""
    if not file.is_file():
        raise BrokenRecording(f"{file} does not exist.")
    # Without a protocol, a playlist that poses as a recording can open nothing else.
    closed = {"protocol_whitelist": "none"}
    try:
        with file.stream() as stream, av.open(stream, "r", container_options=closed) as container:
            if not container.streams.audio:
                raise BrokenRecording(f"{file} has no sound.")
            resampler = av.AudioResampler("s16", "mono", RATE, frame_size=seconds * RATE)
            for frame in container.decode(audio=0):
                frame.pts = None
                yield from (block.to_ndarray()[0] for block in resampler.resample(frame))
            yield from (block.to_ndarray()[0] for block in resampler.resample(None))
    except (av.FFmpegError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise BrokenRecording(f"{file} is damaged, or is not a recording ({reason}).") from None


def samples(file: Location) -> np.ndarray:
    return np.concatenate([np.zeros(0, np.int16), *blocks(file)])


def at_full_volume(audio: np.ndarray, most_gain: float = 100) -> np.ndarray:
    """As floats with a peak of 1, so that a quiet recording sounds like a loud one."""
    wave = audio.astype(np.float32) / FULL_SCALE
    return wave / max(float(np.abs(wave).max(initial=0)), 1 / most_gain)

"""Made-up Nahuatl speech, from espeak-ng."""

import io
import random
import shutil
import subprocess
import wave

import av
import numpy as np
import pytest

RATE = 22_050
WORDS = "cihuatl conetl nantli xochitl mazatl tochtli metztli ehecatl tlacatl calli tepetl amatl".split()  # noqa: SIM905
SPEAKERS = {"Ana": "nci+f3", "Luis": "nci"}


def sentences(count, seed):
    draw = random.Random(seed)
    return [" ".join(draw.sample(WORDS, 3)) for _ in range(count)]


def spoken(text, speaker="Luis"):
    program = shutil.which("espeak-ng") or pytest.skip("espeak-ng is not installed")
    done = subprocess.run(
        [program, "-v", SPEAKERS[speaker], "--stdout", text], capture_output=True, check=True
    )
    with wave.open(io.BytesIO(done.stdout)) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16)


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.int16)


def music(seconds):
    """Plucked chords, a new one every half second."""
    time, draw = np.arange(RATE // 2) / RATE, random.Random(0)
    chords = [220 * 2 ** ((draw.randrange(12) + np.array([0, 4, 7, 12])) / 12) for _ in range(2 * seconds)]
    notes = [np.sin(2 * np.pi * chord[:, None] * time).sum(axis=0) * np.exp(-4 * time) for chord in chords]
    return (4000 * np.concatenate(notes)).astype(np.int16)


def talk(texts, speaker="Luis"):
    """The texts with pauses between them, and each one's start and end in seconds."""
    pieces = [piece for text in texts for piece in (silence(1), spoken(text, speaker))]
    return np.concatenate(pieces), (np.cumsum([*map(len, pieces)]) / RATE).reshape(-1, 2).tolist()


def save(audio, file, codec="pcm_s16le", rate=RATE, layout="mono"):
    file.parent.mkdir(parents=True, exist_ok=True)
    with av.open(file, "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        for start in range(0, len(audio), 1024):
            frame = av.AudioFrame.from_ndarray(audio[None, start : start + 1024], "s16", "mono")
            frame.sample_rate, frame.pts = RATE, start
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return file

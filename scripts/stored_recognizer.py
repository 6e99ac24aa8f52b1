"""Write a tiny speech recognizer: python scripts/stored_recognizer.py tests/stored/N

Its encoder is random, and its speech is tones. What it wrote before is never changed.
"""

import json
import shutil
import sys
import tempfile
import wave
from contextlib import chdir
from pathlib import Path

import numpy as np

import unigraphy

TEXTS = ["atl", "tlali", "ali ta", "ita", "tatl", "lia"]


def tones(text: str) -> np.ndarray:
    time = np.arange(2400) / 16_000
    return np.concatenate([9000 * np.sin(time * 400 * (ord(letter) - 90)) for letter in text]).astype(
        np.int16
    )


def answers(folder: Path) -> dict:
    from unigraphy.speech.training import log_odds

    recognizer = unigraphy.load_recognizer(folder / "recognizer")
    acoustic, network = recognizer.parts
    heard = log_odds(network, acoustic.inputs(tones("tlali")))
    return {"text": recognizer.learned.decoder.decode([heard]), "chances": np.exp(heard[::8]).tolist()}


def main(out: Path) -> None:
    import transformers

    shape = {"d_model": 16, "encoder_layers": 1, "encoder_attention_heads": 2, "encoder_ffn_dim": 16}
    shape |= {"decoder_layers": 1, "decoder_attention_heads": 2, "decoder_ffn_dim": 16}
    with tempfile.TemporaryDirectory() as name, chdir(name):
        transformers.set_seed(0)
        transformers.WhisperModel(transformers.WhisperConfig(**shape)).save_pretrained("random")
        for text in TEXTS:
            with wave.open(f"{text}.wav", "wb") as sound:
                sound.setparams((1, 2, 16_000, 0, "NONE", ""))
                sound.writeframes(tones(text).tobytes())
        Path("all.csv").write_text("\n".join(["audio,text", *(f"{text}.wav,{text}" for text in TEXTS)]))
        unigraphy.learn_speech("all.csv", "out", base="random", profile="none", epochs=20)
        shutil.copytree("out", out / "recognizer", ignore=shutil.ignore_patterns(".*"))
    (out / "recognizer.json").write_text(json.dumps(answers(out)))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

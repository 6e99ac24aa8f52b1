"""Speech recognition on Killkan, beside a fine-tuned Whisper; and held-out speakers of Quechua.

Killkan is tested on chapters 19 and 20, with 18 for development. Each part runs on one thread.
"""

import argparse
import csv
import random
import time
import wave
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, cycle, takewhile
from pathlib import Path

import torch
from common import UNIGRAPHY, print_machine, print_table, timed

import unigraphy
from unigraphy.api.speech_data import SpeechData
from unigraphy.orthography.profile import load_profile
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.schemas.sources import SourceOptions
from unigraphy.speech.audio import RATE, at_full_volume, samples
from unigraphy.speech.clips import cut
from unigraphy.speech.decoding import edits
from unigraphy.speech.utterances import Utterance, as_spoken
from unigraphy.storage import Location

NONE = load_profile("none")
PEER_SECONDS, PEER_BATCH, PEER_RATE = 600, 2, 3e-5
FEWEST_OF_A_SPEAKER = 100  # utterances


def chapters(killkan: Path, numbers: Sequence[int]) -> list[Utterance]:
    """Their clips. Each chapter also has them all in one recording."""
    folders = [killkan / f"data/Chapter{number}/[0-9]*/*.eaf" for number in numbers]
    return SpeechData(NONE, "none", SourceOptions(), ()).utterances(folders)[0]


def some(utterances: list[Utterance], minutes: float) -> list[Utterance]:
    drawn = random.Random(0).sample(utterances, len(utterances))
    totals = accumulate(one.end - one.start for one in drawn)
    return drawn[: len([*takewhile(lambda seconds: seconds <= 60 * minutes, totals)])]


def table(file: Path, rows: Iterator[Sequence[object]], *more: str) -> Path:
    with file.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("audio", "text", *more), *rows])
    return file


def as_table(file: Path, utterances: list[Utterance]) -> Path:
    return table(file, ((one.recording, one.text, one.start, one.end) for one in utterances), "start", "end")


def rates(found: Sequence[str], test: Sequence[Utterance]) -> str:
    words, letters = (
        100 * wrong.sum() / total.sum() for wrong, total in edits(found, [one.text for one in test])
    )
    return f"{letters:.1f} / {words:.1f}"


def ours(killkan: Path, work: Path, name: str, minutes: float) -> None:
    train, test = some(chapters(killkan, range(1, 18)), minutes), chapters(killkan, [19, 20])
    files = (
        as_table(work / f"{name}.csv", train),
        "--dev",
        as_table(work / "dev.csv", chapters(killkan, [18])),
    )
    cost = timed(*UNIGRAPHY, "speech", "learn", *files, "--profile", "none", "--out", work / name)
    model = unigraphy.load_recognizer(work / name)
    (score,) = unigraphy.evaluate_speech(as_table(work / "test.csv", test), model=model).scores
    short = some(test, 10)
    heard = [one.text for one in unigraphy.transcribe([one.recording for one in short], model)]
    print_table(
        ["Minutes", "CPU seconds", "Peak MB", "CER", "WER", "`transcribe` on the peer's ten minutes"],
        [
            (
                model.manifest.minutes,
                f"{cost.cpu:.0f}",
                f"{cost.megabytes:.0f}",
                score.character_errors,
                score.word_errors,
                rates(heard, short),
            )
        ],
    )


def peer(killkan: Path) -> None:
    """All of whisper-base, as transformers' own guide tunes it, with a rate that falls to 0 in the time."""
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    model = WhisperForConditionalGeneration.from_pretrained("openai/whisper-base").train()
    processor = WhisperProcessor.from_pretrained("openai/whisper-base", language="es", task="transcribe")

    def spectra(batch: Sequence[Utterance]) -> torch.Tensor:
        waves = [at_full_volume(cut(samples(one.recording), one)) for one in batch]
        return processor.feature_extractor(waves, sampling_rate=RATE, return_tensors="pt").input_features

    train, test = cycle(some(chapters(killkan, range(1, 18)), 60)), some(chapters(killkan, [19, 20]), 10)
    optimizer, start, steps = torch.optim.AdamW(model.parameters(), fused=True), time.process_time(), 0
    while (done := (time.process_time() - start) / PEER_SECONDS) < 1:
        batch, steps = [next(train) for _ in range(PEER_BATCH)], steps + 1
        tokens = processor.tokenizer([one.text for one in batch], padding=True, return_tensors="pt")
        labels = tokens.input_ids.masked_fill(tokens.attention_mask == 0, -100)[:, 1:]
        optimizer.param_groups[0]["lr"] = PEER_RATE * min(steps / 5, 1 - done)
        model(input_features=spectra(batch), labels=labels).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    heard = []
    for one in test:
        longest = round(10 + 15 * (one.end - one.start))  # so that a loop does not decide the score
        tokens = model.eval().generate(spectra([one]), language="es", max_new_tokens=min(longest, 400))
        heard.append(as_spoken(processor.decode(tokens[0], skip_special_tokens=True), Tokenizer(NONE)))
    print_table(["Peer", "Steps", "CER / WER"], [("whisper-base, fine-tuned", steps, rates(heard, test))])


def speed(killkan: Path, work: Path) -> None:
    """An hour of whole chapters, with their music and pauses."""
    with wave.open(str(work / "hour.wav"), "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        for file in sorted(killkan.glob("data/*/*.mp3")):
            sound.writeframes(samples(Location.parse(file))[: 3600 * RATE - sound.getnframes()].tobytes())
        seconds = sound.getnframes() / RATE
    cost = timed(*UNIGRAPHY, "transcribe", work / "hour.wav", "--model", work / "hour")
    print_table(
        ["Minutes", "Times as fast", "Peak MB"],
        [(f"{seconds / 60:.0f}", f"{seconds / cost.cpu:.1f}", f"{cost.megabytes:.0f}")],
    )


def speakers(quechua: Path, work: Path) -> None:
    rows = []
    for part in ("train", "valid"):
        folder = quechua / "que_spa_clean" / part
        lines = (
            (folder / "txt" / name).read_text("utf-8").splitlines() for name in ("segments", f"{part}.que")
        )
        rows += [(folder / line.split()[0], text, line.split()[1]) for line, text in zip(*lines, strict=True)]
    counts = Counter(speaker for *_, speaker in rows)
    named = ((*row, speaker * (counts[speaker] >= FEWEST_OF_A_SPEAKER)) for *row, speaker in rows)
    file = table(work / "quechua.csv", named, "speaker")
    print(
        unigraphy.evaluate_speech(
            file, profile="none", conditions=["speakers"], epochs=8, work=work / "quechua"
        )
    )


def main() -> None:
    parts = {
        "hour": lambda: ours(killkan, work, "hour", 60),
        "all": lambda: ours(killkan, work, "all", 1000),
        "peer": lambda: peer(killkan),
        "speed": lambda: speed(killkan, work),
        "speakers": lambda: speakers(options.quechua.resolve(), work),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("killkan", type=Path, help="a clone of ctaguchi/killkan")
    parser.add_argument("quechua", type=Path, help="a clone of Llamacha/IWSLT2023_Quechua_data")
    parser.add_argument("work", type=Path, help="a new folder, for the recognizers")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    killkan, work = options.killkan.resolve(), options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    print_machine()
    for part in options.only:
        parts[part]()


if __name__ == "__main__":
    main()

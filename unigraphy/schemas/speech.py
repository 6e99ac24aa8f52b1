"""How a speech recognizer is learned, and what `speech eval` finds."""

from collections.abc import Iterator
from typing import Any, Literal

from unigraphy.results import Grid, Result, Section, percent
from unigraphy.schemas.checking import AnyCase, Strict
from unigraphy.schemas.manifests import Record
from unigraphy.schemas.options import AnyPath, Device, option

SpeechMethod = Literal["frozen", "adapters"]
Condition = Literal["untuned", "original", "normalized", "speakers"]
BASES = {"frozen": "openai/whisper-base", "adapters": "facebook/mms-1b-all"}


class SpeechSettings(Strict):
    method: AnyCase[SpeechMethod] = option(
        "frozen",
        "`frozen` trains a small head on Whisper's encoder, for a CPU. `adapters` trains those of MMS.",
    )
    base: AnyPath | None = option(
        None,
        "The pretrained model, on the Hub or in a folder. The default is "
        + ", or ".join(f"`{base}` for `{method}`" for method, base in BASES.items())
        + ".",
        metavar="NAME|DIR",
    )
    language: str | None = option(
        None, "The base's code for a near language: MMS starts from that one's adapters.", metavar="CODE"
    )
    epochs: int | None = option(
        None,
        "How often it hears each utterance. The default suits the amount of speech.",
        metavar="N",
        ge=1,
        le=1000,
    )
    device: AnyCase[Device] = option("auto", "`auto` takes a GPU if there is one.")
    seed: int = option(1, "Another seed gives another run.", metavar="N", ge=0, lt=1 << 31)

    @property
    def pretrained(self) -> str:
        return self.base or BASES[self.method]


class ErrorRate(Strict):
    """A share, with its 95% interval by the bootstrap over utterances. One utterance gives no interval."""

    rate: float
    low: float | None
    high: float | None

    def __str__(self) -> str:
        return percent(self.rate) + (
            "" if self.low is None else f" ({percent(self.low)} to {percent(self.high)})"
        )


class SpeechScore(Strict):
    condition: str
    speaker: str | None = None
    utterances: int
    minutes: float
    word_errors: ErrorRate
    character_errors: ErrorRate


class SpeechStudy(Result, Record):
    scores: list[SpeechScore]
    set_aside: list[str]
    """Each transcript or annotation that could not be used, with the reason."""

    def records(self) -> list[dict[str, Any]]:
        return [score.model_dump() for score in self.scores]

    def sections(self) -> Iterator[Section]:
        rows = [
            (
                f"without {one.speaker}" if one.speaker else one.condition,
                f"{one.utterances:,}",
                f"{one.minutes:.1f}",
                str(one.word_errors),
                str(one.character_errors),
            )
            for one in self.scores
        ]
        yield Grid(("Model", "Utterances", "Minutes", "WER", "CER"), rows)
        if self.set_aside:
            yield f"Set aside: {len(self.set_aside):,}"

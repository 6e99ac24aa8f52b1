"""How a normalizer or a tagger is learned."""

from typing import Literal

from pydantic import Field, PositiveInt

from unigraphy.schemas.checking import AnyCase, Strict


class Tuning(Strict):
    base: str | None = None
    """The pretrained transformer: a name on the Hub, or a folder."""
    steps: PositiveInt | None = None
    device: AnyCase[Literal["auto", "cpu", "cuda"]] = "auto"
    seed: int = Field(1, ge=0, lt=1 << 31)

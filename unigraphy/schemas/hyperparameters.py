"""How a normalizer or a tagger is learned. After changing an option, run `make reference`."""

from unigraphy.schemas.checking import AnyCase, Strict
from unigraphy.schemas.options import AnyPath, Device, option


class Hyperparameters(Strict):
    base: AnyPath | None = option(
        None, "The pretrained transformer to start from: a name on the Hub, or a folder.", metavar="NAME|DIR"
    )
    steps: int | None = option(
        None,
        "How many steps to fine-tune a transformer for. Otherwise that follows from the data.",
        metavar="N",
        gt=0,
    )
    device: AnyCase[Device] = option(
        "auto", "Where to fine-tune a transformer. `auto` is a GPU if there is one."
    )
    seed: int = option(1, "For the random draws.", metavar="N", ge=0, lt=1 << 31)

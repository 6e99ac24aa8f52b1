"""Fine-tuning a pretrained transformer, and keeping it as plain arrays."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from unigraphy.errors import UserError, require_extra
from unigraphy.progress import track
from unigraphy.supervised.store import Weights

IGNORED = -100  # a label that the loss leaves out
WARMUP_STEPS = 20

Batch = dict[str, Any]


@dataclass(frozen=True)
class Network:
    config: dict[str, Any]
    weights: Weights

    @classmethod
    def of(cls, module: Any) -> Self:
        weights = {name: values.detach().cpu().numpy() for name, values in module.named_parameters()}
        return cls(module.config.to_dict(), weights)

    def build(self, head: str) -> Any:
        """Only the architecture's own settings are read: others could name code to fetch."""
        transformers = library()
        import torch

        known = transformers.AutoConfig.for_model(self.config["model_type"]).to_dict()
        config = {name: value for name, value in self.config.items() if name in known and name[0] != "_"}
        module = getattr(transformers, head).from_config(transformers.AutoConfig.for_model(**config))
        with torch.no_grad():
            for name, values in module.named_parameters():
                values.copy_(torch.tensor(self.weights[name]))
        return module.to(choose_device("auto")).eval().requires_grad_(False)


def library() -> Any:
    require_extra("transformers", "torch", "transformers")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def pretrained(base: str, head: str, seed: int, **settings: Any) -> tuple[Any, Any]:
    """The network and its tokenizer."""
    transformers = library()
    transformers.set_seed(seed)
    safely = {"trust_remote_code": False}
    try:
        module = getattr(transformers, head).from_pretrained(base, dtype="float32", **safely, **settings)
        return module, transformers.AutoTokenizer.from_pretrained(base, **safely)
    except (OSError, ValueError) as error:
        raise UserError(f"the pretrained model {base} cannot be used: {str(error).splitlines()[0]}") from None


def choose_device(name: str) -> str:
    import torch

    if name == "cuda" and not torch.cuda.is_available():
        raise UserError("device is cuda, but torch finds no GPU. Use the device cpu.")
    return "cuda" if name != "cpu" and torch.cuda.is_available() else "cpu"


def padded(rows: Sequence[Sequence[int]], filler: int, module: Any) -> Any:
    import torch

    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=module.device)


def inputs(rows: Sequence[Sequence[int]], module: Any) -> Batch:
    mask = padded([[1] * len(row) for row in rows], 0, module)
    return {"input_ids": padded(rows, module.config.pad_token_id or 0, module), "attention_mask": mask}


@contextmanager
def quickly(module: Any) -> Iterator[None]:
    """Compute in bfloat16, where the processor has it."""
    import torch

    kind = module.device.type
    has_it = (
        torch.cuda.is_bf16_supported(False)
        if kind == "cuda"
        else torch.cpu.get_capabilities().get("avx512_bf16")
    )
    with torch.autocast(kind, torch.bfloat16, enabled=bool(has_it)):
        yield


def fine_tune(module: Any, batches: Iterator[Batch], steps: int, rate: float) -> Network:
    """AdamW, with a rate that warms up and then falls to zero."""
    import torch

    optimizer = torch.optim.AdamW(
        [p for p in module.train().parameters() if p.requires_grad], rate, fused=True
    )
    schedule = library().get_linear_schedule_with_warmup(optimizer, min(WARMUP_STEPS, steps // 4), steps)
    with track("fine-tune", steps) as advance:
        for _ in range(steps):
            with quickly(module):
                loss = module(**next(batches)).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(module.parameters(), 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            advance()
    return Network.of(module)


def windows(words: Sequence[str], letters: int) -> Iterator[slice]:
    """Runs of words that have at most so many letters, or are one word."""
    start = size = 0
    for at, word in enumerate(words):
        if at > start and size + len(word) > letters:
            yield slice(start, at)
            start, size = at, 0
        size += len(word) + 1
    if words:
        yield slice(start, len(words))

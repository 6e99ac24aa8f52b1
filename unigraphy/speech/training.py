"""CTC training (Graves et al., "Connectionist Temporal Classification"), with a checkpoint for each epoch."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from safetensors import SafetensorError
from safetensors.numpy import load

from unigraphy.progress import log, track
from unigraphy.speech.acoustic import Acoustic, load_weights, trained_weights
from unigraphy.speech.clips import Clip
from unigraphy.speech.decoding import Alphabet
from unigraphy.storage import Location
from unigraphy.storage.tensors import save_tensors
from unigraphy.supervised.networks import library
from unigraphy.supervised.store import Weights

BATCH_SECONDS = 60
WARMUP, WEIGHT_DECAY = 0.1, 0.2


def log_odds(network: Any, inputs: np.ndarray) -> np.ndarray:
    """For each frame of one utterance, each class's log probability."""
    with torch.inference_mode():
        return network.eval()(*_padded([inputs], network))[0][0].log_softmax(-1).cpu().numpy()


def train(
    acoustic: Acoustic,
    alphabet: Alphabet,
    clips: Sequence[Clip],
    development: Sequence[Clip],
    epochs: int | None,
    seed: int,
    checkpoint: Location,
) -> Any:
    """The network after the epoch with the fewest character errors on the `development` clips."""
    library().set_seed(seed)
    network = acoustic.network(len(alphabet), [clip.inputs() for clip in clips[:: len(clips) // 200 + 1]])
    moving = [values for values in network.parameters() if values.requires_grad]
    optimizer = torch.optim.AdamW(moving, acoustic.rate, weight_decay=WEIGHT_DECAY, fused=True)
    epochs = epochs or acoustic.epochs(len(_batches(clips, np.random.default_rng(seed))))
    errors, best = _resume(checkpoint, network, optimizer)
    with track("train", epochs - len(errors)) as advance:
        for epoch in range(len(errors), epochs):
            random = np.random.default_rng([seed, epoch])
            library().set_seed(
                int(random.integers(1 << 31))
            )  # so that a resumed run ends as a whole one does
            batches = _batches(clips, random)
            for step, batch in enumerate(batches):
                done = (epoch + (step + 0.5) / len(batches)) / epochs
                optimizer.param_groups[0]["lr"] = acoustic.rate * _schedule(done)
                _loss(network.train(), batch, alphabet, random).backward()
                torch.nn.utils.clip_grad_norm_(moving, 1)
                optimizer.step()
                optimizer.zero_grad()
            heard = ((alphabet.greedy(log_odds(network, clip.inputs())), clip.text) for clip in development)
            errors.append(sum(Levenshtein.distance(*pair) for pair in heard))
            best = trained_weights(network) if errors[-1] == min(errors) else best
            _save(checkpoint, network, optimizer, errors, best)
            advance()
    load_weights(network, best)
    return network


def _schedule(done: float) -> float:
    """It rises in a line, and falls in a cosine."""
    return done / WARMUP if done < WARMUP else (1 + math.cos(math.pi * (done - WARMUP) / (1 - WARMUP))) / 2


def _batches(clips: Sequence[Clip], random: np.random.Generator) -> list[list[Clip]]:
    """Each has clips of about one length, so that little is padding. Little speech gets small batches."""
    lengths = np.array([clip.seconds for clip in clips])
    most, batches = min(BATCH_SECONDS, lengths.sum() / 10), list[list[Clip]]()
    for at in np.argsort(lengths * random.uniform(0.9, 1.1, len(clips))):
        if not batches or lengths[at] * (len(batches[-1]) + 1) > most:
            batches.append([])
        batches[-1].append(clips[at])
    return [batches[at] for at in random.permutation(len(batches))]


def _padded(inputs: Sequence[np.ndarray], network: Any) -> tuple[torch.Tensor, torch.Tensor]:
    device = next(network.parameters()).device
    padded = torch.nn.utils.rnn.pad_sequence([*map(torch.from_numpy, inputs)], batch_first=True)
    return padded.to(device), torch.tensor([*map(len, inputs)], device=device)


def _loss(
    network: Any, batch: Sequence[Clip], alphabet: Alphabet, random: np.random.Generator
) -> torch.Tensor:
    version = int(random.integers(2))
    logits, frames = network(*_padded([clip.inputs(version) for clip in batch], network))
    letters = torch.tensor(alphabet.classes("".join(clip.text for clip in batch)), device=logits.device)
    lengths = torch.tensor([len(clip.text) for clip in batch])
    by_frame = logits.log_softmax(-1).transpose(0, 1)
    return torch.nn.functional.ctc_loss(by_frame, letters, frames, lengths, zero_infinity=True)


def _save(file: Location, network: Any, optimizer: Any, errors: list[int], best: Weights) -> None:
    tensors = {"errors": np.array(errors)}
    for group, weights in {"now": trained_weights(network), "best": best}.items():
        tensors |= {f"{group}/{name}": values for name, values in weights.items()}
    for place, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{place}/{name}": values.cpu().numpy() for name, values in moments.items()}
    save_tensors(tensors, file)


def _resume(file: Location, network: Any, optimizer: Any) -> tuple[list[int], Weights]:
    """Each finished epoch's errors, and the best weights so far."""
    with suppress(FileNotFoundError, SafetensorError):
        tensors, groups = load(file.read_bytes()), dict[str, Weights]()
        errors = tensors.pop("errors").tolist()
        for path, values in tensors.items():
            group, _, name = path.partition("/")
            groups.setdefault(group, {})[name] = values
        load_weights(network, groups.pop("now"))
        best = groups.pop("best")
        state = {
            int(place): {
                name: torch.tensor(values).squeeze() if name == "step" else torch.tensor(values)
                for name, values in moments.items()
            }
            for place, moments in groups.items()
        }
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        log.info("speech: going on after epoch %d", len(errors))
        return errors, best
    return [], {}

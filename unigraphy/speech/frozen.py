"""The default method: Whisper's encoder, frozen, under a small convolutional CTC head.

Whisper is from Radford et al., "Robust Speech Recognition via Large-Scale Weak Supervision". It pads each
clip to 30 seconds. Here the encoder sees only the clip, which is several times as quick.
"""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np
import torch
import xxhash
from torch import Tensor, nn
from torch.nn import functional

from unigraphy.errors import UserError
from unigraphy.speech.acoustic import fetching
from unigraphy.speech.audio import RATE, at_full_volume
from unigraphy.storage import content_key
from unigraphy.supervised.networks import Network, library

DEPTH = 0.75
"""The share of the encoder's layers that is kept. The last ones know more of words and less of sounds."""
WINDOW, SHORTEST = 30 * RATE, RATE // 10  # samples
WIDTH, BLOCKS, KERNEL = 192, 4, 9
DROPOUT, MASKED, MASK_FRAMES = 0.2, 0.1, 3
STEPS, FEWEST_EPOCHS, MOST_EPOCHS = 1150, 14, 150
_SHAPE = ("d_model", "encoder_layers", "encoder_attention_heads", "encoder_ffn_dim", "num_mel_bins")


class Frozen:
    rate = 4e-3
    speeds: tuple[float, ...] = (0.85, 0.9, 1.1, 1.15)

    def __init__(self, stored: Network, device: str, language: str | None = None) -> None:
        transformers = library()
        from transformers.models.whisper.modeling_whisper import WhisperEncoder

        config = transformers.WhisperConfig(**{name: int(stored.config[name]) for name in _SHAPE})
        with torch.device("meta"):
            self._encoder = WhisperEncoder(config)
        weights = {name: torch.tensor(one, dtype=torch.float32) for name, one in stored.weights.items()}
        self._encoder.load_state_dict(weights, assign=True)
        self._encoder.to(device).eval()
        self._spectra = transformers.WhisperFeatureExtractor(feature_size=config.num_mel_bins)
        self._stored, self._device, self._language = stored, device, language
        self.key = content_key([xxhash.xxh3_64_hexdigest(one.tobytes()) for one in stored.weights.values()])

    @classmethod
    def pretrained(cls, base: str, device: str, language: str | None) -> Self:
        transformers = library()
        with fetching(base):
            if transformers.PretrainedConfig.get_config_dict(base)[0].get("model_type") != "whisper":
                raise UserError(f"{base} is not a Whisper model. For MMS, use --method adapters.")
            whole = transformers.WhisperModel.from_pretrained(base, use_safetensors=True)
        encoder, config = whole.encoder, {name: getattr(whole.config, name) for name in _SHAPE}
        encoder.layers = encoder.layers[: math.ceil(DEPTH * len(encoder.layers))]
        weights = {name: values.half().numpy() for name, values in encoder.state_dict().items()}
        return cls(
            Network(config | {"encoder_layers": len(encoder.layers), "base": base}, weights), device, language
        )

    @torch.inference_mode()
    def inputs(self, audio: np.ndarray) -> np.ndarray:
        wave = at_full_volume(np.pad(audio, (0, max(0, SHORTEST - len(audio)))))
        windows = np.array_split(wave, -(-len(wave) // WINDOW))
        return torch.cat([*map(self._features, windows)]).half().cpu().numpy()

    def _features(self, wave: np.ndarray) -> Tensor:
        encoder = self._encoder
        spectrum = self._spectra(wave, sampling_rate=RATE, padding="longest", return_tensors="pt")
        frames = functional.gelu(encoder.conv1(spectrum.input_features.to(self._device)))
        frames = functional.gelu(encoder.conv2(frames)).transpose(1, 2)
        frames = frames + encoder.embed_positions.weight[: frames.shape[1]]
        for layer in encoder.layers:
            frames = layer(frames, None)
        return frames[0]

    def network(self, classes: int, sample: list[np.ndarray]) -> nn.Module:
        head = Head(self._stored.config["d_model"], classes)
        if sample:
            head.spread[:], head.mean[:] = torch.std_mean(torch.tensor(np.concatenate(sample)).float(), 0)
        return head.to(self._device)

    def epochs(self, steps_in_one: int) -> int:
        return int(np.clip(STEPS / steps_in_one, FEWEST_EPOCHS, MOST_EPOCHS))

    def stored(self) -> Network:
        return self._stored

    @torch.inference_mode()
    def untuned(self, audio: np.ndarray) -> str:
        """As Spanish, unless another of Whisper's languages is named."""
        model, tokenizer = self._whisper
        spectrum = self._spectra(
            at_full_volume(audio), sampling_rate=RATE, return_tensors="pt"
        ).input_features
        longest = min(400, 10 + 15 * len(audio) // RATE)  # it may otherwise repeat itself for long
        with fetching(self._stored.config["base"]):
            found = model.generate(
                spectrum.to(self._device), language=self._language or "es", max_new_tokens=longest
            )
        return tokenizer.decode(found[0], skip_special_tokens=True)

    @cached_property
    def _whisper(self) -> tuple[Any, Any]:
        transformers, base = library(), self._stored.config["base"]
        with fetching(base):
            model = transformers.WhisperForConditionalGeneration.from_pretrained(base, dtype="float32")
            return model.to(self._device), transformers.WhisperTokenizer.from_pretrained(base)


class Head(nn.Module):
    """Residual blocks as in Liu et al., "A ConvNet for the 2020s", over standardized features."""

    mean: Tensor
    spread: Tensor

    def __init__(self, features: int, classes: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("spread", torch.ones(features))
        self.narrow = nn.Linear(features, WIDTH)
        self.blocks = nn.ModuleList(_Block() for _ in range(BLOCKS))
        self.letters = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, classes))

    def forward(self, features: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        frames = (features.float() - self.mean) / (self.spread + 1e-5)
        if self.training:  # a few frames at a time are hidden, as in Park et al., "SpecAugment"
            starts = torch.rand_like(frames[:, None, :, 0]) < MASKED / MASK_FRAMES
            is_hidden = functional.max_pool1d(starts.float(), MASK_FRAMES, 1, MASK_FRAMES // 2)
            frames = _without_some_channels(frames) * (1 - is_hidden.transpose(1, 2))
        is_sound = (torch.arange(frames.shape[1], device=frames.device) < lengths[:, None])[:, :, None]
        frames = self.narrow(frames)
        for block in self.blocks:
            frames = block(frames * is_sound)  # so that an utterance's result does not depend on its batch
        return self.letters(frames), lengths


class _Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # With a height of one and the channels last, this is far quicker on a CPU than `Conv1d`.
        self.in_time = nn.Conv2d(WIDTH, WIDTH, (1, KERNEL), padding=(0, KERNEL // 2), groups=WIDTH)
        self.in_frame = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, WIDTH)
        )

    def forward(self, frames: Tensor) -> Tensor:
        change = self.in_frame(self.in_time(frames[:, None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[:, 0])
        return frames + (_without_some_channels(change) if self.training else change)


def _without_some_channels(frames: Tensor) -> Tensor:
    """Dropout with one mask for each utterance."""
    return frames * functional.dropout(torch.ones_like(frames[:, :1]), DROPOUT)

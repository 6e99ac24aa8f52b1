"""The method of Pugh et al.: only the adapters and the last layer of MMS are trained.

MMS is from Pratap et al., "Scaling Speech Technology to 1,000+ Languages". A recognizer's folder holds
what was trained, and the name of the rest.
"""

from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from unigraphy.errors import UserError
from unigraphy.speech.acoustic import fetching
from unigraphy.speech.audio import RATE
from unigraphy.storage import content_key
from unigraphy.supervised.networks import Network, library

SHORTEST = RATE // 2  # samples; its masking needs some frames
STEPS, FEWEST_EPOCHS, MOST_EPOCHS = 2000, 4, 60


class Adapters:
    rate, speeds = 1e-3, tuple[float, ...]()

    def __init__(self, stored: Network, device: str) -> None:
        self._base, self._language = str(stored.config["base"]), stored.config["language"]
        self._stored, self._device, self.key = stored, device, content_key("samples")

    @classmethod
    def pretrained(cls, base: str, device: str, language: str | None) -> Self:
        with fetching(base):
            config = library().PretrainedConfig.get_config_dict(base)[0]
        if not (config.get("adapter_attn_dim") and config.get("do_stable_layer_norm")):
            raise UserError(f"{base} has no adapters. Name an MMS model, or use --method frozen.")
        place = str(Path(base).resolve()) if Path(base).is_dir() else base
        return cls(Network({"base": place, "language": language}, {}), device)

    def inputs(self, audio: np.ndarray) -> np.ndarray:
        wave = np.pad(audio, (0, max(0, SHORTEST - len(audio)))).astype(np.float32)
        return ((wave - wave.mean()) / (wave.std() + 1)).astype(np.float16)

    def network(self, classes: int, sample: list[np.ndarray]) -> nn.Module:
        model = self._model()
        model.lm_head = nn.Linear(model.lm_head.in_features, classes)
        model.freeze_feature_encoder()
        for name, values in model.named_parameters():
            values.requires_grad_(".adapter_layer." in name or name.startswith("lm_head."))
        return _WithLengths(model).to(self._device)

    def epochs(self, steps_in_one: int) -> int:
        return int(np.clip(STEPS / steps_in_one, FEWEST_EPOCHS, MOST_EPOCHS))

    def stored(self) -> Network:
        return self._stored

    @torch.inference_mode()
    def untuned(self, audio: np.ndarray) -> str:
        model, tokenizer = self._as_published
        wave = torch.tensor(self.inputs(audio), dtype=torch.float32, device=self._device)
        return tokenizer.decode(model(wave[None]).logits[0].argmax(-1).tolist())

    def _model(self) -> Any:
        with fetching(self._base):
            model = library().Wav2Vec2ForCTC.from_pretrained(
                self._base, use_safetensors=True, dtype="float32"
            )
            if self._language:
                model.load_adapter(self._language, use_safetensors=True)
        return model

    @cached_property
    def _as_published(self) -> tuple[Any, Any]:
        language = {"target_lang": self._language} if self._language else {}
        with fetching(self._base):
            tokenizer = library().Wav2Vec2CTCTokenizer.from_pretrained(self._base, **language)
        return self._model().to(self._device).eval(), tokenizer


class _WithLengths(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, waves: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        is_sound = torch.arange(waves.shape[1], device=waves.device) < lengths[:, None]
        with torch.autocast(
            "cuda", torch.bfloat16, enabled=waves.is_cuda and torch.cuda.is_bf16_supported(False)
        ):
            logits = self.model(waves.float(), attention_mask=is_sound.long()).logits
        for kernel, stride in zip(self.model.config.conv_kernel, self.model.config.conv_stride, strict=True):
            lengths = (lengths - kernel) // stride + 1
        return logits.float(), lengths

"""An LLM or an embedding model, and where it answers."""

import json
import os
from contextlib import suppress
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, field_validator, model_validator

from unigraphy.errors import unknown
from unigraphy.schemas.checking import AnyCase, OneOrMany, Strict
from unigraphy.schemas.options import AnyPath, option

PROVIDERS = {
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": ("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "gemini": ("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "deepseek": ("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    "mistral": ("https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    "xai": ("https://api.x.ai/v1", "XAI_API_KEY"),
    "ollama": ("http://127.0.0.1:11434/v1", None),
    "vllm": ("http://127.0.0.1:8000/v1", None),
    "llamacpp": ("http://127.0.0.1:8080/v1", None),
}
"""Each one's address, and the environment variable that holds its key."""


class Endpoint(Strict):
    """A model behind an OpenAI-compatible endpoint. After changing an option, run `make reference`."""

    model: str = option(..., "`provider/model`, or the model's own name beside a `url`.", flag=False)
    name: str | None = option(None, "What it is called in the scores.", flag=False)
    url: str | None = option(None, "Another OpenAI-compatible endpoint.", metavar="URL")
    key_variable: str | None = option(None, "The environment variable with that endpoint's key.")
    options: dict[str, Any] = option(dict, "More fields for each request, such as `temperature`.", flag=False)
    per_minute: float = option(60, "The most requests to each LLM in a minute.", metavar="N", gt=0)
    at_once: int = option(4, "How many requests may be under way together.", flag=False, ge=1, le=256)
    deadline: float = option(300, "Seconds for one request, with its retries.", flag=False, gt=0)
    max_requests: int = option(
        2000, "The most requests to each LLM in one run. 0 stays offline.", metavar="N", ge=0
    )
    max_tokens: int = option(2_000_000, "The most tokens to spend on each LLM in one run.", flag=False, gt=0)

    @field_validator("options")
    @classmethod
    def _typed(cls, options: dict[str, Any]) -> dict[str, Any]:
        """A job file's values arrive as text."""
        typed = dict(options)
        for name, value in options.items():
            with suppress(ValueError, TypeError):
                typed[name] = cls._typed(value) if isinstance(value, dict) else json.loads(value)
        return typed

    @model_validator(mode="after")
    def _is_safe(self) -> Self:
        provider, _, model = self.model.partition("/")
        if not self.url and (provider.casefold() not in PROVIDERS or not model):
            raise ValueError(
                f"{unknown('provider', provider, PROVIDERS)} Write provider/model, or give a url."
            )
        parts = urlsplit(self.endpoint)
        if parts.scheme not in ("http", "https") or parts.username or parts.password or parts.query:
            raise ValueError("a url starts with http:// or https://, and holds no key. Use key_variable.")
        if self.key_variable and not (self.key_variable.isidentifier() and self.key_variable.isupper()):
            raise ValueError("key_variable is the name of an environment variable, in capitals, not a key.")
        for owner, (address, variable) in PROVIDERS.items():
            if variable and variable == self.key_variable and urlsplit(address)[:2] != parts[:2]:
                raise ValueError(
                    f"{variable} is sent only to {owner}. Give this endpoint a variable of its own."
                )
        return self

    @property
    def label(self) -> str:
        return self.name or self.model

    @property
    def endpoint(self) -> str:
        return self.url or PROVIDERS[self.model.partition("/")[0].casefold()][0]

    @property
    def served_name(self) -> str:
        return self.model if self.url else self.model.partition("/")[2]

    @property
    def variable(self) -> str | None:
        return self.key_variable or (
            None if self.url else PROVIDERS[self.model.partition("/")[0].casefold()][1]
        )


class Llm(Endpoint):
    """An LLM that is asked in words."""

    protocol: AnyCase[Literal["labels", "paper"]] = option(
        "labels", "How a block is put to the LLM, and how its answer is read."
    )
    prompt: AnyPath | None = option(
        None, "A prompt of your own, with `{reference}` and `{candidates}`.", metavar="FILE"
    )
    orders: int = option(
        2,
        "In how many orders each block's candidates are shown: an even number.",
        flag=False,
        ge=2,
        le=50,
        multiple_of=2,
    )

    @property
    def label(self) -> str:
        return self.name or (f"{self.model} (paper's prompt)" if self.protocol == "paper" else self.model)


class EmbeddingsEndpoint(Endpoint):
    """A model that gives vectors."""

    normalize: OneOrMany[AnyCase[str]] = Field(default_factory=list)
    batch_size: int = Field(64, ge=1, le=2048)


MODEL_ALONE = BeforeValidator(
    lambda value: {"model": os.fspath(value)} if isinstance(value, str | os.PathLike) else value
)
"""An entry may be only its `model`."""
NamedLlm = Annotated[Llm, MODEL_ALONE]

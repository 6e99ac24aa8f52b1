"""Vectors from an embeddings endpoint. Each request's are stored, so no text is paid for twice."""

import asyncio
import json
from collections.abc import Sequence
from functools import partial

import numpy as np
import xxhash
from safetensors import SafetensorError
from safetensors.numpy import load

from unigraphy.errors import UserError
from unigraphy.llm.client import Client, NoReply, run_blocking
from unigraphy.schemas.llm import EmbeddingsEndpoint
from unigraphy.storage import Location, content_key
from unigraphy.storage.tensors import save_tensors

VERSION = 1


class Embeddings(Client):
    llm: EmbeddingsEndpoint

    def __init__(self, endpoint: EmbeddingsEndpoint, replies: Location) -> None:
        super().__init__(endpoint, replies)
        self._prefix = content_key(endpoint.endpoint, endpoint.served_name, endpoint.options)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        if batches := self.batches(texts):
            run_blocking(self._fetch_all(batches))
        stored = self.stored()
        vectors = [stored[_digest(text)] for text in texts]
        if len({*map(len, vectors)}) > 1:
            raise UserError(
                "its vectors differ in length, so the server has changed its model. "
                f"Delete {self.replies / self._prefix}-*, or give the new model another name."
            )
        return np.array(vectors)

    def batches(self, texts: Sequence[str]) -> list[list[str]]:
        """The requests that these texts still need."""
        stored, size = self.stored(), self.llm.batch_size
        missing = [text for text in dict.fromkeys(texts) if _digest(text) not in stored]
        return [missing[start : start + size] for start in range(0, len(missing), size)]

    def stored(self) -> dict[int, np.ndarray]:
        """The vectors that this model has given, by the digests of their texts."""
        found: dict[int, np.ndarray] = {}
        for name in sorted(self.replies.files(recursive=False)):
            if name.startswith(self._prefix) and name.endswith(".safetensors"):
                try:
                    tensors = load((self.replies / name).read_bytes())
                    if tensors["version"].item() > VERSION:
                        raise ValueError
                    found.update(zip(tensors["digests"].tolist(), tensors["vectors"], strict=True))
                except SafetensorError, KeyError, ValueError:
                    raise UserError(
                        f"{self.replies / name} is damaged, or was written by a newer unigraphy."
                    ) from None
        return found

    async def _fetch_all(self, batches: list[list[str]]) -> None:
        try:
            outcomes = await asyncio.gather(*map(self._fetch, batches), return_exceptions=True)
        finally:
            await self.close()
        if fault := next(filter(None, outcomes), None):
            raise fault

    async def _fetch(self, texts: list[str]) -> None:
        vectors = await self._send("".join(texts), partial(self._embed, texts))
        digests = np.array([*map(_digest, texts)], np.uint64)
        save_tensors(
            {"version": np.array([VERSION]), "digests": digests, "vectors": vectors},
            self.replies / f"{self._prefix}-{content_key(texts)}.safetensors",
        )

    async def _embed(self, texts: list[str]) -> np.ndarray:
        response = await self._api.embeddings.with_raw_response.create(
            model=self.llm.served_name, input=texts, encoding_format="float", extra_body=self.llm.options
        )
        try:
            # Protobuf's JSON leaves out an index of 0.
            rows = sorted(json.loads(response.text)["data"], key=lambda row: row.get("index") or 0)
            vectors = np.array([row["embedding"] for row in rows], np.float32)
            if vectors.ndim == 2 and len(vectors) == len(texts) and np.isfinite(vectors).all():
                return vectors
        except ValueError, LookupError, TypeError, AttributeError:
            pass
        raise NoReply(f"its reply does not hold one vector for each text: {response.text}")


def _digest(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode())

"""Requests side by side, within a rate, a deadline and a cap."""

import asyncio
import json
import os
import re
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any

from unigraphy.errors import UserError, require_extra
from unigraphy.llm.replies import Reply, likely_tokens, reply_file, text_of
from unigraphy.schemas.llm import Endpoint
from unigraphy.storage import Location

TRIES = 5
FIRST_WAIT = 1.0  # seconds, and twice as long each time
PLAIN_HEADERS = {
    "host",
    "accept",
    "accept-encoding",
    "connection",
    "content-type",
    "content-length",
    "user-agent",
    "x-stainless-raw-response",
}


class NoReply(UserError):
    """The provider gave nothing to score."""


class Client:
    """It connects, and needs its key, only for a reply that is not stored."""

    def __init__(self, llm: Endpoint, replies: Location) -> None:
        self.llm, self.replies = llm, replies
        self.requests = self.tokens = 0
        self._key = os.getenv(llm.variable, "").strip() if llm.variable else ""
        self._turns, self._next_start = asyncio.Semaphore(llm.at_once), 0.0
        self._failure: NoReply | None = None
        self._api: Any = None

    async def ask(self, prompt: str, attempt: int = 0) -> Reply:
        file = reply_file(self.replies, self.llm, prompt, attempt)
        if stored := Reply.read_if_there(file):
            return stored
        reply = await self._send(prompt, partial(self._complete, prompt))
        reply.write(file)
        return reply

    async def _send[T](self, prompt: str, request: Callable[[], Awaitable[T | None]]) -> T:
        """After one failure no new request starts, but those under way end and are stored."""
        async with self._turns:
            try:
                return await self._with_retries(prompt, request)
            except NoReply as failure:
                self._failure = self._failure or NoReply(self._scrubbed(str(failure))[:500])
                raise self._failure from None

    async def close(self) -> None:
        if self._api:
            await self._api.close()

    async def _with_retries[T](self, prompt: str, request: Callable[[], Awaitable[T | None]]) -> T:
        self._connect()
        import openai

        await self._wait_for_turn(prompt)
        with suppress(TimeoutError):
            async with asyncio.timeout(self.llm.deadline):  # a server may send blank lines for ever
                for number in range(1, TRIES + 1):
                    wait, fault = FIRST_WAIT * 2 ** (number - 1), "its reply was empty"
                    try:
                        if (reply := await request()) is not None:
                            return reply
                    except openai.APIStatusError as error:
                        status, fault = (
                            error.status_code,
                            f"it answered {error.status_code}: {error.response.text}",
                        )
                        if (status < 500 and status not in (408, 409, 429)) or "insufficient_quota" in fault:
                            raise NoReply(fault) from None
                        if (asked := _asked_wait(error.response)) is not None:
                            wait = asked
                            # The quota is the key's, so the requests that have not started wait too.
                            self._next_start = max(self._next_start, time.monotonic() + wait)
                    except openai.APIConnectionError:
                        fault = f"{self.llm.endpoint} cannot be reached"
                    if number == TRIES:
                        raise NoReply(f"{fault} ({TRIES} tries).")
                    await asyncio.sleep(wait)
                    await self._wait_for_turn(prompt)
        raise NoReply(f"it gave no reply within the deadline of {self.llm.deadline:g} s.")

    async def _wait_for_turn(self, prompt: str) -> None:
        if self._failure:
            raise self._failure
        if (
            self.requests >= self.llm.max_requests
            or self.tokens + likely_tokens(prompt) > self.llm.max_tokens
        ):
            spent = f"{self.requests:,} requests and {self.tokens:,} tokens"
            raise NoReply(f"the cap stopped it after {spent}. Its replies are stored: run again to go on.")
        self.requests, self.tokens = self.requests + 1, self.tokens + likely_tokens(prompt)
        start = max(time.monotonic(), self._next_start)
        self._next_start = start + 60 / self.llm.per_minute
        await asyncio.sleep(start - time.monotonic())

    async def _complete(self, prompt: str) -> Reply | None:
        response = await self._api.chat.completions.with_raw_response.create(
            model=self.llm.served_name,
            messages=[{"role": "user", "content": prompt}],
            extra_body=self.llm.options,
        )
        try:
            body = json.loads(response.text)
        except ValueError:
            return None
        text = self._scrubbed(text_of(body))
        tokens = likely_tokens(prompt + text)
        with suppress(LookupError, TypeError, ValueError):
            tokens = int(body["usage"]["total_tokens"])
        self.tokens += tokens - likely_tokens(prompt)
        if not text.strip():
            return None
        model = self._scrubbed(str(body.get("model") or self.llm.served_name))
        return Reply(prompt=prompt, text=text, model=model, day=date.today(), tokens=tokens)

    def _connect(self) -> None:
        if self._api:
            return
        if self.llm.variable and not self._key:
            raise NoReply(f"its key is missing. Set {self.llm.variable}.")
        require_extra("llm", "openai")
        import openai

        hooks = [] if self.llm.variable == "OPENAI_API_KEY" else [self._only_our_headers]
        self._api = openai.AsyncOpenAI(
            base_url=self.llm.endpoint,
            api_key=self._key or "none",
            timeout=None,
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(
                event_hooks={"request": hooks}, follow_redirects=not hooks
            ),
        )

    async def _only_our_headers(self, request: Any) -> None:
        """The library adds OpenAI's own settings from the environment, whoever the provider is."""
        for name in set(request.headers) - PLAIN_HEADERS:
            del request.headers[name]
        request.headers["authorization"] = f"Bearer {self._key or 'none'}"

    def _scrubbed(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _asked_wait(response: Any) -> float | None:
    """In seconds. Gemini gives it in the body, as `RetryInfo.retryDelay`, and the others in a header."""
    if in_body := re.search(r'"retryDelay"\s*:\s*"(\d+(?:\.\d+)?)s"', response.text):
        return float(in_body[1])
    in_header = re.fullmatch(r"\d+(\.\d+)?", response.headers.get("retry-after", "").strip())
    return float(in_header[0]) if in_header else None


def run_blocking[T](work: Coroutine[Any, Any, T]) -> T:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(work)
    return ThreadPoolExecutor(1).submit(asyncio.run, work).result()  # as in a notebook

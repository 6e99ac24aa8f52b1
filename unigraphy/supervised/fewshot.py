"""Asking an LLM to do a task by example, and checking each of its answers."""

import asyncio
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from unigraphy.llm.client import Client, run_blocking
from unigraphy.progress import log, track
from unigraphy.schemas.llm import Llm
from unigraphy.storage import Location

MOST_EXAMPLES = 500  # that a model keeps
SHOWN = 10
AT_ONCE = 10

PROMPT = """{task}
Answer with a JSON list that has one output for each input, in the same order, and with nothing else.

Example inputs: {inputs}
Their outputs: {outputs}

Inputs: {asked}"""


@dataclass(frozen=True)
class LlmSettings:
    """No model's folder names an LLM, since a stranger's could then send your texts and keys anywhere."""

    llm: Llm
    replies: Location


@dataclass(frozen=True)
class FewShot:
    task: str
    examples: Sequence[tuple[Any, Any]]
    is_valid: Callable[[Any, Any], bool]
    """Says whether an output is a well-formed answer to an input."""

    def answers(self, inputs: Sequence[Any], llm_settings: LlmSettings | None) -> list[Any]:
        """None where the answer is not valid, even when its input is asked again alone."""
        assert llm_settings
        found = run_blocking(self._ask_all(inputs, Client(llm_settings.llm, llm_settings.replies)))
        if invalid := found.count(None):
            log.warning(
                "%s gave no valid answer for %d of %d texts.", llm_settings.llm.label, invalid, len(found)
            )
        return found

    async def _ask_all(self, inputs: Sequence[Any], client: Client) -> list[Any]:
        examples = [(_trigrams(example[0]), example) for example in self.examples]

        async def ask(some: Sequence[Any], attempt: int = 0) -> list[Any]:
            wanted = _trigrams(some)
            nearest = sorted(
                examples, key=lambda example: -len(example[0] & wanted) / (len(example[0]) + 10)
            )[:SHOWN]
            shown, outputs = ([example[side] for _, example in nearest] for side in (0, 1))
            prompt = PROMPT.format(
                task=self.task, inputs=_json(shown), outputs=_json(outputs), asked=_json(some)
            )
            found = self._checked(some, (await client.ask(prompt, attempt)).answer)
            if not attempt:
                found = [one or (await ask([item], 1))[0] for item, one in zip(some, found, strict=True)]
                advance()
            return found

        starts = range(0, len(inputs), AT_ONCE)
        with track(client.llm.label, len(starts)) as advance:
            tasks = [asyncio.create_task(ask(inputs[start : start + AT_ONCE])) for start in starts]
            await asyncio.gather(*tasks, return_exceptions=True)
        await client.close()
        return [answer for task in tasks for answer in task.result()]

    def _checked(self, inputs: Sequence[Any], answer: str) -> list[Any]:
        with suppress(ValueError, TypeError, RecursionError):
            outputs = json.loads(answer[answer.find("[") : answer.rfind("]") + 1])
            return [
                new if self.is_valid(old, new) else None for old, new in zip(inputs, outputs, strict=True)
            ]
        return [None] * len(inputs)


def inputs_of(prompt: str) -> list | None:
    """The texts or lists of words that a prompt of ours asks about, or None for any other prompt."""
    _, is_ours, asked = prompt.rpartition(PROMPT[PROMPT.rindex("\n\n") :].removesuffix("{asked}"))
    with suppress(ValueError):
        return json.loads(asked) if is_ours else None
    return None


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _trigrams(value: Any) -> set[str]:
    text = _json(value).lower()
    return {text[at : at + 3] for at in range(len(text) - 2)}

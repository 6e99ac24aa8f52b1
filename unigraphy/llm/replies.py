"""Stored replies: a stopped run resumes, a repeat costs nothing, and a report can be rebuilt offline."""

import re
from datetime import date
from typing import Any, Literal

from unigraphy.schemas.llm import Endpoint
from unigraphy.schemas.manifests import Record
from unigraphy.storage import Location, content_key

BYTES_PER_TOKEN = 3  # roughly, in a language that the tokenizer has seldom seen


class Reply(Record):
    version: Literal[1] = 1
    prompt: str
    text: str
    model: str
    """The name that came back."""
    day: date
    tokens: int

    @property
    def answer(self) -> str:
        """The reply's text without the model's thinking, whether that was finished or not."""
        return re.sub(r"<think>.*", "", self.text.rpartition("</think>")[2], flags=re.S).strip()


def reply_file(folder: Location, llm: Endpoint, prompt: str, attempt: int) -> Location:
    return folder / f"{content_key(llm.endpoint, llm.served_name, llm.options, prompt, attempt)}.json"


def likely_tokens(text: str) -> int:
    return len(text.encode()) // BYTES_PER_TOKEN + 1


def text_of(body: Any) -> str:
    """A completion may lack choices, a message or content, and its content may be a list of parts."""
    try:
        content = body["choices"][0]["message"]["content"]
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part.get("type", "text") == "text")
    except LookupError, TypeError, AttributeError:
        return ""
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""

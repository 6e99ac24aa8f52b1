"""The page's words, in the browser's language. They are in `messages.yaml`."""

import re
from functools import cache
from importlib.resources import files

import yaml
from flask import request

LANGUAGES = {"en": "English", "es": "Español"}
COOKIE = "unigraphy-language"


@cache
def messages() -> dict[str, dict[str, list[str]]]:
    return yaml.safe_load(files(__package__).joinpath("messages.yaml").read_text("utf-8"))


def language() -> str:
    asked = (tag.partition("-")[0].lower() for tag, weight in request.accept_languages if weight)
    choices = [request.args.get("lang"), request.cookies.get(COOKIE), *asked]
    return next((code for code in choices if code in LANGUAGES), "en")


def say(key: str, fallback: str | None = None, **values: object) -> str:
    """A message with `one|many` chooses by its number `n`."""
    if fallback is not None and key not in messages()["page"]:
        return fallback
    text = messages()["page"][key][[*LANGUAGES].index(language())]
    return text.split("|")[0 if values.get("n") == 1 else -1].format(**values)


def in_brief(fault: str) -> str | None:
    """The library's messages are in English, and name options. This is what one means on the page."""
    found = (texts for pattern, texts in messages()["faults"].items() if re.search(pattern, fault))
    return next((texts[[*LANGUAGES].index(language())] for texts in found), None)

"""What the calls that learn normalizers and taggers share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from unigraphy.errors import UserError
from unigraphy.formats.discovery import find_files
from unigraphy.schemas.checking import check
from unigraphy.schemas.llm import Llm
from unigraphy.storage import Location, PathLike
from unigraphy.storage.paths import Paths, listed, short_names
from unigraphy.supervised.fewshot import LlmSettings
from unigraphy.supervised.methods import EXTRAS

NamedLlm: TypeAlias = str | Mapping[str, Any] | None
"""`provider/model`, or a dict with the keys that an LLM has in a job file."""

WORDS_PER_SECOND = 10_000  # roughly, in learning


def named_files(paths: Paths) -> dict[str, Location]:
    files = [file for path in listed(paths) for file in find_files(Location.parse(path)).values()]
    return dict(zip(short_names(files), files, strict=True))


def llm_settings_of(llm: NamedLlm, replies: PathLike) -> LlmSettings | None:
    values = {"model": llm} if isinstance(llm, str) else llm
    return LlmSettings(check(Llm, values), Location.parse(replies)) if values else None


def method_names(methods: str | Sequence[str]) -> list[str]:
    return list(dict.fromkeys(",".join(listed(methods)).casefold().replace(",", " ").split()))


def check_one_test(model: object, test: Sequence) -> None:
    if model and test:
        raise UserError("a stored model is scored on the files that you name. Leave out `test`.")


def run_folds(methods: Sequence[str], words: int, calls: Sequence[Callable[[], Any]]) -> list:
    """Make the calls, each of which learns from about so many words."""
    from unigraphy.pipelines.engines import Task, open_engine

    is_alone = EXTRAS.keys() & methods  # a network takes every core, and an LLM has a rate to keep
    with open_engine(workers=1 if is_alone else None) as engine:
        return engine.map("folds", [Task(call, seconds=words / WORDS_PER_SECOND) for call in calls])

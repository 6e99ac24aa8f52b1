"""What the calls that learn normalizers and taggers share."""

from collections.abc import Callable, Sequence
from typing import Any

from unigraphy.jobs.paths import Paths, listed, short_names
from unigraphy.learning.fewshot import Asker
from unigraphy.learning.methods import EXTRAS
from unigraphy.readers.discovery import find_files
from unigraphy.schemas.checking import check
from unigraphy.schemas.llm import Llm
from unigraphy.storage import Location, PathLike

NamedLlm = str | dict[str, Any] | None
"""As a job file names one."""


def named_files(paths: Paths) -> dict[str, Location]:
    files = [file for path in listed(paths) for file in find_files(Location.parse(path)).values()]
    return dict(zip(short_names(files), files, strict=True))


def asker_for(llm: NamedLlm, replies: PathLike) -> Asker | None:
    values = {"model": llm} if isinstance(llm, str) else llm
    return Asker(check(Llm, values), Location.parse(replies)) if values else None


def method_names(methods: str | Sequence[str]) -> list[str]:
    return list(dict.fromkeys(",".join(listed(methods)).casefold().replace(",", " ").split()))


def run_folds(methods: Sequence[str], seconds: float, calls: Sequence[Callable[[], Any]]) -> list:
    from unigraphy.pipelines.engines import Task, open_engine

    is_alone = EXTRAS.keys() & methods  # a network takes every core, and an LLM has a rate to keep
    with open_engine(workers=1 if is_alone else None) as engine:
        return engine.map("folds", [Task(call, seconds=seconds) for call in calls])

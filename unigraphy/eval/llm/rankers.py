"""The LLMs and the pasted rankings that stand beside a job's models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from unigraphy.errors import UserError, unknown
from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.llm.judges import Estimate, Judge, estimate, rankings, score_judges, score_pasted
from unigraphy.eval.llm.protocols import LABELS, PAPER
from unigraphy.formats.decoding import read_text
from unigraphy.results import Grid, Results, Section
from unigraphy.schemas.job import Pasted
from unigraphy.schemas.llm import Llm
from unigraphy.schemas.scores import Scores
from unigraphy.storage import Location


class Estimates(Results[Estimate]):
    """For each LLM, the replies that are stored, and the requests and tokens that it still needs."""

    def sections(self) -> list[Section]:
        rows = [(name, *(f"{count:,}" for count in counts)) for name, *counts in self]
        return [Grid(("LLM", "Replies stored", "Requests", "Tokens, roughly"), rows)]


@dataclass(frozen=True)
class LlmRankers:
    judges: Sequence[Judge]
    pasted: Sequence[Scores]
    benchmarks: Sequence[Benchmark]
    replies: Location

    @classmethod
    def of(
        cls,
        llms: Sequence[Llm],
        pasted: Sequence[Pasted],
        benchmarks: Sequence[Benchmark],
        replies: Location,
        base: Location | None = None,
    ) -> Self:
        """Everything is read and checked here, before any work or spending."""
        judges = [Judge(llm, _template(llm, base)) for llm in llms]
        scores = [_pasted(entry, benchmarks, base) for entry in pasted]
        names = [llm.label for llm in llms]
        if len(set(names)) < len(names):
            raise UserError(f"two LLMs are called {max(names, key=names.count)}. Give one a `name`.")
        if judges:
            rankings(benchmarks)
        return cls(judges, scores, benchmarks, replies)

    def estimates(self) -> Estimates:
        return Estimates(estimate(judge, self.benchmarks, self.replies) for judge in self.judges)

    def score(self) -> tuple[Scores, dict[str, str]]:
        scores, failures = score_judges(self.judges, self.benchmarks, self.replies)
        return Scores.join([scores, *self.pasted]), failures


def _template(llm: Llm, base: Location | None) -> str:
    if not llm.prompt:
        return PAPER if llm.protocol == "paper" else LABELS
    template = read_text(file := Location.parse(llm.prompt, base), 1 << 20)
    if "{reference}" not in template or "{candidates}" not in template:
        raise UserError(f"{file} must hold {{reference}} and {{candidates}}.")
    return template.strip()


def _pasted(entry: Pasted, benchmarks: Sequence[Benchmark], base: Location | None) -> Scores:
    file, by_name = Location.parse(entry.path, base), {one.name: one for one in rankings(benchmarks)}
    if not entry.benchmark and len(by_name) > 1:
        raise UserError(f"say which benchmark {file} ranks: {', '.join(by_name)}.")
    if (name := entry.benchmark or next(iter(by_name))) not in by_name:
        raise UserError(unknown("benchmark", name, by_name))
    return score_pasted(entry.name or file.name, file, by_name[name])

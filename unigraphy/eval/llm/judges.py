"""Scores for LLMs, and for rankings pasted from a chat."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unigraphy.errors import UserError
from unigraphy.eval.benchmarks import Benchmark, Block, Ranking
from unigraphy.eval.llm.protocols import Question, orders
from unigraphy.eval.metrics import kendall_tau
from unigraphy.eval.scoring import score_measures
from unigraphy.formats.rows import read_rows
from unigraphy.llm.client import Client, run_blocking
from unigraphy.llm.replies import Reply, likely_tokens, reply_file
from unigraphy.progress import Advance, track
from unigraphy.schemas.llm import Llm
from unigraphy.schemas.scores import Scores
from unigraphy.storage import Location

ATTEMPTS = 2
ANSWER_TOKENS = 20  # beside any texts that the answer repeats


@dataclass(frozen=True)
class Judge:
    llm: Llm
    template: str

    def questions(self, benchmark: Ranking) -> list[tuple[Question, np.ndarray]]:
        """Each block in each of its orders, with the gold ranks of the texts as they are shown."""
        found = []
        for block in benchmark.blocks:
            reference, texts = _texts(benchmark, block)
            for order in orders(texts, self.llm.orders):
                question = Question(reference, [texts[at] for at in order], self.llm.protocol == "labels")
                found.append((question, block.ranks[order]))
        return found


class Estimate(NamedTuple):
    llm: str
    stored: int
    requests: int
    tokens: int


def estimate(judge: Judge, benchmarks: Sequence[Benchmark], replies: Location) -> Estimate:
    """What is still to be asked, if every answer is a permutation and the model does not think aloud."""
    prompts = {one.prompt(judge.template) for b in rankings(benchmarks) for one, _ in judge.questions(b)}
    new = [prompt for prompt in prompts if not reply_file(replies, judge.llm, prompt, 0).is_file()]
    tokens = sum(map(likely_tokens, new)) * (1 + (judge.llm.protocol == "paper")) + ANSWER_TOKENS * len(new)
    return Estimate(judge.llm.label, len(prompts) - len(new), len(new), tokens)


def rankings(benchmarks: Sequence[Benchmark]) -> list[Ranking]:
    if found := [benchmark for benchmark in benchmarks if isinstance(benchmark, Ranking)]:
        return found
    raise UserError("LLMs and pasted rankings need a benchmark of blocks to rank.")


def score_judges(
    judges: Sequence[Judge], benchmarks: Sequence[Benchmark], replies: Location
) -> tuple[Scores, dict[str, str]]:
    """The scores, and why each of the other LLMs has none. One's failure does not stop the others."""
    if not judges:
        return Scores(), {}
    ranked, scores, failures = rankings(benchmarks), [], {}

    async def judge_one(judge: Judge, advance: Advance) -> list[Scores]:
        client, found = Client(judge.llm, replies), []
        try:
            for benchmark in ranked:
                found.append(await _score(judge, benchmark, client, advance))
        except UserError as error:
            failures[judge.llm.label] = str(error)
        finally:
            await client.close()
        return found

    async def judge_all() -> None:
        with track("LLMs", sum(judge.llm.orders for judge in judges) * sum(map(len, ranked))) as advance:
            for found in await asyncio.gather(*(judge_one(judge, advance) for judge in judges)):
                scores.extend(found)

    run_blocking(judge_all())
    return Scores.join(scores), dict(sorted(failures.items()))


async def _score(judge: Judge, benchmark: Ranking, client: Client, advance: Advance) -> Scores:
    async def answer(prompt: str, question: Question) -> tuple[list[int] | None, Reply]:
        for attempt in range(ATTEMPTS):
            reply = await client.ask(prompt, attempt)
            if order := question.order(reply.answer):
                break
        advance()
        return order, reply

    questions = [(one.prompt(judge.template), one, ranks) for one, ranks in judge.questions(benchmark)]
    distinct = {prompt: question for prompt, question, _ in questions}
    tasks = {prompt: asyncio.create_task(answer(prompt, question)) for prompt, question in distinct.items()}
    await asyncio.gather(*tasks.values(), return_exceptions=True)
    found, replies = zip(*(tasks[prompt].result() for prompt, _, _ in questions), strict=True)
    taus = np.array([_tau(order, ranks) for order, (_, _, ranks) in zip(found, questions, strict=True)])
    answered = (
        f"{', '.join(sorted({reply.model for reply in replies}))}, {max(reply.day for reply in replies)}"
    )
    measures = taus.reshape(-1, judge.llm.orders).mean(axis=1)
    return score_measures(
        judge.llm.label, benchmark, measures, invalid=found.count(None), answered_by=answered
    )


def score_pasted(name: str, file: Location, benchmark: Ranking) -> Scores:
    """A table of `block` and `reply`, or of `block`, `candidate` and `rank`."""
    by_block, block_name = defaultdict(list), ""
    for row in read_rows(file, (("block", "reply"), ("block", "candidate", "rank"))):
        block_name = row.cells.get("block") or block_name or row["block"]
        by_block[block_name].append(row)
    if odd := sorted(by_block.keys() ^ {block.name for block in benchmark.blocks}):
        raise UserError(f"block {odd[0]} is in only one of {file} and {benchmark.name}.")
    found = []
    for block in benchmark.blocks:
        rows = by_block[block.name]
        if "reply" in rows[0].cells:
            lines = [row["reply"] for row in rows]
        else:
            is_order = len({row.number("rank") for row in rows}) == len(rows)
            lines = [row["candidate"] for row in sorted(rows, key=lambda row: row.number("rank")) if is_order]
        found.append(Question(*_texts(benchmark, block), is_labelled=False).order("\n".join(lines)))
    taus = np.array([_tau(order, block.ranks) for order, block in zip(found, benchmark.blocks, strict=True)])
    return score_measures(name, benchmark, taus, invalid=found.count(None), answered_by="pasted")


def _texts(benchmark: Ranking, block: Block) -> tuple[str, list[str]]:
    return benchmark.texts[block.reference], [benchmark.texts[at] for at in block.candidates]


def _tau(order: list[int] | None, ranks: np.ndarray) -> float:
    return kendall_tau(-np.argsort(order).astype(float), ranks) if order else 0

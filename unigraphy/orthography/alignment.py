"""Which letters of the original each letter of the output stands for, and which rules made it."""

from collections.abc import Collection
from dataclasses import dataclass

from unigraphy.orthography.normalizer import Normalizer, split_comments
from unigraphy.orthography.rules import Span, Step
from unigraphy.orthography.tokenizer import CLOSING, mark_quotes


@dataclass(frozen=True)
class Change:
    span: Span
    """Where the word stands in the original."""
    word: str
    output: str
    steps: list[Step]


@dataclass(frozen=True)
class Alignment:
    original: str
    output: str
    origins: list[Span]
    """`output[i]` stands for `original[slice(*origins[i])]`."""
    changes: list[Change]

    def explanation(self) -> str:
        """The output, then each changed word, with the letters that each rule replaced in brackets."""
        lines = [self.output]
        for change in self.changes:
            lines.append(f"  {change.word} → {change.output}")
            moves = [f"{step.marked} → {step.after}" for step in change.steps]
            width = max(map(len, moves), default=0)
            lines += [
                f"    {move:{width}}  {step.rule}" for move, step in zip(moves, change.steps, strict=True)
            ]
        return "\n".join(lines)


def align_with(normalizer: Normalizer, text: str, spared_lines: Collection[int] = ()) -> Alignment:
    output, changes, at, line = [], [], 0, 0
    origins: list[Span] = []
    for number, section in enumerate(split_comments(text)):
        parts = [section] if number % 2 else normalizer.tokenizer.split(mark_quotes(section))
        parts = [part.replace(CLOSING, "") for part in parts]
        respelt = normalizer.respell(parts[1::2])
        for place, part in enumerate(parts):
            new = respelt[place // 2] if place % 2 and line not in spared_lines else part
            if new == part:
                origins += ((start, start + 1) for start in range(at, at + len(part)))
            else:
                trace = normalizer.trace(part)
                spans = trace.origins if len(trace.origins) == len(new) else [(0, len(part))] * len(new)
                origins += ((at + start, at + end) for start, end in spans)
                changes.append(Change((at, at + len(part)), part, new, trace.steps))
            output.append(new)
            at, line = at + len(part), line + part.count("\n")
    return Alignment(text, "".join(output), origins, changes)

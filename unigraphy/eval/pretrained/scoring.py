"""Scores for anyone's model: as it is, and behind our normalizer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from unigraphy.embeddings.model import Coverage
from unigraphy.embeddings.store import load
from unigraphy.errors import UserError
from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.llm.judges import Estimate
from unigraphy.eval.pretrained.encoders import Encoder, encode_with
from unigraphy.eval.pretrained.finding import check_present, find, is_ours
from unigraphy.eval.scoring import score_measures, score_model, shares_of
from unigraphy.llm.embeddings import Embeddings
from unigraphy.llm.replies import likely_tokens
from unigraphy.orthography.normalizer import UNCHANGED, shared_normalizer
from unigraphy.schemas.job import PretrainedModel
from unigraphy.schemas.llm import EmbeddingsEndpoint
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.scores import Scores
from unigraphy.storage import Location, content_key


@dataclass(frozen=True)
class Pretrained:
    name: str
    model: Encoder | Location | PretrainedModel
    """A job's entry is looked for, from `base`, only when it is scored, since that may be a download."""
    profile: Profile
    targets: Sequence[str] = ()
    """The spellings to score it in, beside the texts as they are written."""
    base: Location | None = None

    def __post_init__(self) -> None:
        for target in self.targets:
            shared_normalizer(self.profile, target)

    @classmethod
    def stored(cls, entry: PretrainedModel, profile: Profile, base: Location) -> Self:
        check_present(entry.model, base)
        return cls(entry.name or entry.model, entry, profile, entry.normalize, base)

    @classmethod
    def served(cls, entry: EmbeddingsEndpoint, profile: Profile, replies: Location) -> Self:
        return cls(entry.label, Embeddings(entry, replies), profile, entry.normalize)

    def found(self) -> Encoder | Location:
        return find(self.model.model, self.base) if isinstance(self.model, PretrainedModel) else self.model

    def score(self, benchmarks: Sequence[Benchmark]) -> Scores:
        """A text that comes again, in another benchmark or another spelling, is encoded once."""
        model = self.found()
        if isinstance(model, Location) and is_ours(model):  # it has a normalizer of its own
            return score_model(self.name, load(model), benchmarks)
        asked = self._texts(benchmarks)
        distinct = list(dict.fromkeys(text for texts in asked.values() for text in texts))
        vectors, coverage = encode_with(model, distinct, shared_normalizer(self.profile, UNCHANGED).tokenizer)
        places, scores = {text: place for place, text in enumerate(distinct)}, []
        for (target, benchmark), texts in asked.items():
            rows = [places[text] for text in texts]
            counts = None if coverage is None else coverage[rows[: len(benchmark.texts)]].sum(axis=0)
            scores.append(
                score_measures(
                    self.name if target == UNCHANGED else f"{self.name} + {target}",
                    benchmark,
                    benchmark.measure(vectors[rows]),
                    coverage=None if counts is None else shares_of(Coverage(*map(int, counts))),
                    settings={"normalize": target},
                    learned_from=content_key(self.name),
                )
            )
        return Scores.join(scores)

    def estimate(self, benchmarks: Sequence[Benchmark]) -> list[Estimate]:
        """For an endpoint, what it would still be asked."""
        if not isinstance(self.model, Embeddings):
            return []
        texts = list({text: 0 for texts in self._texts(benchmarks).values() for text in texts})
        batches = self.model.batches(texts)
        tokens = sum(likely_tokens("".join(batch)) for batch in batches)
        return [Estimate(self.name, len(texts) - sum(map(len, batches)), len(batches), tokens)]

    def _texts(self, benchmarks: Sequence[Benchmark]) -> dict[tuple[str, Benchmark], list[str]]:
        """Translations are in another language, and are never respelt."""
        return {
            (target, one): [*self._respelt(one.texts, target), *one.translations]
            for target in (UNCHANGED, *self.targets)
            for one in benchmarks
        }

    def _respelt(self, texts: list[str], target: str) -> list[str]:
        return (
            texts if target == UNCHANGED else [*map(shared_normalizer(self.profile, target).normalize, texts)]
        )


def check_names(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        raise UserError(f"two models are called {max(names, key=names.count)}. Give one a `name`.")

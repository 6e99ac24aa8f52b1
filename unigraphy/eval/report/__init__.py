"""One HTML file, with no script and nothing to fetch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from unigraphy import __version__
from unigraphy.embeddings.model import Model
from unigraphy.eval.benchmarks import Benchmark, Parallel
from unigraphy.eval.naming import Names
from unigraphy.eval.report import grids, views
from unigraphy.eval.report.templating import render
from unigraphy.schemas.manifests import CorpusManifest
from unigraphy.schemas.scores import Effect, LeaderboardRow, verdict
from unigraphy.schemas.statistics import Statistics, WordTypes


@dataclass(frozen=True)
class Report:
    title: str
    corpus: CorpusManifest
    statistics: Statistics
    benchmarks: Sequence[Benchmark]
    leaderboard: Sequence[LeaderboardRow]
    effects: Sequence[Effect]
    shown: str | None
    model: Model | None
    """The one named by `shown`, whose words and retrieval are drawn."""
    failures: Mapping[str, str]
    seconds: Mapping[str, float]

    def html(self) -> str:
        helpers = {
            "by_dimension": grids.by_dimension,
            "raw_against_unified": grids.raw_against_unified,
            "names": Names(self.leaderboard),
            "verdict": verdict,
            "no_types": WordTypes(),
            "version": __version__,
        }
        parallel = [
            one
            for one in self.benchmarks
            if isinstance(one, Parallel) and len(one.varieties) <= views.MOST_VARIETIES
        ]
        retrieval = {one.name: views.retrieval_matrix(self.model, one) for one in parallel if self.model}
        words = views.word_map(self.model) if self.model else []
        return render("report.html", **vars(self), **helpers, retrieval=retrieval, words=words)

"""Writing a model or a corpus for other programs."""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from unigraphy.api.inputs import Rows, as_files
from unigraphy.api.options import ExportFormat
from unigraphy.embeddings import export as models
from unigraphy.embeddings.export.spellings import spelt_out
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import load
from unigraphy.errors import UserError, unknown
from unigraphy.eval.files import PAIRS
from unigraphy.eval.scoring import score_model
from unigraphy.jobs.publishing.cards import model_card
from unigraphy.jobs.sources import read_benchmarks
from unigraphy.pipelines.corpus import export as corpora
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.results import Grid, Result, Section
from unigraphy.schemas.job import BenchmarkFile
from unigraphy.schemas.scores import Score
from unigraphy.storage import Location, PathLike
from unigraphy.storage.ownership import check_free, user_named


@dataclass(frozen=True, repr=False)
class Exported(Result):
    """What `export` wrote. It works as the path of that."""

    out: Location
    losses: list[str] = field(default_factory=list)
    """What the format cannot hold."""
    scores: list[Score] = field(default_factory=list)
    """The model's, then the export's own."""
    translations: Location | None = None
    """The words of the model's translations, in the same format and the same space."""

    def __fspath__(self) -> str:
        return str(self.out)

    def records(self) -> list[dict[str, Any]]:
        return [score.model_dump() for score in self.scores]

    def sections(self) -> Iterator[Section]:
        yield f"Wrote {self.out}."
        if self.translations:
            yield f"Wrote {self.translations}, with the translations' words in the same space."
        yield from self.losses
        rows = [
            (score.benchmark, score.model, f"{score.score:.3f}", f"{score.low:.3f} to {score.high:.3f}")
            for score in sorted(self.scores, key=lambda score: score.benchmark)
        ]
        if rows:
            yield Grid(("Benchmark", "Model", "Score", "95% interval"), rows, text_columns=2)


def export(
    source: Model | PathLike, format: ExportFormat, out: PathLike, *, benchmarks: Rows = ()
) -> Exported:
    """Write a model or a corpus in another program's format. Nothing that exists is overwritten.

    Args:
        source: A model or a corpus, as the format requires, or its folder.
        format: `text`, `jsonl` and `conllu` are for a corpus, and the others for a model.
        out: The file to write; for `projector` and `model2vec`, the folder. The words of a model's
            translations go beside it: for `nahuatl.vec`, to `nahuatl.translations.vec`.
        benchmarks: Score the model and the export on these, to see what the format loses.
    """
    name, target = format.casefold(), Location.parse(out)
    if name not in (names := [*models.FORMATS, *corpora.FORMATS]):
        raise UserError(unknown("format", format, names))
    check_free(target)
    with as_files(benchmarks, "benchmark", PAIRS) as files:
        if name in corpora.FORMATS and files:
            raise UserError(f"{name} is a format for a corpus, which has no score. Leave out the benchmarks.")
        read = read_benchmarks([BenchmarkFile(path=file) for file in files])
    if name in corpora.FORMATS:
        if isinstance(source, Model):
            raise UserError(f"{name} is a format for a corpus. A model takes {', '.join(models.FORMATS)}.")
        with user_named(target):
            corpora.export_corpus(Corpus.open(source), name, target)
        return Exported(target)

    model, kind = source if isinstance(source, Model) else load(source), models.FORMATS[name]
    exported = spelt_out(model, kind.has_subwords, kind.has_weights)
    losses = {
        "the normalizer: it knows only the corpus's own spellings, in lower case": model.normalizer.rules,
        "the subwords: an unseen word has no vector": model.subwords and not kind.has_subwords,
        "the words' weights in a text": model.settings.pooling != "mean" and not kind.has_weights,
    }
    lost = [f"This format cannot hold {loss}." for loss, applies in losses.items() if applies]
    export_scores = score_model(f"as {name}", exported, read).scores
    beside = _beside(target) if exported.translations else None
    with user_named(beside) if beside else nullcontext(), user_named(target):
        kind.write(exported, target)
        if beside:
            kind.write(exported.side(translation=True), beside)
        if kind.has_card:
            (target / "README.md").write_bytes(model_card(model, target.name, export_scores, lost).encode())
    label = source.name if isinstance(source, Model) else os.fspath(source)
    return Exported(target, lost, score_model(label, model, read).scores + export_scores, beside)


def _beside(target: Location) -> Location:
    name = PurePosixPath(target.name)
    return target.parent / f"{name.stem}.translations{name.suffix}"

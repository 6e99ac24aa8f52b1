"""Writing a model or a corpus for other programs."""

from dataclasses import dataclass, field

from unigraphy.embeddings import export as models
from unigraphy.embeddings.export.spellings import spelt_out
from unigraphy.embeddings.store import find_model, load
from unigraphy.errors import UserError, unknown
from unigraphy.eval.scoring import score_model
from unigraphy.jobs.paths import Paths, listed
from unigraphy.jobs.publishing.cards import model_card
from unigraphy.jobs.resolve import read_benchmarks
from unigraphy.pipelines.corpus import export as corpora
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.schemas.job import BenchmarkFile
from unigraphy.schemas.manifests import ModelManifest
from unigraphy.schemas.scores import Score
from unigraphy.storage import Location, PathLike
from unigraphy.storage.ownership import check_free, user_named


@dataclass(frozen=True)
class Exported:
    out: Location
    losses: list[str] = field(default_factory=list)
    """What the format cannot hold."""
    scores: list[Score] = field(default_factory=list)
    """The model's, then the export's own."""


def export(source: PathLike, format: str, out: PathLike, *, benchmarks: Paths = ()) -> Exported:
    """`source` is a model or a corpus, as the format requires. Nothing that exists is overwritten."""
    form, target = format.casefold(), Location.parse(out)
    if form not in (names := [*models.FORMATS, *corpora.FORMATS]):
        raise UserError(unknown("format", format, names))
    check_free(target)
    if form in corpora.FORMATS:
        if listed(benchmarks):
            raise UserError(f"{form} is a format for a corpus, which has no score. Leave out the benchmarks.")
        with user_named(target):
            corpora.export_corpus(Corpus.open(source), form, target)
        return Exported(target)

    folder, kind = find_model(source), models.FORMATS[form]
    model, read = load(folder), read_benchmarks([BenchmarkFile(path=path) for path in listed(benchmarks)])
    exported = spelt_out(model, kind.has_subwords, kind.has_weights)
    losses = {
        "the normalizer: it knows only the corpus's own spellings, in lower case": model.normalizer.rules,
        "the subwords: an unseen word has no vector": model.subwords and not kind.has_subwords,
        "the words' weights in a text": model.settings.pooling != "mean" and not kind.has_weights,
    }
    lost = [f"This format cannot hold {loss}." for loss, applies in losses.items() if applies]
    own = score_model(f"as {form}", exported, read).scores
    with user_named(target):
        kind.write(exported, target)
        if form == "model2vec":
            card = model_card(ModelManifest.of(folder), target.name, own, lost)
            (target / "README.md").write_bytes(card.encode())
    return Exported(target, lost, score_model(str(source), model, read).scores + own)

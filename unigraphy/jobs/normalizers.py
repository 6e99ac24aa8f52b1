"""Learning and scoring normalizers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from unigraphy.errors import UserError, unknown
from unigraphy.eval.normalizers import ALL, BASELINES, Trial, scores, study, tally
from unigraphy.jobs.learning import NamedLlm, asker_for, method_names, named_files, run_folds
from unigraphy.jobs.paths import Paths, listed
from unigraphy.learning.store import check_free, save_learned
from unigraphy.orthography.learned import corrector
from unigraphy.orthography.learned.corrector import METHODS, Corrector
from unigraphy.orthography.learned.lesson import Lesson
from unigraphy.orthography.learned.pairs import Passage, read_pairs
from unigraphy.readers.formats import read_texts
from unigraphy.schemas.checking import check
from unigraphy.schemas.job import column_name
from unigraphy.schemas.learning import Tuning
from unigraphy.schemas.manifests import NormalizerManifest
from unigraphy.schemas.studies import NormalizerStudy
from unigraphy.storage import Location, PathLike

WORDS_PER_SECOND = 10_000


def learn_normalizer(
    pairs: Paths,
    out: PathLike,
    *,
    method: str = "ngram",
    original: str | None = None,
    standard: str | None = None,
    lexicon: Paths = (),
    only: str | Sequence[str] = (),
    **tuning: Any,
) -> Location:
    """Learn from files of pairs into the folder `out`. docs/learning.md describes the options."""
    kind, folder, settings = METHODS[method.casefold()], Location.parse(out), check(Tuning, tuning)
    passages = _chosen(_read(pairs, original, standard), listed(only))
    lesson = Lesson([own.units for own in passages], _standard_texts(lexicon), settings)
    check_free(folder, NormalizerManifest.kind())
    words = sum(map(len, lesson.passages))
    save_learned(kind.learn(lesson), folder, NormalizerManifest, method=method.casefold(), words=words)
    return folder


def load_normalizer(folder: PathLike, *, llm: NamedLlm = None, replies: PathLike = "replies") -> Corrector:
    """Open what `learn_normalizer` wrote."""
    return corrector.open_corrector(Location.parse(folder), asker_for(llm, replies))


def evaluate_normalizers(
    pairs: Paths,
    *,
    methods: str | Sequence[str] = "ngram",
    folds: int = 10,
    test: Paths = (),
    model: PathLike | None = None,
    original: str | None = None,
    standard: str | None = None,
    lexicon: Paths = (),
    llm: NamedLlm = None,
    replies: PathLike = "replies",
    **tuning: Any,
) -> NormalizerStudy:
    """Score methods in folds of `pairs`, or on `test`; or score a stored `model` on `pairs`."""
    names, passages = method_names(methods) or ["ngram"], _read(pairs, original, standard)
    trial = Trial(Lesson([], _standard_texts(lexicon), check(Tuning, tuning)), asker_for(llm, replies))
    if model and listed(test):
        raise UserError("a stored model is scored on the files that you name. Leave out `test`.")
    if model:
        own = tally(str(model), load_normalizer(model, llm=llm, replies=replies).model, passages, None)
        found = scores([trial(BASELINES[:1], [], passages), own], "")
    elif listed(test):
        found = scores([trial([*BASELINES, *names], passages, _read(test, original, standard))], ALL)
    else:
        seconds = sum(len(own.units) for own in passages) / WORDS_PER_SECOND
        return study(passages, names, folds, trial, partial(run_folds, names, seconds))
    return NormalizerStudy(scores=found, groups={}, recommended=[])


def _read(pairs: Paths, original: str | None, standard: str | None) -> list[Passage]:
    files = named_files(pairs)
    return [own for name, file in files.items() for own in read_pairs(file, name, original, standard)]


def _chosen(passages: list[Passage], only: Sequence[str]) -> list[Passage]:
    names = {column_name(name): name for own in passages for name in (own.source, own.variety) if name}
    wanted = {*map(column_name, only)}
    if absent := wanted - names.keys():
        raise UserError(unknown("source or variety", min(absent), names))
    chosen = {names[name] for name in wanted}
    return [own for own in passages if not only or chosen & {own.source, own.variety}]


def _standard_texts(lexicon: Paths) -> list[str]:
    return [
        " ".join(text.lower().split()) for file in named_files(lexicon).values() for text in read_texts(file)
    ]

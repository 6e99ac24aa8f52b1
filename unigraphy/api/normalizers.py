"""Learning and scoring normalizers."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack

from unigraphy.api.inputs import Rows, as_files, folder_for
from unigraphy.api.options import HyperparameterArguments, NormalizerMethod
from unigraphy.api.signatures import given, takes
from unigraphy.api.supervised import (
    NamedLlm,
    check_one_test,
    llm_settings_of,
    method_names,
    named_files,
    run_folds,
)
from unigraphy.errors import UserError, unknown
from unigraphy.eval.normalizers import ALL, BASELINES, Trial, scores, study, tally
from unigraphy.formats.readers import read_texts
from unigraphy.orthography.learned.data import TrainingData
from unigraphy.orthography.learned.normalizer import METHODS, LearnedNormalizer, open_normalizer
from unigraphy.orthography.learned.pairs import Passage, read_pairs
from unigraphy.schemas.checking import check
from unigraphy.schemas.hyperparameters import Hyperparameters
from unigraphy.schemas.manifests import NormalizerManifest
from unigraphy.schemas.sources import column_name
from unigraphy.schemas.studies import NormalizerStudy
from unigraphy.storage import Location, PathLike
from unigraphy.storage.paths import listed
from unigraphy.supervised.store import check_free, save_learned


@takes(Hyperparameters)
def learn_normalizer(
    pairs: Rows,
    out: PathLike | None = None,
    *,
    method: NormalizerMethod = "ngram",
    original: str | None = None,
    standard: str | None = None,
    lexicon: Rows = (),
    only: str | Sequence[str] = (),
    **hyperparameters: Unpack[HyperparameterArguments],
) -> LearnedNormalizer:
    """Learn a spelling from pairs of words or of sentences. The result also works as its folder's path.

    Args:
        pairs: Files of pairs; or a table, or a list of `(original, standard)`.
        out: The normalizer's folder. Without it, that is a temporary one until Python ends.
        method: A joint n-gram model, T5, or examples for an LLM. The last two are baselines.
        original: The column of original forms, if it has no usual name.
        standard: The column of standard forms, if it has no usual name.
        lexicon: More words or text in the standard spelling.
        only: Learn from these varieties or sources alone.
    """
    kind, folder = METHODS[method.casefold()], folder_for(out)
    checked = check(Hyperparameters, given(hyperparameters))
    passages = _chosen(_read(pairs, original, standard), listed(only))
    data = TrainingData([passage.units for passage in passages], _standard_texts(lexicon), checked)
    check_free(folder, NormalizerManifest.kind())
    model, words = kind.learn(data), sum(map(len, data.passages))
    save_learned(model, folder, NormalizerManifest, method=method.casefold(), words=words)
    return LearnedNormalizer(model, folder)


def load_normalizer(
    folder: PathLike, *, llm: NamedLlm = None, replies: PathLike = "replies"
) -> LearnedNormalizer:
    """Open what `learn_normalizer` wrote.

    Args:
        folder: The normalizer's folder.
        llm: For the method `llm`, the LLM that follows its examples.
        replies: The folder where that LLM's replies are stored.
    """
    return open_normalizer(Location.parse(folder), llm_settings_of(llm, replies))


@takes(Hyperparameters)
def evaluate_normalizers(
    pairs: Rows,
    *,
    methods: NormalizerMethod | Sequence[NormalizerMethod] = "ngram",
    folds: int = 10,
    test: Rows = (),
    model: PathLike | None = None,
    original: str | None = None,
    standard: str | None = None,
    lexicon: Rows = (),
    llm: NamedLlm = None,
    replies: PathLike = "replies",
    **hyperparameters: Unpack[HyperparameterArguments],
) -> NormalizerStudy:
    """Score normalizers beside two baselines, and find which texts should share one.

    Args:
        pairs: Files of pairs; or a table, or a list of `(original, standard)`.
        methods: Those to learn and score.
        folds: How many folds each text is cut into.
        test: Pairs to test on, in place of the folds.
        model: A learned normalizer to score on `pairs`, in place of learning any.
        original: The column of original forms, if it has no usual name.
        standard: The column of standard forms, if it has no usual name.
        lexicon: More words or text in the standard spelling.
        llm: For the method `llm`, the LLM that follows the examples.
        replies: The folder where that LLM's replies are stored.
    """
    names, passages = method_names(methods) or ["ngram"], _read(pairs, original, standard)
    check_one_test(model, held_out := _read(test, original, standard))
    data = TrainingData([], _standard_texts(lexicon), check(Hyperparameters, given(hyperparameters)))
    trial = Trial(data, llm_settings_of(llm, replies))
    if model:
        stored = tally(str(model), load_normalizer(model, llm=llm, replies=replies).model, passages, None)
        found = scores([trial(BASELINES[:1], [], passages), stored], "")
    elif held_out:
        found = scores([trial([*BASELINES, *names], passages, held_out)], ALL)
    else:
        words = sum(len(passage.units) for passage in passages)
        return study(passages, names, folds, trial, partial(run_folds, names, words))
    return NormalizerStudy(scores=found, groups={}, recommended=[])


def _read(pairs: Rows, original: str | None, standard: str | None) -> list[Passage]:
    with as_files(pairs, "pairs", ("original", "standard")) as paths:
        files = named_files(paths).items()
        return [passage for name, file in files for passage in read_pairs(file, name, original, standard)]


def _chosen(passages: list[Passage], only: Sequence[str]) -> list[Passage]:
    if not passages:
        raise UserError("name at least one file of pairs, or give some pairs.")
    names = {
        column_name(name): name for passage in passages for name in (passage.source, passage.variety) if name
    }
    wanted = {*map(column_name, only)}
    if absent := wanted - names.keys():
        raise UserError(unknown("source or variety", min(absent), names))
    chosen = {names[name] for name in wanted}
    return [passage for passage in passages if not only or chosen & {passage.source, passage.variety}]


def _standard_texts(lexicon: Rows) -> list[str]:
    with as_files(lexicon, "lexicon") as paths:
        return [
            " ".join(text.lower().split())
            for file in named_files(paths).values()
            for text in read_texts(file)
        ]

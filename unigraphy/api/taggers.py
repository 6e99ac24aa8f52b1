"""Learning, scoring and applying taggers, for parts of speech or for languages."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Literal, Unpack

from unigraphy.api.inputs import Rows, as_files, folder_for
from unigraphy.api.options import HyperparameterArguments, TaggerMethod
from unigraphy.api.signatures import given, takes
from unigraphy.api.supervised import (
    NamedLlm,
    check_one_test,
    llm_settings_of,
    method_names,
    named_files,
    run_folds,
)
from unigraphy.errors import UserError
from unigraphy.eval.folds import folds_of
from unigraphy.eval.taggers import PAPER, Trial, study, tally
from unigraphy.formats.decoding import file_blocks
from unigraphy.formats.sniffing import detect
from unigraphy.orthography.profile import load_profile
from unigraphy.schemas.checking import check
from unigraphy.schemas.hyperparameters import Hyperparameters
from unigraphy.schemas.manifests import TaggerManifest
from unigraphy.schemas.studies import TaggerStudy
from unigraphy.storage import Location, PathLike
from unigraphy.storage.paths import Paths, listed
from unigraphy.supervised.store import check_free, save_learned
from unigraphy.tagging import tagger
from unigraphy.tagging.data import Tagged, TrainingData
from unigraphy.tagging.sentences import Word, as_conllu
from unigraphy.tagging.tagged import read_tagged
from unigraphy.tagging.tagger import Tagger

MOST_TAGS = 1000


@takes(Hyperparameters)
def learn_tagger(
    files: Rows,
    out: PathLike | None = None,
    *,
    method: TaggerMethod = "crf",
    lid: bool = False,
    labels: str | None = None,
    word: str | None = None,
    profile: PathLike = "nahuatl",
    **hyperparameters: Unpack[HyperparameterArguments],
) -> Tagger:
    """Learn a tagger from tagged sentences. The result also works as its folder's path.

    Args:
        files: CoNLL-U, or tables of sentence, word and tag; or a list of sentences, each of `(word, tag)`.
        out: The tagger's folder. Without it, that is a temporary one until Python ends.
        method: A CRF, a transformer, examples for an LLM, or a baseline or search of Sierra Martínez et al.
        lid: The tags are languages, not parts of speech.
        labels: The tags' column. In CoNLL-U it is `upos`, `xpos`, or a feature.
        word: The words' column.
        profile: The language's rules, by which spellings of one word share what is learned.
    """
    folder, name = folder_for(out), method.casefold()
    sentences, is_treebank = _read(files, lid, labels, word)
    data = _training_data(sentences, profile, hyperparameters)
    check_free(folder, TaggerManifest.kind())
    model = tagger.learn(name, data)
    save_learned(
        model,
        folder,
        TaggerManifest,
        method=name.partition(":")[0],
        field=_field(lid, labels if is_treebank else None),
        tags=data.tags,
        words=sum(map(len, data.numbers)),
    )
    return Tagger(model, TaggerManifest.of(folder), folder)


def load_tagger(folder: PathLike, *, llm: NamedLlm = None, replies: PathLike = "replies") -> Tagger:
    """Open what `learn_tagger` wrote.

    Args:
        folder: The tagger's folder.
        llm: For the method `llm`, the LLM that follows its examples.
        replies: The folder where that LLM's replies are stored.
    """
    return tagger.open_tagger(Location.parse(folder), llm_settings_of(llm, replies))


@takes(Hyperparameters)
def evaluate_taggers(
    files: Rows,
    *,
    methods: TaggerMethod | Sequence[TaggerMethod | Literal["paper"]] = (),
    folds: int | Literal["source", "leave-one-out"] = 10,
    runs: int = 30,
    test: Rows = (),
    model: PathLike | None = None,
    lid: bool = False,
    labels: str | None = None,
    word: str | None = None,
    profile: PathLike = "nahuatl",
    llm: NamedLlm = None,
    replies: PathLike = "replies",
    **hyperparameters: Unpack[HyperparameterArguments],
) -> TaggerStudy:
    """Score taggers side by side, and test their differences.

    Args:
        files: CoNLL-U, or tables of sentence, word and tag; or a list of sentences, each of `(word, tag)`.
        methods: Those to learn and score. `paper` stands for Sierra Martínez et al.'s sixteen searches. The
            default is `crf` and `frequent`, and for parts of speech `exact` and `paper` too.
        folds: How many folds, or one for each source or for each sentence.
        runs: How often each random search is repeated.
        test: Tagged sentences to test on, in place of the folds.
        model: A learned tagger to score on `files`, in place of learning any.
        lid: The tags are languages, not parts of speech.
        labels: The tags' column. In CoNLL-U it is `upos`, `xpos`, or a feature.
        word: The words' column.
        profile: The language's rules, by which spellings of one word share what is learned.
        llm: For the method `llm`, the LLM that follows the examples.
        replies: The folder where that LLM's replies are stored.
    """
    asked = method_names(methods) or (["crf", "frequent"] if lid else ["crf", "frequent", "exact", "paper"])
    names = [name for method in asked for name in (PAPER if method == "paper" else [method])]
    if runs < 1:
        raise UserError(f"runs must be at least 1, not {runs}.")
    trial = Trial(names, runs, llm_settings_of(llm, replies))
    data = _training_data(_read(files, lid, labels, word)[0], profile, hyperparameters)
    check_one_test(model, held_out := _read(test, lid, labels, word)[0])
    if model:
        stored = load_tagger(model, llm=llm, replies=replies)
        return study([{str(model): tally(stored.model, data.sentences, None)}], trial)
    if held_out:
        return study([trial(data, held_out)], trial)
    numbers = folds_of([sentence.source for sentence in data.sentences], folds)
    calls = [partial(trial.on_fold, data, numbers, fold) for fold in sorted(set(numbers))]
    return study(run_folds(names, sum(map(len, data.numbers)), calls), trial)


def tag_files(files: Paths, model: Tagger | PathLike, *, encoding: str | None = None) -> Iterator[str]:
    """Tag files, and give each sentence as CoNLL-U.

    Args:
        files: Each has a sentence on each line, and spaces between its words. `-` is standard input.
        model: A tagger, or its folder.
        encoding: The files' encoding, if it is not detected.
    """
    opened, number = model if isinstance(model, Tagger) else load_tagger(model), 0
    for file in listed(files):
        for block in file_blocks(file, encoding):
            sentences = [words for line in block.split("\n") if (words := line.split())]
            for words, tags in zip(sentences, opened.tag(sentences), strict=True):
                number += 1
                tagged = [
                    Word(word, {opened.manifest.field: tag}) for word, tag in zip(words, tags, strict=True)
                ]
                yield as_conllu({"sent_id": str(number), "text": " ".join(words)}, tagged)


def _field(lid: bool, labels: str | None) -> str:
    """Where CoNLL-U has the tags."""
    if labels and labels.upper() in ("UPOS", "XPOS"):
        return labels.upper()
    return labels or ("Lang" if lid else "UPOS")


def _read(files: Rows, lid: bool, labels: str | None, word: str | None) -> tuple[list[Tagged], bool]:
    """The sentences, and whether they all come from CoNLL-U."""
    if isinstance(files, list | tuple) and all(isinstance(sentence, list) for sentence in files):
        files = [(number, *pair) for number, sentence in enumerate(files) for pair in sentence]
    with as_files(files, "sentences", ("sentence", "word", "tag")) as paths:
        found = named_files(paths)
        read = (read_tagged(file, name, _field(lid, labels), word, labels) for name, file in found.items())
        return [sentence for some in read for sentence in some], {*map(detect, found.values())} == {"conllu"}


def _training_data(sentences: list[Tagged], profile: PathLike, hyperparameters: Any) -> TrainingData:
    if not sentences:
        raise UserError("name at least one file of tagged sentences, or give some sentences.")
    data = TrainingData(sentences, load_profile(profile), check(Hyperparameters, given(hyperparameters)))
    if len(data.tags) > MOST_TAGS:
        raise UserError(f"there are {len(data.tags):,} tags, and the limit is {MOST_TAGS:,}. See --labels.")
    return data

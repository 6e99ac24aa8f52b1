"""Learning, scoring and applying taggers, for parts of speech or for languages."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from unigraphy.annotation import tagger
from unigraphy.annotation.lesson import Lesson, Tagged
from unigraphy.annotation.sentences import Word, as_conllu
from unigraphy.annotation.tagged import read_tagged
from unigraphy.annotation.tagger import Tagger
from unigraphy.errors import UserError
from unigraphy.eval.folds import folds_of
from unigraphy.eval.taggers import PAPER, Trial, study, tally
from unigraphy.jobs.learning import NamedLlm, asker_for, method_names, named_files, run_folds
from unigraphy.jobs.paths import Paths, listed
from unigraphy.learning.store import check_free, save_learned
from unigraphy.orthography.profile import load_profile
from unigraphy.readers.decoding import file_blocks
from unigraphy.readers.formats import format_of
from unigraphy.schemas.checking import check
from unigraphy.schemas.learning import Tuning
from unigraphy.schemas.manifests import TaggerManifest
from unigraphy.schemas.studies import TaggerStudy
from unigraphy.storage import Location, PathLike

MOST_TAGS = 1000
WORDS_PER_SECOND = 10_000


def learn_tagger(
    files: Paths,
    out: PathLike,
    *,
    method: str = "crf",
    lid: bool = False,
    labels: str | None = None,
    word: str | None = None,
    profile: PathLike = "nahuatl",
    **tuning: Any,
) -> Location:
    """Learn from tagged sentences into the folder `out`. docs/tagging.md describes the options."""
    folder, method = Location.parse(out), method.casefold()
    lesson = _lesson(_read(files, lid, labels, word), profile, tuning)
    check_free(folder, TaggerManifest.kind())
    facts = {
        "field": _field(lid, labels if _is_treebank(files) else None),
        "tags": lesson.tags,
        "words": sum(map(len, lesson.numbers)),
    }
    save_learned(
        tagger.learn(method, lesson), folder, TaggerManifest, method=method.partition(":")[0], **facts
    )
    return folder


def load_tagger(folder: PathLike, *, llm: NamedLlm = None, replies: PathLike = "replies") -> Tagger:
    """Open what `learn_tagger` wrote."""
    return tagger.open_tagger(Location.parse(folder), asker_for(llm, replies))


def evaluate_taggers(
    files: Paths,
    *,
    methods: str | Sequence[str] = (),
    folds: int | str = 10,
    runs: int = 30,
    test: Paths = (),
    model: PathLike | None = None,
    lid: bool = False,
    labels: str | None = None,
    word: str | None = None,
    profile: PathLike = "nahuatl",
    llm: NamedLlm = None,
    replies: PathLike = "replies",
    **tuning: Any,
) -> TaggerStudy:
    """Score methods in folds of `files`, or on `test`; or score a stored `model` on `files`."""
    asked = method_names(methods) or ["crf", "frequent", *["exact", "paper"] * (not lid)]
    names = [name for own in asked for name in (PAPER if own == "paper" else [own])]
    if runs < 1:
        raise UserError(f"runs must be at least 1, not {runs}.")
    trial, lesson = (
        Trial(names, runs, asker_for(llm, replies)),
        _lesson(_read(files, lid, labels, word), profile, tuning),
    )
    if model and listed(test):
        raise UserError("a stored model is scored on the files that you name. Leave out `test`.")
    if model:
        stored = load_tagger(model, llm=llm, replies=replies)
        return study([{str(model): tally(stored.model, lesson.sentences, None)}], trial)
    if listed(test):
        return study([trial(lesson, _read(test, lid, labels, word))], trial)
    numbers = folds_of([sentence.source for sentence in lesson.sentences], folds)
    calls = [partial(trial.on_fold, lesson, numbers, fold) for fold in sorted(set(numbers))]
    return study(run_folds(names, sum(map(len, lesson.numbers)) / WORDS_PER_SECOND, calls), trial)


def tag_files(files: Sequence[PathLike], model: Tagger, encoding: str | None = None) -> Iterator[str]:
    """CoNLL-U, from files with a sentence on each line and spaces between its words."""
    number = 0
    for file in files:
        for block in file_blocks(file, encoding):
            sentences = [words for line in block.split("\n") if (words := line.split())]
            for words, tags in zip(sentences, model.tag(sentences), strict=True):
                number += 1
                tagged = [
                    Word(word, {model.manifest.field: tag}) for word, tag in zip(words, tags, strict=True)
                ]
                yield as_conllu({"sent_id": str(number), "text": " ".join(words)}, tagged)


def _field(lid: bool, labels: str | None) -> str:
    """Where CoNLL-U has the tags."""
    if labels and labels.upper() in ("UPOS", "XPOS"):
        return labels.upper()
    return labels or ("Lang" if lid else "UPOS")


def _is_treebank(files: Paths) -> bool:
    return all(format_of(file) == "conllu" for file in named_files(files).values())


def _read(files: Paths, lid: bool, labels: str | None, word: str | None) -> list[Tagged]:
    found = named_files(files).items()
    return [own for name, file in found for own in read_tagged(file, name, _field(lid, labels), word, labels)]


def _lesson(sentences: list[Tagged], profile: PathLike, tuning: dict[str, Any]) -> Lesson:
    lesson = Lesson(sentences, load_profile(profile), check(Tuning, tuning))
    if len(lesson.tags) > MOST_TAGS:
        raise UserError(f"there are {len(lesson.tags):,} tags, and the limit is {MOST_TAGS:,}. See --labels.")
    return lesson

"""Applying a learned normalizer to texts, which keep their case, spacing and punctuation."""

import re
import unicodedata
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, islice

from unigraphy.orthography.learned.data import Learned
from unigraphy.orthography.learned.units import TOKEN, Unit, covering
from unigraphy.orthography.normalizer import COMMENT
from unigraphy.orthography.rules import Span
from unigraphy.schemas.manifests import NormalizerManifest
from unigraphy.storage import Location
from unigraphy.supervised.batching import in_batches
from unigraphy.supervised.fewshot import LlmSettings
from unigraphy.supervised.methods import Methods
from unigraphy.supervised.store import pack, unpack

METHODS = Methods[Learned](
    "unigraphy.orthography.learned",
    {
        "ngram": "words.WordModel",
        "t5": "t5.T5",
        "llm": "examples.Examples",
        "memorized": "baselines.Memorized",
        "unchanged": "baselines.Unchanged",
    },
)
_ADDRESS = re.compile(r"://|www\.|\w@\w")


@dataclass(frozen=True)
class LearnedNormalizer:
    """A spelling that was learned from pairs. It works as the path of its `folder`."""

    model: Learned = field(repr=False)
    folder: Location | None = None

    def __fspath__(self) -> str:
        return str(self.folder)

    __str__ = __fspath__

    def normalize(self, text: str) -> str:
        """Respell a text line for line.

        Args:
            text: A string.
        """
        return "\n".join(self.correct(text.split("\n"), in_sequence=True))

    def correct(
        self, texts: Sequence[str], spared: Sequence[Sequence[Span]] | None = None, in_sequence: bool = False
    ) -> list[str]:
        """Respell each of several texts.

        Args:
            texts: A list of strings.
            spared: For each text, the spans of letters to leave alone.
            in_sequence: Whether the texts are a file's lines, several of which may form one sentence.
        """
        tokens = [[] if text.startswith(COMMENT) else list(TOKEN.finditer(text)) for text in texts]
        words = [[unicodedata.normalize("NFC", token[0].lower()) for token in matches] for matches in tokens]
        sentences = (
            [[word for at in places for word in words[at]] for places in _sentences(texts)]
            if in_sequence
            else words
        )
        by_text = covering([*chain.from_iterable(in_batches(self.model.units, sentences))], map(len, words))
        torn = [at for at, units in enumerate(by_text) if words[at] and not units]
        for at, units in zip(torn, in_batches(self.model.units, [words[at] for at in torn]), strict=True):
            by_text[at] = units
        return [*map(_rewrite, texts, tokens, by_text, spared or [()] * len(texts))]


def open_normalizer(folder: Location, llm_settings: LlmSettings | None) -> LearnedNormalizer:
    return LearnedNormalizer(METHODS.load(folder, NormalizerManifest.open(folder), llm_settings), folder)


def pack_normalizer(model: Learned, method: str) -> dict[str, str]:
    """As text, so that it can be stored inside a corpus or a model."""
    values, arrays = pack(model)
    return {"method": method, "values": values, "arrays": b64encode(arrays).decode()}


def unpack_normalizer(packed: Mapping[str, str]) -> LearnedNormalizer:
    kind, arrays = METHODS[packed["method"]], b64decode(packed["arrays"])
    return LearnedNormalizer(unpack(kind, packed["values"], arrays, "the copy of a learned normalizer"))


def _sentences(lines: Sequence[str]) -> Iterator[list[int]]:
    """Lines of one word each are running text if any word comes twice, and otherwise a word list."""
    for is_one_word, run in groupby(range(len(lines)), lambda at: len(lines[at].split()) == 1):
        places = list(run)
        is_running = is_one_word and len({lines[at] for at in places}) < len(places)
        yield from [places] if is_running else ([at] for at in places)


def _rewrite(text: str, tokens: list, units: Sequence[Unit], spared: Sequence[Span]) -> str:
    pieces, done, unread = list[str](), 0, iter(tokens)
    left_alone = {at for span in spared for at in range(*span)}
    for original, standard in units:
        matches = list(islice(unread, original.count(" ") + 1))
        start, end = matches[0].start(), matches[-1].end()
        is_same = standard == original or TOKEN.findall(standard) == original.split(" ")
        if not is_same and left_alone.isdisjoint(range(start, end)) and not _ADDRESS.search(original):
            pieces += text[done:start], _in_case(text[start:end], standard)
            done = end
    return "".join(pieces) + text[done:]


def _in_case(written: str, form: str) -> str:
    if written.isupper() and len(written) > 1:
        return form.upper()
    if next(filter(str.isalpha, written), "").isupper():
        return re.sub(r"[^\W\d_]", lambda first: first[0].upper(), form, count=1)
    return form

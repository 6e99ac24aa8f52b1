"""Applying a learned normalizer to texts, which keep their case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice

from unigraphy.learning.batching import in_batches
from unigraphy.learning.fewshot import Asker
from unigraphy.learning.methods import Methods
from unigraphy.orthography.learned.lesson import Learned
from unigraphy.orthography.learned.units import TOKEN, Unit, covering
from unigraphy.orthography.normalizer import COMMENT
from unigraphy.orthography.rules import Span
from unigraphy.schemas.manifests import NormalizerManifest
from unigraphy.storage import Location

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
class Corrector:
    model: Learned

    def normalize(self, text: str) -> str:
        """Respell a text line for line."""
        return "\n".join(self.correct(text.split("\n"), in_sequence=True))

    def correct(
        self, texts: Sequence[str], spared: Sequence[Sequence[Span]] | None = None, in_sequence: bool = False
    ) -> list[str]:
        """Each text, but for its `spared` spans. Lines `in_sequence` may form one sentence."""
        tokens = [[] if text.startswith(COMMENT) else list(TOKEN.finditer(text)) for text in texts]
        words = [[unicodedata.normalize("NFC", token[0].lower()) for token in own] for own in tokens]
        sentences = (
            [[word for at in places for word in words[at]] for places in _sentences(texts)]
            if in_sequence
            else words
        )
        by_text = covering([*chain.from_iterable(in_batches(self.model.units, sentences))], map(len, words))
        torn = [at for at, own in enumerate(by_text) if words[at] and not own]
        for at, own in zip(torn, in_batches(self.model.units, [words[at] for at in torn]), strict=True):
            by_text[at] = own
        return [*map(_rewrite, texts, tokens, by_text, spared or [()] * len(texts))]


def open_corrector(folder: Location, asker: Asker | None) -> Corrector:
    return Corrector(METHODS.load(folder, NormalizerManifest.open(folder), asker))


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
        own = list(islice(unread, original.count(" ") + 1))
        start, end = own[0].start(), own[-1].end()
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

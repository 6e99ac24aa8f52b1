"""Finding a source that was labelled by other conventions than the rest."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from unigraphy.tagging.data import Tagged

LEAST_WORDS = 20
SOURCES_FOR_EACH = 3  # outlier; with fewer there is no majority


def outliers(sentences: Sequence[Tagged]) -> dict[str, str]:
    """Sources, each with a tag that the other sources agree on for words where it mostly has another.

    A tagger that learns from such a source remembers its labels for rare words, against the rest.
    """
    uses = {
        (word.lower(), sentence.source, tag)
        for sentence in sentences
        for word, tag in zip(sentence.words, sentence.tags, strict=True)
    }
    by_word: dict[str, Counter[str]] = defaultdict(Counter)
    by_source: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for word, source, tag in uses:
        by_word[word][tag] += 1
        by_source[word, source][tag] += 1
    agreed, shared = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for (word, source), tags in by_source.items():
        if len(others := by_word[word] - tags) == 1:
            (tag,) = others
            shared[source, tag] += 1
            agreed[source, tag] += tag in tags
    found = dict(
        sorted(key for key, words in shared.items() if words >= LEAST_WORDS and 2 * agreed[key] < words)
    )
    return found if SOURCES_FOR_EACH * len(found) <= len({sentence.source for sentence in sentences}) else {}

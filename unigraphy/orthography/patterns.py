"""Words with wildcards, matched in any spelling."""

import re

from unigraphy.orthography.characters import ANY_APOSTROPHE, INVISIBLE
from unigraphy.orthography.normalizer import Normalizer

# Letters that no rule knows stand in for the wildcards while a word goes through the rules.
AS_LETTERS = str.maketrans("*?", "ǂǀ")
_CHOICES = {"ǂ": ".*", "ǀ": ".", "'": f"[{ANY_APOSTROPHE}]"}


def word_pattern(word: str, normalizer: Normalizer) -> str:
    """A regular expression for the word's form, in which `*` is any letters and `?` is one."""
    form = normalizer.forms([word.translate(AS_LETTERS)])[0]
    letters = (_CHOICES.get(letter, re.escape(letter)) for letter in re.sub("ǂ+", "ǂ", form))
    return f"[{INVISIBLE}]*".join(letters)

"""Respelling texts in memory."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, overload

from unigraphy.api.respeller import Respeller
from unigraphy.columns import as_column, as_strings, like
from unigraphy.orthography.alignment import Alignment
from unigraphy.orthography.profile import load_profile
from unigraphy.schemas.checking import check
from unigraphy.schemas.choices import SpellingName, TargetName
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import SourceOptions
from unigraphy.storage import PathLike


@overload
def normalize(
    text: str,
    to: TargetName = ...,
    *,
    profile: Profile | PathLike | None = ...,
    spelling: SpellingName | None = ...,
    words: PathLike | None = ...,
) -> str: ...
@overload
def normalize(
    text: Iterable[str],
    to: TargetName = ...,
    *,
    profile: Profile | PathLike | None = ...,
    spelling: SpellingName | None = ...,
    words: PathLike | None = ...,
) -> Any: ...
def normalize(
    text: str | Iterable[str],
    to: TargetName = "unigraphy",
    *,
    profile: Profile | PathLike | None = None,
    spelling: SpellingName | None = None,
    words: PathLike | None = None,
) -> Any:
    """Respell text line for line, keeping its case and punctuation.

    Args:
        text: A string; or a list, an Arrow column or a pandas series, which gives the same kind back.
        to: The spelling to write: `unigraphy`, `inali`, `sep`, `ack`, `ilv`, `paper` or `fold`.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
            Without one, the text is taken for Nahuatl, and refused if it clearly is not.
        spelling: The spelling that the text is in. Otherwise one is inferred for all of it.
        words: A file of words to leave alone, and of exceptions.
    """
    respeller = _respeller(to, profile, spelling, words)
    if isinstance(text, str):
        return respeller.one(None, text)
    texts = as_strings(as_column(text))
    lines = iter(respeller.one(None, "\n".join(texts)).split("\n"))
    return like(text, ["\n".join(islice(lines, one.count("\n") + 1)) for one in texts])


def align(
    text: str,
    to: TargetName = "unigraphy",
    *,
    profile: Profile | PathLike | None = None,
    spelling: SpellingName | None = None,
    words: PathLike | None = None,
) -> Alignment:
    """What `normalize` gives, with the origin of each letter and the rules that changed each word.

    Args:
        text: A string.
        to: The spelling to write.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
            Without one, the text is taken for Nahuatl, and refused if it clearly is not.
        spelling: The spelling that the text is in. Otherwise it is inferred.
        words: A file of words to leave alone, and of exceptions.
    """
    return _respeller(to, profile, spelling, words).align(text)


def _respeller(
    to: str, profile: Profile | PathLike | None, spelling: str | None, words: PathLike | None
) -> Respeller:
    return Respeller(load_profile(profile, words=words), to, check(SourceOptions, {"spelling": spelling}))

"""`normalize` and `align`, for one text."""

from unigraphy.orthography.alignment import Alignment, align_with
from unigraphy.orthography.inference import infer_spellings
from unigraphy.orthography.normalizer import Normalizer, shared_normalizer
from unigraphy.orthography.profile import load_profile
from unigraphy.schemas.profile import Profile
from unigraphy.storage import PathLike


def normalize(
    text: str,
    to: str = "unigraphy",
    *,
    profile: PathLike = "nahuatl",
    spelling: str | None = None,
    words: PathLike | None = None,
) -> str:
    """Respell `text` line for line, keeping its case and punctuation.

    `spelling` is the text's own, and is inferred if not given. `words` is a file of words to protect
    and of exceptions.
    """
    return normalizer_for(text, load_profile(profile, words=words), to, spelling).normalize(text)


def align(
    text: str,
    to: str = "unigraphy",
    *,
    profile: PathLike = "nahuatl",
    spelling: str | None = None,
    words: PathLike | None = None,
) -> Alignment:
    """What `normalize` gives, with the origin of each letter and the rules that changed each word."""
    return align_with(normalizer_for(text, load_profile(profile, words=words), to, spelling), text)


def normalizer_for(text: str, profile: Profile, to: str, spelling: str | None) -> Normalizer:
    to = to.casefold()
    spelling = spelling.casefold() if spelling else infer_spellings([text], profile, to)[0]
    return shared_normalizer(profile, to, spelling)

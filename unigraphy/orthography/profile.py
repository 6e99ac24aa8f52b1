"""Reading a language's folder of data."""

from functools import cache
from pathlib import Path

from unigraphy.errors import UserError, unknown
from unigraphy.formats.decoding import read_text
from unigraphy.orthography import rules
from unigraphy.orthography.characters import ONE_APOSTROPHE
from unigraphy.schemas.checking import check_yaml
from unigraphy.schemas.profile import Profile
from unigraphy.storage import Location, PathLike

BUILT_IN = Path(__file__).parent / "profiles"
SETTINGS = "profile.yaml"
CLASSES, SIGNS, LOANS, WORDS, EXAMPLES = "classes.txt", "signs.txt", "loans.txt", "words.txt", "examples.tsv"
LETTERS = "letters.txt"
DEFAULT = "nahuatl"
MAX_PROFILE = 32 << 20
NAMES = sorted(path.parent.name for path in BUILT_IN.glob(f"*/{SETTINGS}"))


def load_profile(
    name: Profile | PathLike | None, base: Location | None = None, words: PathLike | None = None
) -> Profile:
    """A built-in profile by its name, or the user's own by its folder. `words` adds to its `words.txt`.

    Without a name it is Nahuatl's, which then knows that it `is_assumed`.
    """
    if name is None:
        profile = _assumed()
    elif isinstance(name, Profile):
        profile = name
    elif str(name).casefold() in NAMES:
        profile = _built_in(str(name).casefold())
    else:
        folder = profile_folder(name, base)
        texts = {
            name.lower(): read_text(file)
            for name, file in profile_files(folder).items()
            if _is_data(name.lower())
        }
        profile = _assemble(texts, folder / SETTINGS)
    if words is None:
        return profile
    file = Location.parse(words, base)
    read_words(added := read_text(file), file)
    files = profile.files | {WORDS: f"{profile.files.get(WORDS, '')}\n{added}"}
    return profile.model_copy(update={"files": files})


def profile_files(folder: Location) -> dict[str, Location]:
    """A profile may be a stranger's, and its text goes into every model that is made with it."""
    sizes = {name: size for name, size in sorted(folder.files().items()) if "/." not in f"/{name}"}
    if sum(size for name, size in sizes.items() if _is_data(name.lower())) > MAX_PROFILE:
        raise UserError(f"the profile in {folder} is larger than the limit of {MAX_PROFILE >> 20} MB.")
    if outside := [name for name in sizes if not (folder / name).real().is_within(folder.real())]:
        raise UserError(f"{folder / outside[0]} is a link that leads out of its profile. Put a copy there.")
    return {name: folder / name for name in sizes}


def profile_folder(name: PathLike, base: Location | None = None) -> Location:
    folder = Location.parse(BUILT_IN / str(name).casefold() if str(name).casefold() in NAMES else name, base)
    if not (folder / SETTINGS).is_file():
        raise UserError(f"{unknown('profile', name, NAMES)} Your own is a folder with a {SETTINGS}.")
    return folder


@cache
def _built_in(name: str) -> Profile:
    folder = BUILT_IN / name
    files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return _assemble({file: path.read_text("utf-8") for file, path in files.items() if _is_data(file)}, name)


@cache
def _assumed() -> Profile:
    return _built_in(DEFAULT).model_copy(update={"is_assumed": True})


def _is_data(file: str) -> bool:
    return file == SETTINGS or file.endswith(".txt")


def _assemble(texts: dict[str, str], place: object) -> Profile:
    return check_yaml(Profile, texts.pop(SETTINGS), place).model_copy(update={"files": texts})


def read_words(text: str, file: object) -> tuple[list[str], dict[str, str]]:
    """The words to protect, and the exceptions."""
    protected, exceptions = [], {}
    for number, line in rules.lines(text.translate(ONE_APOSTROPHE)):
        sides = [side.replace(",", " ").split() for side in line.split(">")]
        if len(sides) == 1:
            protected += sides[0]
        elif [len(side) for side in sides] == [1, 1]:
            exceptions[sides[0][0].lower()] = sides[1][0].lower()
        else:
            raise UserError(f"{file}, line {number}: an exception is one word, then '>', then one word.")
    return protected, exceptions

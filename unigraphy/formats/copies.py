"""Where the respelt copies of files go, and writing them without harm to anything else."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from unigraphy.errors import UserError
from unigraphy.formats.decoding import DECOMPRESSORS, STANDARD_INPUT
from unigraphy.formats.discovery import find_files, parallel_names
from unigraphy.formats.registry import ENDINGS, FORMATS, SAVE_AS, SHARED_ENDINGS, ending_of
from unigraphy.formats.sniffing import detect
from unigraphy.progress import log, track
from unigraphy.storage import Location
from unigraphy.storage.ownership import check_free, user_named


class Copy(NamedTuple):
    original: Location
    place: Location
    is_text_alone: bool


def plan_copies(patterns: Sequence[str], out: Location) -> list[Copy]:
    """One file goes to `out`, unless that is a folder. Several keep their names and their folders."""
    if STANDARD_INPUT in patterns:
        raise UserError("--out needs a file to read. To save standard input's new text, use > FILE.")
    places = [Location.parse(pattern) for pattern in patterns]
    found = [find_files(place, [out]) for place in places]
    if [*map(list, found)] == [[""]] and not out.is_folder():
        copies = [_named_copy(found[0][""], out)]
    elif out.is_file():
        raise UserError(f"{out} is a file, and several files need a folder.")
    else:
        copies = []
        for place, files in zip(places, found, strict=True):
            folder = out / place.name if len(places) > 1 and place.is_folder() else out
            translations = parallel_names(files).values()
            copies += (
                _copy_in(folder, name or file.name, file)
                for name, file in files.items()
                if name not in translations
            )
    originals, uses = {copy.original.real() for copy in copies}, Counter(copy.place for copy in copies)
    for copy in copies:
        if copy.place.real() in originals:
            raise UserError(f"{copy.place} is one of the files to respell. Give --out another name.")
        if uses[copy.place] > 1:
            raise UserError(f"two files would both be saved as {copy.place}. Name their folders instead.")
        check_free(copy.place, may_replace=True)
    return copies


def save_copies(
    copies: Sequence[Copy], content: Callable[[Location, bool], Iterable[bytes]]
) -> list[Location]:
    """One file that cannot be read does not stop the others."""
    faults = []
    with track("normalize", len(copies)) as advance:
        for original, place, is_text_alone in copies:
            try:
                with (
                    user_named(place, may_replace=True, is_text=True),
                    place.create() as draft,
                    draft.open("wb") as stream,
                ):
                    stream.writelines(content(original, is_text_alone))
            except UserError as error:
                if len(copies) == 1:
                    raise
                faults.append(original)
                log.warning("%s", error if original.name in str(error) else f"{original}: {error}")
            advance()
    if faults:
        raise UserError(f"{len(faults)} of {len(copies)} files were not respelt, for the reasons above.")
    return [copy.place for copy in copies]


def _named_copy(original: Location, out: Location) -> Copy:
    format, ending = detect(original), ending_of(out)
    if out.name != _uncompressed(out.name):
        raise UserError(f"the new file is not compressed, so call it {_uncompressed(out.name)}.")
    if ending == "txt" and ending_of(original) != "txt":
        return Copy(original, out, is_text_alone=format != "text")
    if not FORMATS[format].is_saved:
        raise UserError(f"{original} cannot be saved in its own format. Give --out a name that ends in .txt.")
    is_other = ENDINGS.get(ending, format) != format and ending not in {*SHARED_ENDINGS, ending_of(original)}
    if is_other or ending in SAVE_AS:
        raise UserError(f"{original} keeps its format, so --out must end as it does, or in .txt.")
    return Copy(original, out, is_text_alone=False)


def _copy_in(folder: Location, name: str, original: Location) -> Copy:
    try:
        is_saved = FORMATS[detect(original)].is_saved
    except UserError:  # it is told when the file's turn comes
        is_saved = True
    return Copy(original, folder / (_uncompressed(name) + ("" if is_saved else ".txt")), not is_saved)


def _uncompressed(name: str) -> str:
    stem, _, ending = name.rpartition(".")
    return stem if stem and ending.lower() in DECOMPRESSORS else name

"""Starting a profile for a new language."""

from unigraphy.errors import UserError
from unigraphy.orthography.profile import profile_files, profile_folder
from unigraphy.storage import Location, PathLike


def copy_profile(where: PathLike, like: PathLike = "nasa-yuwe") -> Location:
    """Copy a profile's folder, to be edited."""
    source, folder = profile_folder(like), Location.parse(where)
    if folder.is_file() or folder.entries():
        raise UserError(f"{folder} already exists. Give another name.")
    for name, file in profile_files(source).items():
        (folder / name).write_bytes(file.read_bytes())
    return folder

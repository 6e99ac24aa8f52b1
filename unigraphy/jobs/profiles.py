"""Starting a profile for a new language."""

import json
import re
from pathlib import Path

from unigraphy.errors import UserError
from unigraphy.orthography.profile import SETTINGS, profile_files, profile_folder
from unigraphy.storage import Location, PathLike

STARTER = Path(__file__).parent / "starter"


def copy_profile(where: PathLike, like: PathLike = STARTER) -> Location:
    """Copy a profile's folder, to be edited, and name it after its new folder."""
    source, folder = profile_folder(like), Location.parse(where)
    if folder.is_file() or folder.entries():
        raise UserError(f"{folder} already exists. Give another name.")
    named = f"name: {json.dumps(folder.name, ensure_ascii=False)}".encode()
    for name, file in profile_files(source).items():
        content = file.read_bytes()
        (folder / name).write_bytes(
            re.sub(rb"(?m)^name:.*", lambda _: named, content) if name == SETTINGS else content
        )
    return folder

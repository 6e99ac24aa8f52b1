"""Starting and testing a profile for a new language."""

import json
import re
from pathlib import Path
from typing import Any

from unigraphy.errors import UserError
from unigraphy.orthography.examples import Example, run_examples
from unigraphy.orthography.profile import SETTINGS, profile_files, profile_folder
from unigraphy.results import Results
from unigraphy.storage import Location, PathLike

STARTER = Path(__file__).parent / "starter"


class Examples(Results[Example]):
    def records(self) -> list[dict[str, Any]]:
        return [example._asdict() | {"passes": example.passes} for example in self]


def new_profile(folder: PathLike, *, like: PathLike | None = None) -> Location:
    """Start a profile, to be edited. It is named after its folder, which is returned.

    Args:
        folder: A new folder.
        like: A profile to copy. Otherwise it gets a few example rules.
    """
    source, target = profile_folder(like or STARTER), Location.parse(folder)
    if target.is_file() or target.entries():
        raise UserError(f"{target} already exists. Give another name.")
    named = f"name: {json.dumps(target.name, ensure_ascii=False)}".encode()
    for name, file in profile_files(source).items():
        content = file.read_bytes()
        (target / name).write_bytes(
            re.sub(rb"(?m)^name:.*", lambda _: named, content) if name == SETTINGS else content
        )
    return target


def check_profile(profile: PathLike) -> Examples:
    """Run a profile's `examples.tsv`, and give each example with whether it `passes`.

    Args:
        profile: A built-in profile's name, or a profile's folder.
    """
    return Examples(run_examples(profile))

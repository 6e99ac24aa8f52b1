"""From what a user calls a model to its file or folder."""

import re

from unigraphy.embeddings.store import find_model
from unigraphy.errors import UserError
from unigraphy.schemas.releases import model_folder
from unigraphy.storage import Location, PathLike
from unigraphy.storage.hub import REPOSITORY, Repository
from unigraphy.storage.output import MANIFEST

FASTTEXT_ON_HUB = "model.bin"
DOWNLOADED = ["*.json", "*.txt", "*.model", "*.safetensors", FASTTEXT_ON_HUB]
"""Settings, tokenizers and weights. Neither code nor a pickle is fetched."""


def is_on_hub(where: PathLike, base: Location | None = None) -> bool:
    """`owner/name`, or `owner/name@revision`, is on the Hub unless there is a folder called `owner`."""
    name = where.partition("@")[0] if isinstance(where, str) else ""
    return bool(REPOSITORY.fullmatch(name)) and not Location.parse(name, base).parent.exists()


def check_present(where: PathLike, base: Location | None = None) -> None:
    """Refuse a wrong path before any work. The Hub is not asked."""
    if isinstance(where, str) and re.match("https?://", where):
        raise UserError("a model is a path or a Hub id. For a server, say --endpoint MODEL --url URL.")
    if not is_on_hub(where, base) and not (place := model_folder(Location.parse(where, base))).exists():
        raise UserError(f"{place} does not exist.")


def find(where: PathLike, base: Location | None = None) -> Location:
    """Anyone's model, downloaded if it is on the Hub."""
    if not is_on_hub(where, base):
        return model_folder(Location.parse(where, base))
    try:
        return find_model(where)
    except (UserError, OSError) as fault:  # it is not one of ours, or it is not there
        name, _, revision = str(where).partition("@")
        try:
            folder = Repository(name).snapshot(DOWNLOADED, revision or None)
        except UserError, OSError:
            raise fault from None
    return folder / FASTTEXT_ON_HUB if (folder / FASTTEXT_ON_HUB).is_file() else folder


def is_ours(place: Location) -> bool:
    return place.is_folder() and (place / MANIFEST).is_file()

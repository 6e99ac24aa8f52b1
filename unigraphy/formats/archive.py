"""Zip archives: the rows of the files in them, as a folder would give them."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from unigraphy.errors import UserError
from unigraphy.formats import readers
from unigraphy.formats.batches import Options
from unigraphy.formats.discovery import HIDDEN, warn_of_skipped
from unigraphy.formats.packages import ZIP_FAULTS, check_members
from unigraphy.formats.registry import MEDIA
from unigraphy.formats.sniffing import is_readable
from unigraphy.storage import Location

MAX_DEPTH = 3


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    if options.depth >= MAX_DEPTH:
        raise UserError(f"{file} is past the limit of {MAX_DEPTH} archives within each other. Unpack it.")
    inner, skipped, size = options.model_copy(update={"depth": options.depth + 1}), list[str](), 0
    for name, member in _members(file, skipped):
        if not is_readable(member):
            skipped.append(name)
            continue
        try:
            for batch in readers.read_source(member, inner):
                if "member" not in batch.column_names:
                    batch = batch.append_column("member", pa.repeat(name, len(batch)))
                size += len(batch)
                yield batch
        except UserError as error:
            raise UserError(str(error).replace(str(member), f"{file}/{name}")) from None
    warn_of_skipped(file, skipped)
    if not size:
        raise UserError(f"{file} holds no text in a format that unigraphy reads.")


def _members(file: Location, skipped: list[str]) -> Iterator[tuple[str, Location]]:
    """Each in turn as a temporary file, whose name is ours: a member's own might lead anywhere."""
    with file.local_copy() as path, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                files = [
                    one for one in archive.infolist() if not one.is_dir() and not HIDDEN.search(one.filename)
                ]
                skipped += (one.filename for one in files if one.filename.lower().endswith(MEDIA))
                files = [one for one in files if not one.filename.lower().endswith(MEDIA)]
                check_members(archive, files, file)
                for member in sorted(files, key=lambda one: one.filename):
                    endings = re.search(r"(\.\w{1,10}){0,2}$", member.filename)
                    copy = Path(folder) / f"member{endings[0] if endings else ''}"
                    with archive.open(member) as packed, copy.open("wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
                    yield member.filename, Location.parse(copy)
                    copy.unlink()
        except ZIP_FAULTS as error:
            if isinstance(error, OSError) and error.errno:
                raise
            raise UserError(
                f"{file} cannot be read as a zip archive: it is damaged, or is something else."
            ) from None

"""Names that follow from content, so that finished work is found and stale work is not."""

import hashlib
import json
import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import xxhash

from unigraphy.storage.location import Location

# A file this young could change again without its time changing: S3 counts whole seconds, FAT even ones.
SETTLED_SECONDS = 2


def content_key(*parts: object) -> str:
    """A name for whatever is made from `parts`, which are anything that JSON holds."""
    return xxhash.xxh3_64_hexdigest(json.dumps(parts, sort_keys=True).encode())


def file_digest(file: Location) -> str:
    with file.stream() as stream:
        return hashlib.file_digest(stream, xxhash.xxh3_128).hexdigest()  # type: ignore[call-overload]


def file_stamp(file: Location) -> tuple[int, int, int]:
    """The size, and two times in nanoseconds. Tools that copy files can restore the first, but not both."""
    if file.is_local:
        status = os.stat(file.path)
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    info = file.info()
    modified = info.mtime_ns or time.time_ns()  # a store that keeps no times has only new files
    return info.size, modified, modified


def file_digests(files: Sequence[Location], memory: Location) -> list[str]:
    """Each file's digest. `memory` spares reading the files whose stamps have not changed."""
    known, settled = {}, {}
    with suppress(ValueError, FileNotFoundError):
        known = json.loads(memory.read_bytes())

    def digest(file: Location) -> str:
        size, *times = file_stamp(file)
        stamp = xxhash.xxh3_64_hexdigest(f"{file} {size} {times}".encode(errors="replace"))
        is_settled = time.time() - max(times) / 1e9 > SETTLED_SECONDS
        found = known.get(stamp) or file_digest(file)
        if is_settled:
            settled[stamp] = found
        return found

    with ThreadPoolExecutor(16) as pool:
        digests = list((map if all(file.is_local for file in files) else pool.map)(digest, files))
    if settled != known:
        memory.write_bytes(json.dumps(settled).encode())
    return digests

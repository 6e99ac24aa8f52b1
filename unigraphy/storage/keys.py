"""Names that follow from content, so that finished work is found and stale work is not."""

import json
import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import xxhash

from unigraphy.storage.location import Location

# A file this young could change again without its time changing: S3 counts whole seconds, FAT even ones.
SETTLED_SECONDS = 2


def content_key(*parts: object) -> str:
    """A name for whatever is made from `parts`, which are anything that JSON holds."""
    return xxhash.xxh3_64_hexdigest(json.dumps(parts, sort_keys=True).encode())


def file_digest(file: Location) -> str:
    digest = xxhash.xxh3_128()
    with file.stream() as stream:
        while block := stream.read(1 << 16):
            digest.update(block)
    return digest.hexdigest()


def file_digests(files: Sequence[Location], memory: Location) -> list[str]:
    """Each file's digest. `memory` spares reading the files whose size and times have not changed."""
    known = json.loads(memory.read_bytes()) if memory.is_file() else {}
    settled = {}

    def digest(file: Location) -> str:
        if file.is_local:  # tools that copy files can restore the modification time, but not the change time
            own = os.stat(file.path)
            size, modified, changed = own.st_size, own.st_mtime_ns, own.st_ctime_ns
        else:
            info = file.info()
            size, modified, changed = info.size, info.mtime_ns, info.mtime_ns
        stamp = xxhash.xxh3_64_hexdigest(f"{file} {size} {modified} {changed}".encode(errors="replace"))
        is_settled = changed is not None and time.time() - changed / 1e9 > SETTLED_SECONDS
        found = known.get(stamp) or file_digest(file)
        if is_settled:
            settled[stamp] = found
        return found

    with ThreadPoolExecutor(16) as pool:
        digests = list((map if all(file.is_local for file in files) else pool.map)(digest, files))
    if settled != known:
        memory.write_bytes(json.dumps(settled).encode())
    return digests

"""ELAN: a row for each annotation of the chosen tiers, in order of time."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from pympi import Eaf

from unigraphy.errors import UserError, unknown
from unigraphy.formats.batches import Options, Row, batches
from unigraphy.formats.documents import open_document
from unigraphy.formats.limits import MAX_MARKUP
from unigraphy.schemas.sources import column_name
from unigraphy.storage import Location

_NUMBERS_TIER = re.compile(r"(ref|id|segnum)\b", re.IGNORECASE)


def read(file: Location, options: Options) -> Iterator[pa.Table]:
    with open_document(file, "ELAN", MAX_MARKUP) as content, TemporaryDirectory() as folder:
        (copy := Path(folder) / "copy.eaf").write_bytes(content.getbuffer())  # pympi takes only a path
        document = Eaf(copy, suppress_version_warning=True)
        found = [
            (start or 0, end or 0, text, tier)
            for tier in _chosen_tiers(document, options.tier, file)
            for start, end, text in _annotations(document, tier)
            if text.strip()
        ]
    rows = []
    for number, (start, end, text, tier) in enumerate(sorted(found, key=lambda one: one[0]), 1):
        speaker = document.get_parameters_for_tier(tier).get("PARTICIPANT")
        cells = {"text": text, "tier": tier, "speaker": speaker, "start_ms": str(start), "end_ms": str(end)}
        rows.append(Row(number, text, cells))
    return batches(rows)


def _annotations(document: Eaf, tier: str) -> Iterator[tuple[int | None, int | None, str]]:
    """An annotation that depends on another has that one's time."""
    aligned, dependent, *_ = document.tiers[tier]
    for name, annotation in (*aligned.items(), *dependent.items()):
        text = annotation[2] if name in aligned else annotation[1]
        for _ in document.tiers:
            own_aligned, own_dependent, *_ = document.tiers[document.annotations[name]]
            if name in own_aligned:
                yield (
                    document.timeslots[own_aligned[name][0]],
                    document.timeslots[own_aligned[name][1]],
                    text or "",
                )
                break
            name = own_dependent[name][0]


def _chosen_tiers(document: Eaf, wanted: str | None, file: Location) -> list[str]:
    """Without a name, the independent tier, or one for each speaker: tx@A and tx@B."""
    tiers = [name for name, (aligned, dependent, *_) in document.tiers.items() if aligned or dependent]
    if wanted:
        pattern = column_name(wanted)
        chosen = [
            n for n in document.tiers if column_name(n) == pattern or fnmatchcase(column_name(n), pattern)
        ]
        if not chosen:
            raise UserError(f"{file}: {unknown('tier', wanted, tiers)}")
        return chosen
    chosen = [name for name in tiers if "PARENT_REF" not in document.get_parameters_for_tier(name)]
    if len({name.partition("@")[0] for name in chosen}) > 1 or any(map(_NUMBERS_TIER.match, chosen)):
        raise UserError(f"{file} has several tiers: {', '.join(tiers)}. Name the text's with `tier`.")
    return chosen

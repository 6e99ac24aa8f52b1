"""Learning a language's profile from its texts."""

import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.api.inputs import Rows
from unigraphy.api.reading import text_rows
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import load
from unigraphy.errors import UserError
from unigraphy.orthography.characters import ANY_APOSTROPHE
from unigraphy.orthography.induction import folder
from unigraphy.orthography.induction.learning import learn_rules
from unigraphy.orthography.induction.sources import gather, ranked_sources
from unigraphy.progress import log
from unigraphy.schemas.checking import check
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.sources import Reading
from unigraphy.storage import Location, PathLike

ROWS_WITH_A_SIGN = 0.1
"""An apostrophe or a colon is a letter if this share of a source's rows has one inside a word."""


def learn_profile(
    texts: Rows,
    out: PathLike,
    *,
    language: str | None = None,
    standard: str | None = None,
    variants: PathLike | None = None,
    model: Model | PathLike | None = None,
    column: str | int | None = None,
    encoding: str | None = None,
) -> Location:
    """Learn rules from texts in several spellings, write them as a profile, and give its folder.

    Args:
        texts: Files, folders, a corpus or a table. Each `variety`, or else each file, is taken to have one
            spelling. Keys and translations are used if they are there.
        out: A new folder.
        language: The language's ISO 639 code.
        standard: The variety or file whose spelling `unigraphy` writes. Otherwise it is the commonest.
        variants: A corrected copy of an earlier profile's `variants.csv`.
        model: A model of these texts, as more evidence that two words mean the same.
        column: The header or number of a table's text column.
        encoding: The files' encoding, if it is not detected.
    """
    target = Location.parse(out)
    if target.is_file() or target.entries():
        raise UserError(f"{target} already exists. Give another name.")
    verdicts = folder.read_verdicts(Location.parse(variants)) if variants else {}
    encode = None if model is None else (model if isinstance(model, Model) else load(model)).encode
    reading = check(
        Reading, {"encoding": encoding} | ({} if column is None else {"columns": {"text": column}})
    )
    start = check(Profile, {"name": target.name, "languages": [language] if language else []})
    tables = gather(text_rows(texts, "texts", reading, start))
    signs = {
        "apostrophe": "letter" if _is_in_words(ANY_APOSTROPHE, tables) else "joiner",
        "colon": "joiner" if _is_in_words(":", tables) else "gap",
    }
    start = start.model_copy(update=signs)
    sources = ranked_sources(tables, start, standard)
    learned = learn_rules(sources, encode, verdicts)
    folder.save(
        folder.as_profile(start, sources, learned, verdicts), sources[0].name, learned, verdicts, target
    )
    log.info(
        "profile: %d rules to the spelling of %s, and %d for fold, from %d of %d sources",
        *(len(learned.standard), sources[0].name, len(learned.fold), len(sources), len(tables)),
    )
    return target


def _is_in_words(signs: str, tables: dict[str, pa.Table]) -> bool:
    found = (pc.match_substring_regex(rows["text"][:2000], rf"\pL[{signs}]\pL") for rows in tables.values())
    return any(pc.sum(rows).as_py() > ROWS_WITH_A_SIGN * len(rows) for rows in found)

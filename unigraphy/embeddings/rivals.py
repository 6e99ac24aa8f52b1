"""Words that `fold` merges although one file keeps them apart, such as tletl "fire" and tetl "stone"."""

import re
from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unigraphy.embeddings.tokens import Tokens
from unigraphy.orthography.contrasts import Contrasts
from unigraphy.schemas.profile import Profile

LEAST_RIVAL = 0.1
"""A form that is rarer than this, beside another in the same file, is taken for a slip."""
TOKENS_AT_ONCE = 1 << 24


def with_rivals_apart(tokens: Tokens, profile: Profile, least_uses: int) -> pa.Array:
    """Each type's `fold`, or a form of its own. Only spellings that have a contrast can show a rivalry."""
    if not profile.contrasts:
        return tokens.folded
    has_sound = pc.match_substring_regex(
        pa.array(tokens.types, pa.string()), "|".join(map(re.escape, profile.contrasts))
    )
    groups = tokens.folded.dictionary_encode().indices.to_numpy()
    telling = np.flatnonzero(has_sound.to_numpy(zero_copy_only=False))
    is_used = tokens.counts[telling] >= least_uses
    telling = telling[np.bincount(groups[telling], is_used, len(groups))[groups[telling]] > 1]
    forms = Contrasts(profile).distinct_forms([tokens.types[at] for at in telling])
    form_of_type = dict(zip(telling.tolist(), forms, strict=True))

    uses: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for (kind, file), count in _uses_by_file(tokens, telling).items():
        uses[groups[kind], file][form_of_type[kind]] += count
    apart = set[str]()
    for counts in uses.values():
        bar = max(least_uses, LEAST_RIVAL * max(counts.values()))
        if len(rivals := [form for form, count in counts.items() if count >= bar]) > 1:
            apart.update(rivals)
    own = {kind: form for kind, form in form_of_type.items() if form in apart}
    is_own = np.isin(np.arange(len(groups)), list(own))
    return pc.replace_with_mask(tokens.folded, is_own, pa.array(own.values(), tokens.folded.type))


def _uses_by_file(tokens: Tokens, types: np.ndarray) -> Counter[tuple[int, int]]:
    is_wanted = np.zeros(len(tokens.types) + 1, bool)  # the last is for the end of a row
    is_wanted[types] = True
    starts, uses = tokens.rows["start"].to_numpy(), Counter[tuple[int, int]]()
    files = tokens.rows["file"].combine_chunks().dictionary_encode().indices.to_numpy()
    for start in range(0, len(tokens.ids), TOKENS_AT_ONCE):
        places = start + np.flatnonzero(is_wanted[tokens.ids[start : start + TOKENS_AT_ONCE]])
        keys = tokens.ids[places].astype(np.int64) << 32 | files[np.searchsorted(starts, places, "right") - 1]
        keys, counts = np.unique(keys, return_counts=True)
        uses.update(
            {divmod(key, 1 << 32): count for key, count in zip(keys.tolist(), counts.tolist(), strict=True)}
        )
    return uses

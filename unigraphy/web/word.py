"""One word: its spellings, its use, its translations, its relatives and examples."""

from collections import Counter
from typing import NamedTuple

from flask import Blueprint, render_template, request

import unigraphy
from unigraphy.web.site import contents

pages = Blueprint("word", __name__)

MOST_BARS, MOST_SPELLINGS, MAX_LETTERS = 12, 20, 200
PER = 10_000  # words


class Bar(NamedTuple):
    name: str
    uses: int
    rate: float


@pages.get("/word")
def page() -> str:
    found_in, asked = contents(), request.args.get("q", "").strip()[:MAX_LETTERS]
    dictionary = found_in.dictionary
    if not (entries := dictionary.look_up(asked) if asked else []):
        return render_template("word.html", asked=asked, commonest=dictionary.commonest(24))
    entry, *others = entries
    sizes, writers = dictionary.sizes, dictionary.writers(entry.word)
    plots = {
        "variety": _bars(entry.varieties, sizes["variety"]),
        "source": _bars(entry.sources, sizes["source"]),
    }
    return render_template(
        "word.html",
        asked=asked,
        entry=entry,
        others=others,
        spellings=[
            (one, uses, writers.get(one)) for one, uses in entry.spellings.most_common(MOST_SPELLINGS)
        ],
        plots=plots,
        relatives=unigraphy.similar(found_in.model, entry.word) if found_in.model else None,
    )


def _bars(uses: Counter[str], sizes: dict[str, int]) -> list[Bar]:
    """As rates, since a long source uses every word more."""
    bars = [Bar(name, count, PER * count / sizes[name]) for name, count in uses.most_common(MOST_BARS)]
    return sorted(bars, key=lambda bar: -bar.rate)

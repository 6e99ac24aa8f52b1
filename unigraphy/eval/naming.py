"""Short names for a grid's models, such as "FastText CBOW 300D, raw"."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from unigraphy.schemas.model_kinds import MODEL_KINDS
from unigraphy.schemas.scores import RAW, Difference, LeaderboardRow, Score
from unigraphy.schemas.settings import Settings
from unigraphy.storage.paths import distinct

ARCHITECTURES = {"skipgram": "skip-gram", "cbow": "CBOW"}
ALGORITHM = "model", "arch"
MOST_LISTED = 3  # words of a list

Values = Mapping[str, Any]
"""A score's `settings`."""


def is_ours(row: Score) -> bool:
    return "model" in row.settings


def has_default(values: Values, setting: str) -> bool:
    """Whether the setting is absent, or at the default for this kind of model and this recipe."""
    if setting not in values:
        return True
    if "model" not in values or setting in ("model", "recipe"):
        return False
    return bool(values[setting] == _defaults(values["model"], values["recipe"])[setting])


@cache
def _defaults(model: str, recipe: Any) -> Values:
    return Settings(model=model, recipe=recipe).values()


def algorithm(values: Values) -> str:
    return f"{MODEL_KINDS[values['model']].title} {ARCHITECTURES.get(values.get('arch', ''), '')}".strip()


class Names:
    """A name mentions only the settings in which the models differ."""

    def __init__(self, rows: Sequence[Score]) -> None:
        ours = {row.model: row.settings for row in rows if is_ours(row)}
        seen = defaultdict(set)
        for values in ours.values():
            for setting, value in values.items():
                seen[setting].add(repr(value))
        self._varying = {setting for setting, found in seen.items() if len(found) > 1} - {"seed"}
        self._names_forms = len(seen["form"] - {repr(RAW)}) > 1
        unnamed = {name: values for name, values in ours.items() if name == Settings(**values).name}
        others = [*dict.fromkeys(row.model for row in rows if row.model not in unnamed)]
        short = distinct([*others, *map(self.describe, unnamed.values())])
        self._short = dict(zip([*others, *unnamed], short, strict=True))

    def __getitem__(self, model: str) -> str:
        """A model that the user named keeps its name."""
        return self._short.get(model, model)

    def describe(self, values: Values, without: Collection[str] = ()) -> str:
        shown = [setting for setting in values if setting in self._varying and setting not in without]
        head = [algorithm(values)] * ("model" not in without) + [f"{values['dim']}D"] * ("dim" in shown)
        details = (
            _phrase(values, setting, self._names_forms)
            for setting in shown
            if setting not in (*ALGORITHM, "dim")
        )
        return ", ".join(filter(None, [" ".join(head), *details]))

    def on(self, leaderboard: Sequence[LeaderboardRow]) -> list[LeaderboardRow]:
        return [
            row.model_copy(update={"model": self[row.model], "behind": row.behind and self._pair(row.behind)})
            for row in leaderboard
        ]

    def _pair(self, pair: Difference) -> Difference:
        return pair.model_copy(update={"model": self[pair.model], "other": self[pair.other]})


def _phrase(values: Values, setting: str, names_forms: bool) -> str:
    value, words = values[setting], setting.replace("_", " ")
    if setting == "form":
        return "raw" if value == RAW else f"unified ({value})" if names_forms else "unified"
    if setting == "recipe":
        return "best recipe" if value == "best" else ""
    if has_default(values, setting):
        return ""
    if isinstance(value, list):
        return f"{len(value)} {words}" if len(value) > MOST_LISTED else f"{words} {'+'.join(value) or 'none'}"
    return words if value is True else f"{value} pooling" if setting == "pooling" else f"{words} {value}"

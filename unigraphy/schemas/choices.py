"""The choices that public calls take. They are types, so that an editor offers them."""

from typing import Any, Literal, TypeAlias, get_args

from unigraphy.errors import UserError, unknown

EngineName: TypeAlias = Literal["local", "ray", "beam"]
Stage: TypeAlias = Literal["corpus", "train", "report"]
Fate: TypeAlias = Literal["kept", "removed", "rejected"]
Removal: TypeAlias = Literal["near", "exact", "none"]
Timer: TypeAlias = Literal["systemd", "crontab", "windows"]
TargetName: TypeAlias = Literal["unigraphy", "inali", "sep", "ack", "ilv", "fold", "paper", "none"] | str
"""The names in the Nahuatl profile. Another profile has its own."""
SpellingName: TypeAlias = Literal["ack", "inali", "sep", "practical", "ilv", "colonial"] | str
"""The names in the Nahuatl profile. Another profile has its own."""


def chosen(what: str, value: object, choices: Any) -> Any:
    """`value` in lower case, if it is one of the Literal `choices`."""
    if (name := str(value).casefold()) not in get_args(choices):
        raise UserError(unknown(what, value, get_args(choices)))
    return name

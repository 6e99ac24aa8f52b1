"""Faults in the user's input, which the command line tells in one message."""

import os
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from importlib.util import find_spec


class UserError(Exception):
    """The input cannot be used. The message says where, why and what to do."""


def unknown(kind: str, name: object, valid: Collection[str]) -> str:
    """Say that `name` is not a valid `kind`, and offer the nearest name that is."""
    nearest = get_close_matches(str(name).casefold(), valid, n=1)
    hint = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(valid) or 'none'}."
    return f"unknown {kind} '{name}'. {hint}"


def raise_failures(failures: Mapping[str, str]) -> None:
    if failures:
        raise UserError("\n".join(f"{name} failed: {reason}" for name, reason in failures.items()))


NOT_ON_WINDOWS = ("triton", "fasttext", "glove")
"""They have no build for it, so the extras leave them out there."""
NOT_ON_PYPI = {
    "gensim": "PyPI has no build of it for this Python. Run: conda install -c conda-forge gensim",
    "glove": "PyPI has no build of it for this Python. docs/systems.md says how to build it.",
}


def require_extra(extra: str, *modules: str) -> None:
    """Fail before any work if an optional dependency is missing."""
    for module in modules:
        if find_spec(module) is None:
            advice = f'In unigraphy\'s source folder, run: pip install ".[{extra}]"'
            advice = NOT_ON_PYPI.get(module, advice)
            if os.name == "nt" and module in NOT_ON_WINDOWS:
                advice = "It has no build for Windows. Use Linux, as in the Windows Subsystem for Linux."
            raise UserError(f"{module} is not installed. {advice}")

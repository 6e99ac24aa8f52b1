"""Showing the options that a call takes through `**`, as if each were written out."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, get_args

from pydantic import BaseModel

from unigraphy.schemas.options import options_of


def takes[Call: Callable[..., Any]](schema: type[BaseModel]) -> Callable[[Call], Call]:
    """Add the schema's options to a call's signature, and to the `Args:` that end its docstring.

    That serves `help` and notebooks. Editors read the `Unpack[...]` of the call's last parameter.
    """

    def expand(call: Any) -> Any:
        *named, rest = (signature := inspect.signature(call)).parameters.values()
        types, options = get_args(rest.annotation)[0].__annotations__, options_of(schema)
        for option in options:
            default = None if option.field.default_factory else option.field.default
            annotation = types.get(option.name, Any)
            named.append(
                inspect.Parameter(option.name, rest.KEYWORD_ONLY, default=default, annotation=annotation)
            )
        call.__signature__ = signature.replace(parameters=named)
        lines = (
            textwrap.fill(
                f"{option.name}: {option.help}", 110, initial_indent=" " * 4, subsequent_indent=" " * 8
            )
            for option in options
        )
        call.__doc__ = "\n".join([inspect.cleandoc(call.__doc__ or ""), *lines])
        return call

    return expand


def given(options: Any) -> dict[str, Any]:
    """The options that are set. None stands for the default."""
    return {name: value for name, value in options.items() if value is not None}

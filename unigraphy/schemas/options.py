"""Declaring an option once. Its job-file key, its flag, its Python argument and its docs follow from that."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field
from pydantic.fields import FieldInfo

Device = Literal["auto", "cpu", "cuda"]
AS_PATH = BeforeValidator(lambda value: os.fspath(value) if isinstance(value, os.PathLike) else value)
AnyPath = Annotated[str, AS_PATH]
"""A path or URI. In Python it may also be anything that stands for one, such as a learned normalizer."""


@dataclass(frozen=True)
class Depends:
    """A default that depends on an earlier option of the same record."""

    on: str
    usual: Any
    exceptions: Mapping[str, Any]

    def __call__(self, earlier: dict[str, Any]) -> Any:
        return self.exceptions.get(earlier.get(self.on, ""), self.usual)


class Option(NamedTuple):
    name: str
    field: FieldInfo
    flag: str | None
    """Its name on the command line, if it has one."""
    metavar: str
    needs: str | None
    """For a model's setting, the trait that a kind of model must have."""

    @property
    def choices(self) -> list[str]:
        return [
            choice
            for part in parts_of(self.field.annotation)
            if get_origin(part) is Literal
            for choice in get_args(part)
        ]

    @property
    def is_list(self) -> bool:
        return any(get_origin(part) is list for part in parts_of(self.field.annotation))

    @property
    def is_path(self) -> bool:
        return any(part is AS_PATH for part in [*self.field.metadata, *parts_of(self.field.annotation)])

    @property
    def default(self) -> str:
        """In words. It is empty for an option that is off or unset by default."""
        if isinstance(rule := self.field.default_factory, Depends):
            exceptions = (f"{_shown(value) or 'none'} for {name}" for name, value in rule.exceptions.items())
            return "; ".join([_shown(rule.usual), *exceptions])
        return "" if rule or self.field.is_required() else _shown(self.field.default)

    @property
    def help(self) -> str:
        sentences = [self.field.description]
        if self.choices:
            sentences.append(f"Choose from {', '.join(self.choices)}.")
        if self.default:
            sentences.append(f"Default: {self.default}.")
        return " ".join(map(str, sentences))


def option(
    default: Any,
    description: str,
    *,
    flag: str | bool = True,
    metavar: str = "NAME",
    needs: str | None = None,
    **limits: Any,
) -> Any:
    """A pydantic field. `flag` is a name other than the field's own, or False. `limits` are pydantic's."""
    value: dict[str, Any] = {"default_factory": default} if callable(default) else {"default": default}
    extra: dict[str, Any] = {"flag": flag, "metavar": metavar, "needs": needs}
    return Field(description=description, json_schema_extra=extra, **value, **limits)


def options_of(schema: type[BaseModel]) -> list[Option]:
    """The fields that were declared with `option`."""
    found = []
    for name, field in schema.model_fields.items():
        extra: Any = field.json_schema_extra
        if extra:
            flag = f"--{name.replace('_', '-')}" if extra["flag"] is True else extra["flag"] or None
            found.append(Option(name, field, flag, extra["metavar"], extra["needs"]))
    return found


def parts_of(annotation: Any) -> Iterator[Any]:
    """A type, and everything that it is made of."""
    yield annotation
    if get_origin(annotation) is not Literal:
        for argument in get_args(annotation):
            yield from parts_of(argument)


def _shown(value: Any) -> str:
    if value is None or value is False:
        return ""
    return ", ".join(value) if isinstance(value, list) else str(value)

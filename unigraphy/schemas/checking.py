"""YAML to a checked object, or to one message with the place of the fault and the nearest valid name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Annotated, Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from unigraphy.errors import UserError, unknown

MAX_VALUES = 500_000  # aliases let a small file stand for an enormous one
MAX_DEPTH = 20

T = TypeVar("T")

OneOrMany = Annotated[list[T], BeforeValidator(lambda v: v if isinstance(v, list | tuple) else [v])]
AnyCase = Annotated[T, BeforeValidator(lambda v: v.strip().casefold() if isinstance(v, str) else v)]


class Strict(BaseModel):
    """A frozen record that refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def check[S: Strict](schema: type[S], values: Mapping[str, Any]) -> S:
    """Check values that were given as arguments."""
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        fault = _first(error)
        names = [part for part in fault["loc"] if isinstance(part, str)]
        raise UserError(": ".join([*names[-1:], _explain(schema, fault)])) from None


def check_yaml[S: Strict](schema: type[S], text: str, file: object) -> S:
    try:
        root = yaml.compose(text.replace("\N{NO-BREAK SPACE}", " "), yaml.BaseLoader)  # as copied from a page
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = "indent with spaces, not tabs" if r"'\t'" in str(error.problem) else error.problem
        raise UserError(f"{file}, line {line}: not valid YAML: {problem}.") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{file} is not valid YAML: {str(error).splitlines()[0]}.") from None
    if not isinstance(root, yaml.MappingNode):
        raise UserError(f"{file} must hold lines of the form 'name: value'.")
    try:
        return schema.model_validate(_values(root, file, count()))
    except ValidationError as error:
        fault = _first(error)
        raise UserError(f"{file}, {_place(root, fault['loc'])}: {_explain(schema, fault)}") from None


def _key(node: yaml.Node) -> str:
    return str(node.value).strip().casefold().replace("-", "_")


def _values(node: yaml.Node, file: object, seen: Iterator[int], depth: int = 0) -> Any:
    """Scalars stay text until the schema gives them a type, so a variety can be called `no` or `007`."""
    if next(seen) > MAX_VALUES or depth > MAX_DEPTH:
        raise UserError(f"{file} holds more than {MAX_VALUES:,} values or {MAX_DEPTH} levels.")
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if isinstance(node, yaml.SequenceNode):
        return [_values(item, file, seen, depth + 1) for item in node.value]
    merged: dict[str, Any] = {}
    written: dict[str, Any] = {}
    for key, item in node.value:
        if _key(key) in written:
            raise UserError(f"{file}, line {key.start_mark.line + 1}: '{key.value}' is given twice.")
        value = _values(item, file, seen, depth + 1)
        if key.value == "<<" and isinstance(value, dict):
            merged |= value
        elif value != "":
            written[_key(key)] = value
    return merged | written


def _first(error: ValidationError) -> ErrorDetails:
    """A misspelt key also shows up as a missing one. The misspelling is the one to tell."""
    return min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")


def _place(node: yaml.Node, path: Sequence[int | str]) -> str:
    line, place = node.start_mark.line, ""
    for part in path:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int):
            node, place = node.value[part], f"{place}[{part}]"
            line = node.start_mark.line
        elif isinstance(node, yaml.MappingNode) and isinstance(part, str):
            place = f"{place}.{part}"
            for key, item in node.value:
                if _key(key) == part:
                    node, line = item, key.start_mark.line
    return f"line {line + 1}" + (f", {place.lstrip('.')}" if place else "")


def _explain(schema: type[BaseModel], fault: ErrorDetails) -> str:
    match fault["type"]:
        case "extra_forbidden":
            *parents, key = [part for part in fault["loc"] if isinstance(part, str)]
            for name in parents:
                if name in schema.model_fields:
                    schema = next(_records(schema.model_fields[name].annotation))
            return unknown("key", key, schema.model_fields)
        case "literal_error" if choices := re.findall("'(.*?)'", fault["ctx"]["expected"]):
            return unknown("value", fault["input"], choices)
        case "missing":
            return "this is required."
        case "value_error":
            return str(fault["ctx"]["error"])
        case "model_type":
            return f"expected lines of the form 'name: value', not {fault['input']!r}."
        case _:
            return f"{fault['msg'].removeprefix('Input ')}, not {fault['input']!r}."


def _records(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _records(argument)

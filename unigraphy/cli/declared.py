"""Flags that follow from a schema's declared options, so that their names, help and defaults stand once."""

from collections.abc import Collection
from functools import cached_property
from importlib import import_module
from inspect import Parameter, Signature
from typing import Any, NamedTuple

import typer
from typer.core import TyperCommand


class Flags(NamedTuple):
    """The options of one schema. It is imported only when its command is used, so `--help` stays quick."""

    schema: str
    """The schema's module in `unigraphy.schemas`, a full stop, and its class."""
    only: Collection[str] = ()
    """The options to offer, if the command does not take them all."""

    def options(self) -> list[Any]:
        from unigraphy.schemas.options import options_of

        module, name = self.schema.split(".")
        declared = options_of(getattr(import_module(f"unigraphy.schemas.{module}"), name))
        return [option for option in declared if option.flag and (not self.only or option.name in self.only)]

    def given(self, context: typer.Context) -> dict[str, Any]:
        """The values that the user set. The schema checks them, and has the defaults."""
        values = {}
        for option in self.options():
            if (value := context.meta[option.name]) in (None, (), []):
                continue
            if option.metavar == "A,B":  # among choices, `none` is the empty list
                names = " ".join(value).replace(",", " ").split()
                value = [name for name in names if name.casefold() != "none" or not option.choices]
            values[option.name] = value
        return values


SETTINGS = Flags("settings.Settings")
SOURCE = Flags("sources.SourceOptions")
BENCHMARK_COLUMNS = Flags("benchmarks.BenchmarkColumns")
HYPERPARAMETERS = Flags("hyperparameters.Hyperparameters")
SPEECH = Flags("speech.SpeechSettings")
RANKING_LLM = Flags("llm.Llm")
LLM = Flags("llm.Llm", only={"url", "key_variable", "per_minute", "max_requests"})


def with_flags(*groups: Flags) -> type[TyperCommand]:
    """A command that has these flags too. Its function reads them with `Flags.given`."""

    class Command(TyperCommand):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options)
            self.written = vars(self).pop("params")  # those of its function's signature

        @cached_property
        def declared(self) -> list[Any]:
            return _parameters([option for group in groups for option in group.options()])

        @cached_property
        def params(self) -> list[Any]:  # type: ignore[override]
            return [*self.written, *self.declared]

        def invoke(self, context: Any) -> Any:
            context.meta.update({flag.name: context.params.pop(flag.name) for flag in self.declared})
            return super().invoke(context)

    return Command


def _parameters(options: list[Any]) -> list[Any]:
    """Typer makes its parameters from a function's signature."""

    def command() -> None: ...

    parameters = []
    for option in options:
        is_switch = option.field.annotation is bool
        kind: Any = bool if is_switch else list[str] if option.is_list else str
        name = f"{option.flag}/--no-{option.flag[2:]}" if is_switch else option.flag
        flag = typer.Option(None, name, metavar="" if is_switch else option.metavar, help=option.help)
        parameters.append(
            Parameter(option.name, Parameter.KEYWORD_ONLY, default=flag, annotation=kind | None)
        )
    vars(command)["__signature__"] = Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app = typer.Typer(add_completion=False)
    app.command()(command)
    return list(typer.main.get_command(app).params)

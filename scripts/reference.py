"""Write what follows from the declared options and the docstrings: python scripts/reference.py

That is the reference page, the tables of keys in the docs, and the two modules from which editors learn
the public names and their options. A test checks that they are current.
"""

import inspect
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

import unigraphy
from unigraphy.embeddings import export as model_formats
from unigraphy.orthography.learned.normalizer import METHODS as NORMALIZER_METHODS
from unigraphy.pipelines.corpus import export as corpus_formats
from unigraphy.schemas.hyperparameters import Hyperparameters
from unigraphy.schemas.llm import Llm
from unigraphy.schemas.options import AS_PATH, options_of
from unigraphy.schemas.settings import Settings
from unigraphy.schemas.sources import Source, SourceOptions
from unigraphy.schemas.speech import SpeechSettings
from unigraphy.tagging.tagger import METHODS as TAGGER_METHODS

ROOT = Path(__file__).parents[1]
MADE = "Made by `make reference`. Do not edit it."
ARGUMENTS = {
    "SettingArguments": Settings,
    "SourceArguments": SourceOptions,
    "HyperparameterArguments": Hyperparameters,
    "SpeechArguments": SpeechSettings,
}
CHOICES = {
    "ExportFormat": [*model_formats.FORMATS, *corpus_formats.FORMATS],
    "NormalizerMethod": list(NORMALIZER_METHODS.classes),
    "TaggerMethod": list(TAGGER_METHODS.classes),
}
TABLES = {"docs/job-file.md": [Source, Settings], "docs/llms.md": [Llm]}


def python_type(annotation: Any) -> str:
    """What a caller may give for a pydantic field of this type."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return "PathLike" if AS_PATH in parts else python_type(parts[0])
    if origin in (Union, UnionType):
        return " | ".join(map(python_type, parts))
    if origin is Literal:
        return f"Literal{list(parts)}"
    if origin is list:
        return "{0} | Sequence[{0}]".format(python_type(parts[0]))
    if issubclass(annotation, BaseModel):
        return "str | Mapping[str, Any]" if annotation is Llm else "Mapping[str, Any]"
    return "None" if annotation is NoneType else annotation.__name__


def options_module() -> str:
    lines = [f'"""The options and choices of the public calls, as types. {MADE}"""']
    lines += [
        "from collections.abc import Mapping, Sequence",
        "from typing import Any, Literal, TypeAlias, TypedDict",
    ]
    lines += ["", "from unigraphy.storage import PathLike", ""]
    lines += [f"{name}: TypeAlias = Literal{choices}" for name, choices in CHOICES.items()]
    for name, schema in ARGUMENTS.items():
        lines.append(f"class {name}(TypedDict, total=False):")
        lines += [
            f"    {option.name}: {python_type(option.field.annotation)}" for option in options_of(schema)
        ]
    return "\n".join(lines)


def public_module() -> str:
    imports = (
        f"from unigraphy.{module} import {name} as {name}"
        for name, module in sorted(unigraphy._MODULES.items(), key=lambda item: (item[1], item[0]))
    )
    return "\n".join([f'"""The public names, for editors. {MADE}"""', "", *imports])


def formatted(code: str, file: str) -> str:
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", file]
    return subprocess.run(
        command, input=code, capture_output=True, check=True, encoding="utf-8", cwd=ROOT
    ).stdout


def markdown_table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [list(headings), *([cell.replace("|", r"\|") for cell in row] for row in rows)]
    lines.insert(1, ["---"] * len(lines[0]))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def key_table(schema: type[BaseModel]) -> str:
    def meaning(option: Any) -> str:
        choices = ", ".join(f"`{choice}`" for choice in option.choices)
        return option.field.description + (f" Choose from {choices}." if choices else "")

    rows = ((f"`{option.name}`", option.default, meaning(option)) for option in options_of(schema))
    return markdown_table(("Key", "Default", "Meaning"), rows)


def described(call: Any) -> tuple[str, dict[str, str]]:
    """A docstring's prose, and what it says of each parameter."""
    prose, _, arguments = (inspect.getdoc(call) or "").partition("\nArgs:\n")
    entries = re.findall(r"^ {4}(\w+): (.*(?:\n {8}.*)*)", arguments, re.M)
    return prose.strip(), {name: " ".join(text.split()) for name, text in entries}


def call_section(heading: str, call: Any) -> Iterator[str]:
    prose, meanings = described(call)
    parameters = [
        parameter
        for name, parameter in inspect.signature(call).parameters.items()
        if name not in ("self", "cls")
    ]
    yield from (heading, prose)
    rows = []
    for parameter in parameters:
        meaning, _, stated = meanings[parameter.name].partition(" Default: ")
        is_unset = parameter.default in (parameter.empty, None, (), False)
        choices = get_args(parameter.annotation) if get_origin(parameter.annotation) is Literal else ()
        if choices and "Choose from" not in meaning:
            meaning += f" Choose from {', '.join(choices)}."
        default = (
            "required" if parameter.default is parameter.empty else "" if is_unset else str(parameter.default)
        )
        rows.append((f"`{parameter.name}`", stated.removesuffix(".") or default, meaning))
    if rows:
        yield markdown_table(("Parameter", "Default", "Meaning"), rows)


def class_section(name: str, kind: type) -> Iterator[str]:
    """Its documented members. A class that users make themselves has `Args:` in its docstring."""
    if described(kind)[1]:
        yield from call_section(f"## `{name}`", kind)
    else:
        yield from (f"## `{name}`", described(kind)[0])
    for member, value in vars(kind).items():
        call = getattr(value, "__func__", value)
        if member.startswith("_") or not inspect.isfunction(call) or not call.__doc__:
            continue
        yield from call_section(f"### `{name}.{member}`", call)


def reference_page() -> str:
    parts = [
        f"# Python reference\n\n<!-- {MADE} -->",
        "Every public name, with its parameters. [Python](python.md) shows how they fit together.",
    ]
    for name in unigraphy.__all__:
        value = getattr(unigraphy, name)
        parts += class_section(name, value) if inspect.isclass(value) else call_section(f"## `{name}`", value)
    return "\n\n".join(parts) + "\n"


def with_tables(page: str, schemas: list[type[BaseModel]]) -> str:
    """Each table stands between two comments that name its schema."""
    for schema in schemas:
        start, end = f"<!-- {schema.__name__}: {MADE} -->", f"<!-- end of {schema.__name__} -->"
        page = f"{page[: page.index(start)]}{start}\n{key_table(schema)}\n{page[page.index(end) :]}"
    return page


def generated() -> Iterator[tuple[str, str]]:
    """Each file with its content. The options come first, since the public calls import them."""
    for file, code in {
        "unigraphy/api/options.py": options_module(),
        "unigraphy/_public.py": public_module(),
    }.items():
        yield file, formatted(code, file)
    for file, schemas in TABLES.items():
        yield file, with_tables((ROOT / file).read_text("utf-8"), schemas)
    yield "docs/reference.md", reference_page()


if __name__ == "__main__":
    for file, content in generated():
        (ROOT / file).write_text(content, "utf-8", newline="\n")

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from samples import write

import unigraphy
from unigraphy.cli import app
from unigraphy.jobs.plan import read_job
from unigraphy.schemas.job import Job
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.settings import Settings
from unigraphy.schemas.sources import Source

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(f"```{language}\n(.*?)```", text, re.S)]


@pytest.mark.parametrize("block", blocks("console"))
def test_commands_print_what_the_docs_show(block, tmp_path):
    commands, output = re.findall(r"^\$ (.*)", block, re.M), re.sub(r"^\$ .*\n", "", block, flags=re.M)
    script = " && ".join([f'unigraphy() {{ {sys.executable} -m unigraphy "$@"; }}', *commands])
    done = subprocess.run(script, shell=True, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, output), done.stderr


@pytest.mark.parametrize("block", [block for block in blocks("python") if ">>>" in block])
def test_calls_give_what_the_docs_show(block):
    example = doctest.DocTestParser().get_doctest(block, {"unigraphy": unigraphy}, "docs", None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize("block", blocks("yaml"))
def test_job_files_are_valid(block, tmp_path):
    assert read_job(write(tmp_path / "job.yaml", [block]))[0].grid()


@pytest.mark.parametrize(
    ("schema", "page"),
    [(Job, "job-file"), (Source, "job-file"), (Settings, "job-file"), (Profile, "profiles")],
)
def test_every_key_is_described(schema, page):
    text = PAGES[ROOT / f"docs/{page}.md"]
    assert [
        key
        for key in schema.model_fields
        if f"`{key}`" not in text and key not in ("version", "files", "is_assumed")
    ] == []


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for path, heading in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", text):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), (page.name, path)
            headings = re.findall("^#+ (.*)", PAGES.get(target, ""), re.M)
            assert not heading or heading in [
                re.sub(r"[^\w-]", "", one.lower().replace(" ", "-")) for one in headings
            ]


def test_every_command_and_public_name_is_listed():
    commands = typer.main.get_command(app).commands
    assert [
        name
        for name in [*commands, *unigraphy.__all__]
        if f"`{name}`" not in PAGES[ROOT / "docs/commands.md"]
    ] == []


def test_every_command_and_option_in_the_docs_exists():
    lines = [line for block in blocks("sh") for line in block.splitlines() if line.startswith("unigraphy ")]
    assert lines
    for words in (shlex.split(own, comments=True)[1:] for line in lines for own in line.split("&&")):
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {
            name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)
        }
        assert {word for word in words if re.fullmatch("--[a-z-]+", word)} <= known, words

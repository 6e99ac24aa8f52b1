"""Other programs and libraries: what they demand of our files, and what we demand of them."""

import ast
import io
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pyarrow.fs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import texts, write, write_job

import unigraphy
from unigraphy.errors import NOT_ON_PYPI
from unigraphy.jobs import demo
from unigraphy.orthography.profile import load_profile
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.pipelines.corpus import shards
from unigraphy.pipelines.corpus.export import as_conllu
from unigraphy.storage import Location

ROOT = Path(__file__).parents[1]


def test_every_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [
        line for name, lines in project["optional-dependencies"].items() if name != "dev" for line in lines
    ]
    declared = {re.match(r"[\w-]+", line)[0] for line in [*project["dependencies"], *extras]}
    imported = set()
    for file in (ROOT / "unigraphy").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module] if isinstance(node, ast.ImportFrom) else [one.name for one in node.names]
                )
                imported |= {name.partition(".")[0] for name in names}
    providers = packages_distributions()
    undeclared = [
        module
        for module in imported - sys.stdlib_module_names - {"unigraphy", *NOT_ON_PYPI}
        if not declared & {name.lower().replace("_", "-") for name in providers[module]}
    ]
    assert undeclared == []


def test_another_axolotl_is_refused(monkeypatch):
    monkeypatch.setattr(demo, "AXOLOTL_SHA256", "0" * 64)
    with pytest.raises(unigraphy.UserError, match="pip install elotl"):
        demo.axolotl_file()


@pytest.mark.parametrize("folder", ["output/corpus", "output/releases/1/corpus"])
def test_a_corpus_opens_in_datasets(tmp_path, monkeypatch, folder):
    import datasets

    monkeypatch.setattr(shards, "SHARD_BYTES", 30_000)
    job = write_job(tmp_path)
    (tmp_path / "texts/c.txt").write_bytes((tmp_path / "texts/a.txt").read_bytes())  # a part with no kept row
    corpus = unigraphy.refresh(job).outcome.corpus
    assert 0 in map(len, corpus.tables("kept")) and 0 in map(len, corpus.tables("removed"))
    for name, fate in {None: "kept", "removed": "removed"}.items():
        rows = datasets.load_dataset(
            str(tmp_path / folder), name, split="train", cache_dir=tmp_path / "cache"
        )
        assert list(rows["text"]) == texts(corpus, fate)


def level_one_errors(conllu):
    from udtools import Validator

    report = io.StringIO()
    Validator(lang="ud", level=1, output=report).validate_file_handle(io.StringIO(conllu))
    return report.getvalue()


AWKWARD_TEXT = st.text("aci'#|.\t\n \u00a0\u0304\u0301\u2028\x1f\u200b=_", max_size=12).filter(str.strip)


@settings(max_examples=60)
@given(AWKWARD_TEXT, st.none() | AWKWARD_TEXT, AWKWARD_TEXT)
def test_conllu_passes_the_first_level_of_the_ud_validator(text, corrected, translation):
    row = dict.fromkeys(["variety", "word_tags", "word_languages"]) | {
        "id": "a b:1",
        "translation": translation,
    }
    row |= {"text": text, "corrected": corrected, "normalized": corrected or text}
    assert level_one_errors(as_conllu(row, Tokenizer(load_profile("nahuatl")))) == ""


def test_the_validator_can_fail():
    assert "unicode-normalization" in level_one_errors("1\ta\u0304" + "\t_" * 8 + "\n\n")


@pytest.mark.parametrize(
    "uri",
    [
        "gs://anonymous@bucket/texts/a.txt",
        "abfs://container@account.dfs.core.windows.net/texts/a.txt",
        "abfss://account.blob.core.windows.net/container/a.txt",
        "S3://bucket/texts/a.txt?region=us-west-2",
    ],
)
def test_a_uri_has_the_path_that_arrow_gives_it(uri):
    assert Location.parse(uri).store_path == pyarrow.fs.FileSystem.from_uri(uri.replace("S3", "s3"))[1]


def test_a_job_in_a_store_that_is_not_s3(tmp_path):
    home = f"fsspec+memory://{tmp_path.name}"
    Location.parse(f"{home}/texts/more/a.txt").write_bytes(
        write(tmp_path / "a.txt", ["atl", "tetl"]).read_bytes()
    )
    corpus = unigraphy.build_corpus(f"{home}/texts", f"{home}/out")
    assert texts(corpus) == ["atl", "tetl"] and len(unigraphy.search(f"{home}/out", "atl")) == 1

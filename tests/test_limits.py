"""Input past a limit is refused quickly, and a stranger's folder reaches nothing outside it."""

import gzip
import io
import json
import lzma
import os
import resource
import shutil
import subprocess
import sys
import zipfile

import docx
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import write

import unigraphy
from unigraphy import UserError

MEMORY, CPU_SECONDS = 2 << 30, 120
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
LAUGHS = (
    "<!DOCTYPE x [<!ENTITY a0 'ha'>"
    + "".join(f"<!ENTITY a{n + 1} '{f'&a{n};' * 10}'>" for n in range(10))
    + "]>"
)
RUN_ALL = """
import json, sys, unigraphy
for path in sys.argv[1:]:
    try:
        if path.endswith(".yaml"):
            unigraphy.run(path)
        elif path.endswith("profile"):
            unigraphy.normalize("atl", profile=path)
        else:
            unigraphy.build_corpus(path, path + ".out", workers=1)
        print(json.dumps("accepted"))
    except unigraphy.UserError as error:
        print(json.dumps(str(error)))
"""


def repacked(document, part, change):
    """An Office file, with one of its parts changed."""
    document.save(original := io.BytesIO())
    with (
        zipfile.ZipFile(original) as old,
        zipfile.ZipFile(new := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as own,
    ):
        for name in old.namelist():
            own.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return new.getvalue()


def workbook(change):
    book = openpyxl.Workbook()
    book.active.append(["text"])
    return repacked(
        book, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"</sheetData>", change + b"</sheetData>")
    )


def repeated_parquet():
    column = pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int32()), 100_000), ["atl " * 100_000])
    pq.write_table(pa.table({"text": column}), file := io.BytesIO(), store_schema=False)
    return file.getvalue()


def profile(rules):
    return {"profile.yaml": "name: x\ntargets: {unigraphy: {rules: r}}", "rules/r.txt": rules}


def too_much():
    """Each file, and what its refusal must say."""
    aliases = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(12))
    classes = "A0 = a b\n" + "".join(f"A{n + 1} = A{n} A{n} A{n}\n" for n in range(40))
    return {
        "blank.txt.gz": (gzip.compress(b"\n" * (8 << 20)) * 500, "600 times"),
        "line.csv.xz": (lzma.compress(b"a" * (8 << 20), preset=0) * 500, "600 times"),
        "repeated.parquet": (repeated_parquet(), "600 times"),
        "padded.docx": (
            repacked(docx.Document(), "word/document.xml", lambda xml: xml + b" " * (99 << 20)),
            "600 times",
        ),
        "tall.xlsx": (workbook(b'<row r="2000000000"><c t="n"><v>1</v></c></row>'), "1,048,576 rows"),
        "wide.csv": ("text" + ",a" * 100_000, "2,000 columns"),
        "wide.jsonl": ("".join(f'{{"text": "a", "{n}": 1}}\n' for n in range(50_000)), "2,000 columns"),
        "deep.json": ("[" * 100_000, "not valid JSON"),
        "laughs.xml": (f"{LAUGHS}<TEI><p>&a10;</p></TEI>", "amplification"),
        "laughs.eaf": (f"{LAUGHS}<ANNOTATION_DOCUMENT>&a10;</ANNOTATION_DOCUMENT>", "amplification"),
        "deep.xml": ("<TEI>" + "<p>" * 100_000, "depth"),
        "deep.html": ("<div>" * 100_000 + "atl", "depth"),
        "aliases.yaml": (aliases, "500,000 values"),
        "deep.yaml": ("sources: " + "[" * 100_000, "not valid YAML"),
        "large.yaml": ("# " + "x" * (5 << 20), "4 MB"),
        "classes-profile": (profile(classes), "2,000 choices"),
        "growing-profile": (profile("a > aaaa\n" * 40), "grow"),
        "looping-profile": (profile("a > aaa"), "grow"),
    }


def test_what_is_past_a_limit_is_refused_within_a_cap(tmp_path):
    cases = too_much()
    for name, (content, _) in cases.items():
        for part, text in content.items() if isinstance(content, dict) else [("", content)]:
            (tmp_path / name / part).parent.mkdir(exist_ok=True, parents=True)
            (tmp_path / name / part).write_bytes(text if isinstance(text, bytes) else text.encode())

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    command = [sys.executable, "-c", RUN_ALL, *cases]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=cap, env=os.environ | ONE_THREAD
    )
    said = dict(zip(cases, map(json.loads, done.stdout.splitlines()), strict=False))
    assert {
        name: said.get(name) for name, (_, cause) in cases.items() if cause not in said.get(name, "")
    } == {}, done.stderr


def test_a_profile_cannot_read_through_a_link(tmp_path):
    write(tmp_path / "p/profile.yaml", ["name: x"])
    (tmp_path / "p/words.txt").symlink_to(write(tmp_path / "secret.txt", ["password"]))
    with pytest.raises(UserError, match="leads out of its profile"):
        unigraphy.normalize("atl", profile=tmp_path / "p")


@pytest.mark.parametrize("trick", ["link", "path", "unlisted link"])
def test_a_model_cannot_name_what_is_outside(model_folder, tmp_path, trick):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    manifest, words = json.loads((folder / "manifest.json").read_text()), next(folder.glob("words-*"))
    words.symlink_to(words.rename(tmp_path / "outside"))
    if trick != "link":
        size = manifest["files"].pop(words.name)
        manifest["files"] |= {"../outside": size} if trick == "path" else {}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(UserError, match=r"leads out|damaged"):
        unigraphy.load(folder)

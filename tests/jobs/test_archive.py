"""A community's folder of files, and a linguist's new profile."""

import json
import os
import unicodedata

import docx
import openpyxl
import pytest
from samples import made_up_rows, texts, write, write_job

import unigraphy
from unigraphy import UserError, build_corpus


def test_spanish_headers_and_lists_of_json_are_read(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Frases"], ["Texto", "Traducción"], ["se siuatl", "una mujer"], ["atl"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    write(tmp_path / "b.json", [json.dumps({"title": "x", "rows": [{"Text": "tletl"}]}, indent=1)])
    write(tmp_path / "c.json", ['[{"text": "NA"}, {"text": "null"}]'])
    rows = build_corpus(tmp_path, tmp_path / "out").table(columns=["text", "translation"]).to_pydict()
    assert rows == {
        "text": ["se siuatl", "atl", "tletl", "NA", "null"],
        "translation": ["una mujer", *[None] * 4],
    }


def test_a_name_is_found_however_its_accents_are_composed(tmp_path):
    write(tmp_path / unicodedata.normalize("NFD", "La niña.txt"), ["atl"])
    job = write_job(tmp_path, sources=["La niña.txt"])
    assert texts(unigraphy.run(job, until="corpus").corpus) == ["atl"]


def test_every_file_that_cannot_be_read_is_named_at_once(tmp_path):
    for name in ("a.docx", "b.txt", "c.pdf"):
        write(tmp_path / "in" / name, ["atl"])
    with pytest.raises(UserError, match=r"a\.docx cannot be read.*\n.*c\.pdf cannot be read"):
        build_corpus(tmp_path / "in", tmp_path / "out")


@pytest.mark.skipif(os.name == "nt", reason="every name on Windows is Unicode")
def test_a_name_that_is_not_utf8(tmp_path):
    write(tmp_path / "in/canci\udcf3n.txt", ["atl"])
    with pytest.raises(UserError, match="is not UTF-8"):
        build_corpus(tmp_path / "in", tmp_path / "out")


def test_small_files_together_give_what_each_gives_alone(cli, tmp_path):
    lines = [
        "tehuah quinequih uan niquihtos",
        "ajmo kiijtoua tlajtoli",
        "qujtoa in cioatl vel",
        "",
        "ce huel",
    ]
    files = [write(tmp_path / f"{n}.txt", [line], end="") for n, line in enumerate(lines)]
    alone = [unigraphy.normalize(line, "inali") for line in lines if line]
    assert cli("normalize", *files, "--to", "inali").out.splitlines() == alone
    rows = build_corpus(files, tmp_path / "out", to="inali").table().to_pydict()
    assert (rows["normalized"], rows["id"]) == (alone, [f"{n}.txt:1" for n in (0, 1, 2, 4)])


def test_a_word_file_is_normalized_by_paragraph(cli, tmp_path):
    document = docx.Document()
    document.add_paragraph("In cihuatl")
    document.save(tmp_path / "a.docx")
    assert cli("normalize", "a.docx").out == "In siwatl\n"


def test_hits_in_a_long_row_have_a_short_context(tmp_path):
    corpus = build_corpus(write(tmp_path / "a.txt", [" atl ".join(made_up_rows(3000, 0))]), tmp_path / "out")
    hits = list(unigraphy.search(corpus, "atl"))
    assert (len(hits), max(len(hit.left) for hit in hits), {hit.match for hit in hits}) == (
        2999,
        2000,
        {"atl"},
    )


@pytest.mark.parametrize("like", [(), ("--like", "nahuatl")])
def test_a_new_profile_passes_its_examples_under_its_own_name(cli, tmp_path, like):
    assert cli("profile", "new", "año: 1", *like).status == 0
    assert "examples pass" in cli("profile", "test", "año: 1").out
    corpus = build_corpus(write(tmp_path / "a.txt", ["atl"]), tmp_path / "out", profile="año: 1")
    assert corpus.manifest.profile.name == "año: 1"

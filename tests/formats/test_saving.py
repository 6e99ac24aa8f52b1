"""Where `normalize --out` writes, and what it leaves alone."""

import subprocess

import documents
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import start, write

import unigraphy
from unigraphy import UserError

ROWS = [("In cihuatl quichihua tlaxcalli.", "La mujer hace tortillas.")]
NEW = "In siwatl kichiwa tlaxkali."


def test_a_folder_keeps_its_tree_and_one_bad_file_stops_no_other(cli, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name, folder in {"a.txt": "in", "a.eaf": "in/deep", "a.pdf": "in"}.items():
        documents.write(name, ROWS, tmp_path / folder)
    write(tmp_path / "in/broken.docx", ["atl"])
    result = cli("normalize", "in", "--to", "inali", "--out", "new")
    assert result.status == 2 and "broken.docx" in result.err and "1 of 4 files" in result.err
    saved = {file.relative_to(tmp_path / "new").as_posix() for file in (tmp_path / "new").rglob("a.*")}
    assert {name for name in saved if not name.count(".unigraphy")} == {"a.txt", "a.pdf.txt", "deep/a.eaf"}
    assert all(NEW in (tmp_path / "new" / name).read_text("utf-8") for name in ("a.pdf.txt", "deep/a.eaf"))
    assert not (tmp_path / "new/broken.docx").exists()


@pytest.mark.parametrize(("files", "out"), [("in/a.txt", "in/a.txt"), ("in/a.txt", "in"), ("in", "in/../in")])
def test_the_input_is_never_overwritten(tmp_path, files, out):
    file = write(tmp_path / "in/a.txt", ["cihuatl"])
    with pytest.raises(UserError, match="one of the files to respell"):
        unigraphy.save_normalized(tmp_path / files, tmp_path / out)
    assert file.read_text() == "cihuatl\n"


def test_only_our_own_unedited_copy_is_replaced(tmp_path):
    file, new = write(tmp_path / "a.txt", ["cihuatl"]), tmp_path / "new.txt"
    for target in ("inali", "sep"):
        unigraphy.save_normalized(file, new, target)
    assert new.read_text() == "siuatl\n"
    write(new, ["corrected by a teacher"])
    with pytest.raises(UserError, match="already exists"):
        unigraphy.save_normalized(file, new)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_text_keeps_its_encoding_and_line_ends(tmp_path, encoding):
    file = write(tmp_path / "a.txt", ["¿Quenin, cihuatl?", "", "  café"], encoding, "\r\n")
    unigraphy.save_normalized(file, tmp_path / "new.txt", "inali")
    assert (tmp_path / "new.txt").read_bytes() == "¿Kenin, siwatl?\r\n\r\n  café\r\n".encode(encoding)


def test_another_format_is_not_promised(tmp_path):
    with pytest.raises(UserError, match="keeps its format"):
        unigraphy.save_normalized(documents.write("a.docx", ROWS, tmp_path), tmp_path / "new.pdf")


def test_a_table_changes_only_in_its_texts_column(cli, tmp_path):
    file = write(tmp_path / "a.csv", ["glosa;palabra;nota", "cualli;cihuatl;cualli"])
    assert cli("normalize", file, "--column", "2", "--to", "inali").out.endswith("cualli;siwatl;cualli\n")
    assert "--column" in cli("normalize", file, "--out", "new.csv").err
    pq.write_table(pa.table({"text": ["cihuatl", None], "cihuatl": [1, 2]}), tmp_path / "a.parquet")
    unigraphy.save_normalized(tmp_path / "a.parquet", tmp_path / "new.parquet", "inali")
    assert pq.read_table(tmp_path / "new.parquet").to_pydict() == {
        "text": ["siwatl", None],
        "cihuatl": [1, 2],
    }


def test_markup_on_standard_input_is_not_respelt():
    process = start("normalize", "--to", "inali", stdin=subprocess.PIPE)
    assert process.communicate(documents.elan(ROWS)) == (NEW + "\n", "")


def test_a_paragraph_that_is_marked_as_spanish_stays(tmp_path):
    page = '<html><p>Nicnequi cacahuatl</p><p lang="es">Cacahuate</p></html>'
    unigraphy.save_normalized(write(tmp_path / "a.html", [page]), tmp_path / "new.html", "inali")
    assert (tmp_path / "new.html").read_text() == page.replace(
        "Nicnequi cacahuatl", "Nikneki kakawatl"
    ) + "\n"

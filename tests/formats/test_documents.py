import zipfile

import docx
import openpyxl
import pytest
from samples import texts, write

from unigraphy import UserError, build_corpus
from unigraphy.formats import decoding, packages


def read(file, **options):
    return build_corpus(file, file.parent / "out", **options)


def test_words_broken_across_lines_are_joined(tmp_path, monkeypatch):
    file = write(tmp_path / "a.txt", ["in xo-", "chitl", "Mexico-", "Tenochtitlan -", "atl"] * 3)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 4)
    rows = read(file, duplicates="none").table().to_pylist()
    assert [row["text"] for row in rows] == ["in xochitl", "Mexico-", "Tenochtitlan -", "atl"] * 3
    assert [row["line"] for row in rows[:5]] == [1, 3, 4, 5, 6]


def test_wrapped_paragraphs_and_their_sentences(tmp_path):
    file = write(tmp_path / "a.txt", ["Ohualla in ci-", "huatl. ¿Quenin", "  timotoca?", "", "Cualli."])
    assert texts(read(file, wrapped=True)) == ["Ohualla in cihuatl. ¿Quenin timotoca?", "Cualli."]
    assert texts(read(file, wrapped=True, sentences=True)) == [
        "Ohualla in cihuatl.",
        "¿Quenin timotoca?",
        "Cualli.",
    ]


def test_a_row_with_a_translation_stays_whole(tmp_path):
    file = write(tmp_path / "a.csv", ["text,translation", "Atl. Tletl.,Agua. Fuego.", "Metl. Tetl.,"])
    assert texts(read(file, sentences=True)) == ["Atl. Tletl.", "Metl.", "Tetl."]


def test_html(tmp_path):
    page = """<title>Title</title><meta charset="windows-1252"><style>p {}</style><nav>Inicio</nav>
    <h1>Çan</h1>loose <p>in <b>xo</b>chitl&nbsp;ihuan <!-- no --> cui-<br>catl<script>x()</script>
    <ul><li>ce<li>ome</ul>"""
    expected = ["Çan", "loose", "in xochitl ihuan cuicatl", "ce", "ome"]
    assert texts(read(write(tmp_path / "a.html", [page], "cp1252"))) == expected


TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><p>About</p></teiHeader><text>{}</text></TEI>'


def test_tei(tmp_path):
    body = """<head>Injc ce</head><p>in alte-
      <lb break="no"/>petl<note>No</note> <choice> <orig>vel</orig> <reg>huel</reg> </choice>li<lb/>atl</p>
      <lg><l>ce</l><l><w>ome</w><w>yei</w></l></lg>"""
    rows = read(write(tmp_path / "a.xml", [TEI.format(body)])).table().to_pylist()
    assert [row["text"] for row in rows] == ["Injc ce", "in altepetl velli atl", "ce", "ome yei"]
    assert rows[-1]["line"] == 3


def test_xml_loads_no_outside_entity_and_does_not_explode(tmp_path):
    secret = write(tmp_path / "secret", ["hidden"])
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (f'<!ENTITY e9 SYSTEM "{secret.as_uri()}">', f'<!ENTITY e0 "ha">{laughs}'):
        for name in ("a.xml", "a.eaf"):
            with pytest.raises(UserError, match="cannot be read"):
                read(write(tmp_path / name, [f"<!DOCTYPE TEI [{entities}]>", TEI.format("<p>&e9;</p>")]))


def test_word(tmp_path, monkeypatch):
    document = docx.Document()
    document.add_heading("Tlahtōlli")
    document.add_paragraph("in xo").add_run("chitl\tihuan cui-\ncatl").bold = True
    document.add_paragraph("")
    document.add_table(1, 1).cell(0, 0).text = "atl"
    document.save(tmp_path / "a.docx")
    assert texts(read(tmp_path / "a.docx")) == ["Tlahtōlli", "in xochitl ihuan cuicatl", "atl"]
    monkeypatch.setattr(packages, "MAX_MARKUP", 1 << 20)
    with zipfile.ZipFile(tmp_path / "a.docx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/more.xml", " " * (2 << 20))
    with pytest.raises(UserError, match="unpacks to more than the limit"):
        read(tmp_path / "a.docx")


def test_excel(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My words"], [], ["Key", " TEXT "], [1, "atl"], [], [2, "NA"]):
        book.active.append(row)
    for title, rows in {"more": [["text", "variety"], ["tletl", "nhi"]], "notes": [["ask Ana"]]}.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    corpus = read(tmp_path / "a.xlsx")
    rows = corpus.table(columns=["text", "key", "line", "sheet"]).to_pylist()
    assert [tuple(row.values()) for row in rows] == [
        ("atl", "1", 4, "Sheet"),
        ("NA", "2", 6, "Sheet"),
        ("tletl", None, 2, "more"),
    ]
    assert texts(corpus, "rejected") == ["ask Ana"]
    with pytest.raises(UserError, match="unknown column 'nahuatl'"):
        read(tmp_path / "a.xlsx", column="nahuatl")


def test_conllu(tmp_path):
    def token(number, form, misc="_"):
        return "\t".join([number, form, *"_" * 7, misc])

    lines = ["# text = In atl.", "# text[spa] = El agua.", token("1", "In"), "", "broken", ""]
    lines += [token("1-2", "oyah", "SpaceAfter=No"), token("1", "o"), token("2", "yah"), token("3", "!")]
    corpus = read(write(tmp_path / "a.conllu", lines))
    assert texts(corpus) == ["In atl.", "oyah!"]
    assert corpus.table()["translation"].to_pylist() == ["El agua.", None]
    assert corpus.table("rejected")["line"].to_pylist() == [5]


@pytest.mark.parametrize("suffix", ["docx", "xlsx", "pdf", "eaf", "xml", "doc"])
def test_a_damaged_document_gets_one_message(cli, tmp_path, suffix):
    result = cli("corpus", write(tmp_path / f"a.{suffix}", ["atl"]), "--out", "out")
    assert result.status == 2 and f"a.{suffix}" in result.err and result.err.count("\n") == 1


@pytest.mark.parametrize(
    ("name", "lines", "expected"),
    [
        ("a.txt", ["ni-", "ti-", "xi-", "calli"], ["ni-", "ti-", "xi-", "calli"]),
        (
            "a.html",
            ["<p>ka<sup>3</sup>ni<sup>2</sup></p>", "<p>in atl<sup>1</sup> cualli</p>"],
            ["ka3ni2", "in atl cualli"],
        ),
        (
            "a.html",
            ['<p><span class="verse">1</span>Atl<i hidden>x</i></p><div class="footnotes">No</div>'],
            ["Atl"],
        ),
        (
            "a.xml",
            [TEI.format("<p>ni<del>x</del><add>tla</add>cua qui=<lb/>chihua</p>")],
            ["nitlacua quichihua"],
        ),
        (
            "a.usfm",
            ["\\id MRK", '\\v 1 \\zaln-s |x-lemma="a"', '\\w Atl|x="1"\\w*', "\\q1 tletl"],
            ["Atl tletl"],
        ),
        ("a.sfm", ["\\lx calli", "\\gn casa", "\\xv nocal", "\\xn mi casa"], ["calli", "nocal"]),
        (
            "a.txt",
            ["\\ref 1", "\\tx in  atl", "\\mb in  a-tl", "", "\\tx cualli", "\\ft x"],
            ["in atl cualli"],
        ),
        ("a.conll", ["nicnequi\tnhi", "atl\tnhi", "", "pero\tspa"], ["nicnequi atl", "pero"]),
    ],
    ids=[
        "prefixes",
        "tones",
        "apparatus",
        "corrections",
        "milestones",
        "dictionary",
        "bundles",
        "two columns",
    ],
)
def test_only_the_text_is_read(tmp_path, name, lines, expected):
    assert texts(read(write(tmp_path / name, lines))) == expected


@pytest.mark.parametrize("start", ['<?xml version="1.0"?><TEXT><S>', "\\documentclass{book}", "@UTF8"])
def test_markup_that_is_not_known_is_refused(cli, tmp_path, start):
    file = write(tmp_path / "a.txt", [start, "cihuatl"])
    for command in (["corpus", file, "--out", "out"], ["normalize", file]):
        assert "unigraphy does not read" in cli(*command).err


def test_a_page_is_read_in_the_code_page_that_it_declares(tmp_path):
    file = write(tmp_path / "a.html", ['<meta charset="iso-8859-13"><p>tlācatl'], "iso8859-13")
    assert texts(read(file)) == ["tlācatl"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_rtf_whose_letters_are_not_escaped(tmp_path, encoding):
    assert texts(read(write(tmp_path / "a.rtf", ["{\\rtf1\\ansi çan \\'e1tl}"], encoding))) == ["çan átl"]


def test_letters_that_word_and_excel_write_as_codes(tmp_path):
    document = docx.Document()
    run = document.add_paragraph("tl").add_run("catl").element
    run.insert(0, run.makeelement(docx.oxml.ns.qn("w:sym"), {docx.oxml.ns.qn("w:char"): "0101"}))
    document.save(tmp_path / "a.docx")
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "text", "in_x000D_\natl"
    book.save(tmp_path / "a.xlsx")
    assert texts(read(tmp_path / "a.docx")) + texts(read(tmp_path / "a.xlsx")) == ["tlācatl", "in\natl"]


def test_archives_within_archives_end(tmp_path):
    inner = write(tmp_path / "a.txt", ["atl"])
    for depth in range(4):
        with zipfile.ZipFile(outer := tmp_path / f"{depth}.zip", "w") as archive:
            archive.write(inner, inner.name)
        inner = outer
    assert texts(read(tmp_path / "2.zip")) == ["atl"]
    with pytest.raises(UserError, match="limit of 3 archives"):
        read(inner)

import zipfile

import docx
import fpdf
import openpyxl
import pytest
from pympi import Eaf
from samples import texts, write

from unigraphy import UserError, build_corpus
from unigraphy.formats import decoding, documents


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
    monkeypatch.setattr(documents, "MAX_MARKUP", 1 << 20)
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


def save_pdf(file, *pages):
    document = fpdf.FPDF()
    document.set_font("helvetica")
    for lines in pages:
        document.add_page()
        for number, line in enumerate(lines):
            document.text(20, 20 + 6 * number, line)
    document.output(file)
    return file


def test_pdf(tmp_path):
    first = ["Título", "In cihuatl oquicouh ce huey xo-", "chitl ompa tianquizco ihuan oqui-", "7"]
    corpus = read(save_pdf(tmp_path / "a.pdf", first, ["macac in itahtzin.", "Cualli."], []))
    whole = "In cihuatl oquicouh ce huey xochitl ompa tianquizco ihuan oquimacac in itahtzin."
    assert texts(corpus) == ["Título", whole, "Cualli."]
    assert corpus.table()["line"].to_pylist() == [1, 1, 2]
    assert corpus.table("rejected")["line"].to_pylist() == [3]
    with pytest.raises(UserError, match="has no text layer"):
        read(save_pdf(tmp_path / "b.pdf", []))


def test_elan(tmp_path):
    document = Eaf()
    document.add_linguistic_type("free", "Symbolic_Association", timealignable=False)
    for tier, start, text in [("tx@A", 2000, "cualli"), ("tx@B", 1000, "¿quenin tica?")]:
        document.add_tier(tier, part=tier[-1])
        document.add_annotation(tier, start, start + 900, text)
    document.add_tier("Español", "free", parent="tx@A")
    document.add_ref_annotation("Español", "tx@A", 2100, "bien")
    document.to_file(str(tmp_path / "a.eaf"))
    rows = read(tmp_path / "a.eaf").table(columns=["text", "speaker", "start_ms"]).to_pylist()
    assert [tuple(row.values()) for row in rows] == [("¿quenin tica?", "B", "1000"), ("cualli", "A", "2000")]
    assert texts(read(tmp_path / "a.eaf", tier="español")) == ["bien"]
    assert texts(read(tmp_path / "a.eaf", tier="*@a")) == ["cualli"]
    document.add_annotation("default", 0, 10, "a dog barks")
    document.to_file(str(tmp_path / "b.eaf"))
    with pytest.raises(UserError, match="several tiers: default, tx@A, tx@B, Español"):
        read(tmp_path / "b.eaf")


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

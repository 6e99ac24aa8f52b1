import fpdf
import pytest
from samples import texts

from unigraphy import UserError, build_corpus

FIRST = ["In cihuatl oquicouh ce huey xochitl ompa", "tianquizco ihuan oquimacac in itahtzin"]
SECOND = ["ipampa moztla yez in ilhuitl ipan in altepetl", "campa nemih mochintin in icnihuan."]
SPANISH = ["La mujer compró una flor grande allá en el", "mercado y se la dio a su padre, porque"]
SPANISH += ["mañana será la fiesta en el pueblo donde", "viven todos sus hermanos."]
WHOLE = " ".join(FIRST + SECOND)


def column(lines, left=20, top=40, size=12):
    return [(left, top + size / 2 * number, size, line) for number, line in enumerate(lines)]


def read(folder, *pages):
    document = fpdf.FPDF()
    document.core_fonts_encoding = "cp1252"
    for pieces in pages:
        document.add_page()
        for left, top, size, text in pieces:
            document.set_font("courier" if len(pieces) == 2 else "helvetica", size=size)
            document.text(left, top, text)
    document.output(folder / "a.pdf")
    return build_corpus(folder / "a.pdf", folder / "out")


def test_a_paragraph_goes_on_past_its_page_number(tmp_path):
    first = ["Título", "In cihuatl oquicouh ce huey xo-", "chitl ompa tianquizco ihuan oqui-", "7"]
    corpus = read(tmp_path, column(first), column(["macac in itahtzin.", "Cualli.", "Quema."]), [])
    whole = "In cihuatl oquicouh ce huey xochitl ompa tianquizco ihuan oquimacac in itahtzin."
    assert texts(corpus) == ["Título", whole, "Cualli.", "Quema."]
    assert corpus.table()["line"].to_pylist() == [1, 1, 2, 2]
    assert corpus.table("rejected")["line"].to_pylist() == [3]


def test_columns_are_read_one_by_one(tmp_path):
    across = [
        piece for pair in zip(column(FIRST + SECOND), column(SPANISH, 115), strict=True) for piece in pair
    ]
    assert texts(read(tmp_path, across)) == [WHOLE, " ".join(SPANISH)]


def test_running_heads_and_footnotes_stay_out(tmp_path):
    head, note = (20, 15, 12, "Cuentos de la Huasteca"), (20, 280, 8, "1 Es decir, la plaza.")
    mark = (102, 38.5, 7, "1")
    first, second = column(FIRST)
    assert texts(read(tmp_path, [head, first, mark, second, note], [head, *column(SECOND)])) == [WHOLE]


def test_an_accent_that_is_drawn_apart_stays_on_its_letter(tmp_path):
    letter = 12 * 0.6 * 25.4 / 72  # Courier's width, in millimetres
    assert texts(read(tmp_path, [(20, 40, 12, "Tehuacan"), (20 + 6 * letter, 40, 12, "´")])) == ["Tehuacán"]


def test_a_scan_and_a_font_without_letters_are_refused(tmp_path):
    with pytest.raises(UserError, match="has no text layer"):
        read(tmp_path, [])
    with pytest.raises(UserError, match="does not say which letters it draws, as in 'tl†catl'"):
        read(tmp_path, column([f"in tl†catl {word}" for word in WHOLE.split()]))

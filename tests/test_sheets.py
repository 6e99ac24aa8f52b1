import openpyxl

from unigraphy.formats.batches import Options
from unigraphy.formats.readers import read
from unigraphy.storage import Location
from unigraphy.storage.sheets import save_workbook

TEXTS = [
    "=1+1",
    "{=A1}",
    "https://example.org/a",
    "<r><t>atl</t></r>",
    "<r>&</r>",
    "007",
    "_x0041_",
    "a\x0bb",
]


def test_a_workbook_keeps_texts_as_texts_and_numbers_as_numbers(tmp_path):
    file = tmp_path / "a.xlsx"
    save_workbook("=title", ["text", "count", "note"], [[(text, 3)] for text in TEXTS], Location.parse(file))
    sheet = openpyxl.load_workbook(file).active
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}
    assert [cell.value for cell in sheet["B"][2:]] == [3] * len(TEXTS)
    assert sheet["C3"].fill.fgColor.rgb != sheet["C4"].fill.fgColor.rgb
    assert next(read(Location.parse(file), Options()))["text"].to_pylist() == TEXTS

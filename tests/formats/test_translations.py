"""Translations in columns, tiers, languages and files of their own."""

import documents
import docx
import pytest
from samples import write

import unigraphy
from unigraphy import UserError, build_corpus


def pairs(files, folder, **options):
    rows = build_corpus(files, folder / "out", **options).table(columns=["text", "translation"])
    return [tuple(row.values()) for row in rows.to_pylist()]


def test_a_file_that_is_aligned_line_for_line(tmp_path):
    text = write(tmp_path / "in/train.nah", ["nicnequi atl", "", "xo-", "moztla"])
    spanish = write(tmp_path / "in/train.es", ["quiero agua", "", "flor", "mañana"])
    expected = [("nicnequi atl", "quiero agua"), ("xo-", "flor"), ("moztla", "mañana")]
    assert pairs(text, tmp_path, translation=spanish) == expected
    assert pairs([text, spanish], tmp_path) == pairs(tmp_path / "in", tmp_path) == expected
    write(spanish, ["quiero agua", "", "flor", "luego"])
    assert pairs(text, tmp_path, translation=spanish)[-1] == ("moztla", "luego")
    write(spanish, ["quiero agua"])
    with pytest.raises(UserError, match=r"has 4 lines, but its translation .* has 1"):
        pairs(text, tmp_path, translation=spanish)


def test_verses_find_their_translations_by_key(tmp_path):
    spanish = write(tmp_path / "es.usfm", ["\\id MRK", "\\c 1", "\\s Título", "\\p", "\\v 2 Agua."])
    file = documents.write("a.usx", [("Tletl.", ""), ("Atl.", "")], tmp_path)
    assert pairs(file, tmp_path, translation=spanish) == [("Tletl.", None), ("Atl.", "Agua.")]


def test_one_language_is_kept_throughout(tmp_path):
    lines = ["# text = nicochi", "# text[eng] = I sleep", "# text[spa] = duermo", ""]
    lines += ["# text = nitlacua", "# text[spa] = como", "# text[eng] = I eat", ""]
    file = write(tmp_path / "a.conllu", [*lines, "# text = niyauh", "# text[eng] = I go"])
    assert [found for _, found in pairs(file, tmp_path)] == ["duermo", "como", None]
    assert [found for _, found in pairs(file, tmp_path, translation="en")] == ["I sleep", "I eat", "I go"]
    with pytest.raises(UserError, match="unknown translation 'fr'"):
        pairs(file, tmp_path, translation="fr")


def test_a_bilingual_table_in_word(tmp_path):
    document = docx.Document()
    for row, cells in zip(document.add_table(2, 2).rows, ["Español Náhuatl", "agua atl"], strict=True):
        row.cells[0].text, row.cells[1].text = cells.split()
    document.save(tmp_path / "a.docx")
    assert pairs(tmp_path / "a.docx", tmp_path) == [("atl", "agua")]


def test_every_column_has_a_flag(cli, tmp_path):
    file = write(tmp_path / "a.csv", ["pueblo,folio,dicho,sentido", "nhi,7r,atl,agua"])
    flags = [
        "--column",
        "dicho",
        "--variety-column",
        "1",
        "--key-column",
        "Folio",
        "--translation",
        "sentido",
    ]
    assert cli("corpus", file, "--out", "out", *flags).status == 0
    found = unigraphy.Corpus.open(tmp_path / "out").table(columns=["variety", "key", "text", "translation"])
    assert list(found.to_pylist()[0].values()) == ["nhi", "7r", "atl", "agua"]


def test_a_benchmarks_columns_have_flags(cli, tmp_path, model_folder):
    rows = ["uno,otro,parecido", "cihuatl,nantli,5", "mazatl,tochtli,4", "cihuatl,mazatl,1", "metl,coatl,0"]
    named, usual = write(tmp_path / "a/b.csv", rows), write(tmp_path / "b.csv", ["a,b,score", *rows[1:]])
    flags = ["--a-column", "uno", "--b-column", "2", "--score-column", "parecido"]
    result = cli("eval", model_folder, "--benchmark", named, *flags)
    assert (result.status, result.out) == (0, cli("eval", model_folder, "--benchmark", usual).out)


def test_a_first_row_that_names_languages_is_a_header(tmp_path):
    rows = ["agua,atl", "casa,calli"]
    headed, bare = write(tmp_path / "a.csv", ["Español,Náhuatl", *rows]), write(tmp_path / "b.csv", rows)
    assert pairs(headed, tmp_path, column=2) == [("atl", "agua"), ("calli", "casa")]
    assert pairs(bare, tmp_path, column=2) == [("atl", None), ("calli", None)]

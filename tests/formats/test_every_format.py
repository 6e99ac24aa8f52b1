"""What holds for a file of any format: it gives its rows, and comes back whole when it is respelt."""

import io
import zipfile

import conllu
import documents
import docx
import odfdo
import openpyxl
import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from praatio import textgrid
from pympi import Eaf
from samples import texts

import unigraphy
from unigraphy import UserError
from unigraphy.formats import flat, html, packages, rtf, trees
from unigraphy.formats.readers import read_texts, source_options
from unigraphy.formats.registry import FORMATS
from unigraphy.formats.rewriting import rewritten
from unigraphy.formats.sniffing import detect
from unigraphy.orthography.profile import load_profile
from unigraphy.schemas.sources import Reading
from unigraphy.storage import Location

ROWS = [
    ("In cihuatl quichihua tlaxcalli.", "La mujer hace tortillas."),
    ('Moztla tiyazqueh "tianquizco".', "Mañana iremos al mercado."),
    ("¿Ticnequi xochitl ihuan cuicatl?", "¿Quieres flor y canto?"),
]
TEXTS = [text for text, _ in ROWS]
IN_INALI = ["In siwatl kichiwa tlaxkali.", 'Mostla tiyaskeh "tiankisko".', "¿Tikneki xochitl iwan kwikatl?"]

EVERY = list(documents.WRITERS)
NOT_SAVED = ["a.rtf", "a.pdf", "wiki.xml", "a.zip"]
SAVED = [name for name in EVERY if name not in NOT_SAVED]
ZIPPED = ["a.xlsx", "a.docx", "a.odt", "a.epub", "a.zip"]
TRANSLATED = ["a.csv", "a.jsonl", "a.xlsx", "a.eaf", "a.TextGrid", "a.flextext", "a.lift", "toolbox.txt"]
TRANSLATED += ["a.tmx", "a.conllu", "a.zip"]


def test_every_format_has_a_writer(tmp_path):
    found = {detect(Location.parse(documents.write(name, ROWS, tmp_path))) for name in EVERY}
    assert found | {"parquet"} == set(FORMATS)


@pytest.mark.parametrize("name", EVERY)
def test_the_rows_are_the_text_alone_with_its_translation(tmp_path, name):
    corpus = unigraphy.build_corpus(documents.write(name, ROWS, tmp_path), tmp_path / "out")
    assert texts(corpus) == TEXTS
    translations = [translation if name in TRANSLATED else None for _, translation in ROWS]
    assert corpus.table()["translation"].to_pylist() == translations


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("a.eaf", {"speaker": "Ana", "start_ms": "2000", "end_ms": "3000", "media": "cualli.wav"}),
        ("a.trs", {"speaker": "Ana", "start_ms": "2000", "end_ms": "3000", "media": "cualli.wav"}),
        ("a.TextGrid", {"tier": "frase", "start_ms": "2000", "end_ms": "3000"}),
        ("a.srt", {"start_ms": "2000", "end_ms": "2900"}),
        ("a.vtt", {"speaker": "Ana", "start_ms": "2000", "end_ms": "2900"}),
        ("a.flextext", {"speaker": "Ana"}),
        ("a.usfm", {"key": "MRK 1:2"}),
        ("a.usx", {"key": "MRK 1:2"}),
        ("toolbox.txt", {"ref": "cuento.2"}),
        ("page.xml", {"media": "cualli.jpg"}),
        ("a.zip", {"member": "a/2.eaf"}),
    ],
)
def test_a_row_keeps_what_its_format_knows(tmp_path, name, cells):
    corpus = unigraphy.build_corpus(documents.write(name, ROWS, tmp_path), tmp_path / "out")
    assert corpus.table(columns=list(cells)).to_pylist()[1] == cells


@pytest.mark.parametrize("name", [name for name in EVERY if name not in (*ZIPPED, "a.csv", "a.txt")])
def test_the_content_tells_the_format(tmp_path, name):
    assert (
        read_texts(Location.parse(documents.write(name, ROWS, tmp_path).rename(tmp_path / "b.txt"))) == TEXTS
    )


@pytest.mark.parametrize("name", [name for name in EVERY if name not in ("a.csv", "a.jsonl")])
def test_normalize_prints_the_text_alone(cli, tmp_path, name):
    assert (
        cli("normalize", documents.write(name, ROWS, tmp_path), "--to", "inali").out.splitlines() == IN_INALI
    )


def unpacked(content):
    """A file's text, but for the parts of a package that tell when it was made."""
    if not content.startswith(b"PK"):
        return content.decode()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [archive.read(name) for name in archive.namelist() if not name.startswith("docProps")]


words = st.text('acáhñ"', min_size=1, max_size=6).map("t{}l".format)
sentences = st.lists(words, min_size=1, max_size=5).map(" ".join)


@pytest.mark.parametrize("name", [name for name in SAVED if name != "a.xlsx"])
@settings(max_examples=12)
@given(rows=st.lists(st.tuples(sentences, sentences), min_size=2, max_size=4))
def test_respelling_changes_nothing_outside_the_text(tmp_path_factory, name, rows):
    """The new file is the one that the new text would have made. Tags and notes have a c too."""

    def respell(text, marks=()):
        return text.replace("c", "k").replace("á", "a")

    def saved(rows, change):
        file = Location.parse(documents.write(name, rows, tmp_path_factory.mktemp("document")))
        options = source_options(Reading(), load_profile("nahuatl"))
        return unpacked(b"".join(rewritten(file, detect(file), options, change)))

    new_rows = [(respell(text), translation) for text, translation in rows]
    assert saved(rows, respell) == saved(new_rows, lambda text, marks: text)


@pytest.mark.parametrize(
    "name", ["a.txt", "a.csv", "a.jsonl", "a.html", "a.TextGrid", "a.vtt", "toolbox.txt", "a.usfm"]
)
def test_a_file_that_needs_no_change_keeps_its_bytes(tmp_path, name):
    file = documents.write(name, ROWS, tmp_path)
    unigraphy.save_normalized(file, tmp_path / f"new-{name}", profile="none")
    assert (tmp_path / f"new-{name}").read_bytes() == file.read_bytes()


def in_word(file):
    runs = [[run for run in one.runs if not run.font.hidden] for one in docx.Document(file).paragraphs]
    return ["".join(run.text for run in some) for some in runs], [[run.bold for run in some] for some in runs]


def in_open_document(file):
    paragraphs = odfdo.Document(file).body.children
    return [one.text + one.children[0].text for one in paragraphs], [len(one.children) for one in paragraphs]


def in_excel(file):
    texts, translations = zip(*list(openpyxl.load_workbook(file).active.values)[1:], strict=True)
    return list(texts), translations


def in_elan(file):
    document = Eaf(str(file))
    spoken = document.get_annotation_data_for_tier("tx@Ana")
    return [text for *_, text in spoken], (document.timeslots, document.tiers["ft@Ana"])


def in_praat(file):
    spoken, translated = textgrid.openTextgrid(str(file), False).tiers
    return [one.label for one in spoken.entries], ([one[:2] for one in spoken.entries], translated.entries)


def in_subtitles(file):
    cues = pysubs2.load(str(file))
    return [cue.plaintext for cue in cues], [(cue.start, cue.end, cue.text.count("{")) for cue in cues]


def in_conllu(file):
    sentences = conllu.parse(file.read_text("utf-8"))
    forms = [" ".join(token["form"] for token in sentence) for sentence in sentences]
    assert forms == [sentence.metadata["text"] for sentence in sentences]
    return forms, [(one.metadata["text[spa]"], [token["lemma"] for token in one]) for one in sentences]


@pytest.mark.parametrize(
    ("name", "opened"),
    {
        "a.docx": in_word,
        "a.odt": in_open_document,
        "a.xlsx": in_excel,
        "a.eaf": in_elan,
        "a.TextGrid": in_praat,
        "a.srt": in_subtitles,
        "a.conllu": in_conllu,
    }.items(),
)
def test_the_formats_own_library_opens_the_respelt_file(cli, tmp_path, name, opened):
    file, new = documents.write(name, ROWS, tmp_path), tmp_path / f"new-{name}"
    assert cli("normalize", file, "--to", "inali", "--out", new).status == 0
    assert opened(new) == (IN_INALI, opened(file)[1])


@pytest.mark.parametrize("name", SAVED)
def test_the_respelt_file_holds_the_respelt_text(tmp_path, name):
    unigraphy.save_normalized(documents.write(name, ROWS, tmp_path), tmp_path / f"new-{name}", "inali")
    assert texts(unigraphy.build_corpus(tmp_path / f"new-{name}", tmp_path / "out")) == IN_INALI


@pytest.mark.parametrize("name", NOT_SAVED)
def test_a_format_that_is_only_read_is_saved_as_text(tmp_path, name):
    file = documents.write(name, ROWS, tmp_path)
    with pytest.raises(UserError, match=r"a name that ends in \.txt"):
        unigraphy.save_normalized(file, tmp_path / f"new-{name}", "inali")
    unigraphy.save_normalized(file, tmp_path / "new.txt", "inali")
    assert (tmp_path / "new.txt").read_text("utf-8").splitlines() == IN_INALI


@pytest.mark.parametrize(
    "name", [name for name in EVERY if name not in (*ZIPPED, "a.pdf", "a.rtf", "a.jsonl")]
)
def test_one_bad_byte_costs_one_row(tmp_path, name):
    file = documents.write(name, ROWS, tmp_path)
    file.write_bytes(
        file.read_bytes().replace(b"Moztla", b"Mo\x81tla").replace(b"cihuatl", "cihuātl".encode())
    )
    corpus = unigraphy.build_corpus(file, tmp_path / "out")
    assert (len(texts(corpus)), len(texts(corpus, "rejected"))) == (2, 1)


@pytest.mark.parametrize("name", EVERY)
def test_half_a_file_is_read_or_gets_one_message(cli, tmp_path, name):
    file = documents.write(name, ROWS, tmp_path)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 3 // 5])
    result = cli("corpus", file, "--out", "out")
    if result.status:
        assert result.status == 2 and name in result.err and result.err.count("\n") == 1
    else:
        assert texts(unigraphy.Corpus.open(tmp_path / "out"))[0] == TEXTS[0]


STREAMED = ["a.txt", "a.csv", "a.jsonl", "wiki.xml", "a.pdf"]


@pytest.mark.parametrize("name", [name for name in EVERY if name not in STREAMED])
def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    for module in (flat, html, packages, rtf, trees):
        monkeypatch.setattr(module, "MAX_MARKUP", 100)
    with pytest.raises(UserError, match="than the limit"):
        unigraphy.build_corpus(documents.write(name, ROWS, tmp_path), tmp_path / "out")

import bz2
import gzip
import io
import lzma

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import texts, write

from unigraphy import UserError, build_corpus
from unigraphy.formats import decoding

ROWS = ["in çihuatl ihuan in oquichtli", "¿Quenin timotoca? Nehuatl ni María"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_every_encoding_and_line_ending_gives_the_same_rows(tmp_path, encoding, end):
    assert texts(build_corpus(write(tmp_path / "a.txt", ROWS, encoding, end), tmp_path / "out")) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("word", ["çihuatl", "çan", "amó", "Ángel", "tla’toli", "ÇAN"])
def test_one_word_is_enough_to_tell_the_encoding(tmp_path, encoding, word):
    assert texts(build_corpus(write(tmp_path / "a.txt", [word], encoding), tmp_path / "out")) == [word]


@given(st.text("aeiotlhuçáéíóñāēīō’¿ ", min_size=1))
def test_utf8_is_never_read_as_anything_else(text):
    assert "".join(decoding.text_blocks(io.BytesIO(text.encode()), "sample")) == text


def test_bytes_that_fit_no_reading_cost_their_row_and_stop_a_respelling(cli, tmp_path):
    (tmp_path / "a.txt").write_bytes("ātl\ntlācatl\n".encode() + b"\x81\x8d\n")
    corpus = build_corpus(tmp_path / "a.txt", tmp_path / "out")
    assert (texts(corpus), corpus.table("rejected")["line"].to_pylist()) == (["ātl", "tlācatl"], [3])
    assert "a.txt, line 3" in cli("normalize", "a.txt").err


@pytest.mark.parametrize("western", [1, 3])
def test_a_file_in_two_encodings_is_not_garbled(tmp_path, western):
    (tmp_path / "a.txt").write_bytes("náhuatl\n".encode("cp1252") * western + "español\n".encode())
    corpus = build_corpus(tmp_path / "a.txt", tmp_path / "out")
    assert texts(corpus) == ["español" if western == 1 else "náhuatl"] and len(texts(corpus, "rejected")) == 1


def test_a_named_encoding_is_used(tmp_path):
    file = write(tmp_path / "a.txt", ROWS, "mac_roman")
    assert texts(build_corpus(file, tmp_path / "out", encoding="mac_roman")) == ROWS


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [
        ("gz", gzip.compress),
        ("BZ2", bz2.compress),
        ("xz", lzma.compress),
        ("zst", lambda data: pa.compress(data, "zstd", asbytes=True)),
    ],
)
def test_compressed_files(tmp_path, suffix, compress):
    file = tmp_path / f"a.txt.{suffix}"
    file.write_bytes(compress("\n".join(ROWS).encode()))
    assert texts(build_corpus(file, tmp_path / "out")) == ROWS
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(UserError, match="cannot be decompressed"):
        build_corpus(file, tmp_path / "out")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_is_read_a_block_at_a_time(monkeypatch, encoding):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 101)
    text = "".join(f"tōnatiuh {number}\n" for number in range(300))
    blocks = list(decoding.text_blocks(io.BytesIO(text.encode(encoding)), "sample"))
    assert "".join(blocks) == text
    assert max(map(len, blocks)) < 250


def test_blank_lines_are_skipped_and_still_counted(tmp_path):
    corpus = build_corpus(write(tmp_path / "a.txt", ["atl", "", "  ", "tletl"]), tmp_path / "out")
    assert corpus.table()["line"].to_pylist() == [1, 4]


def test_whole_blocks_of_blank_lines_are_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 101)
    corpus = build_corpus(write(tmp_path / "a.txt", ["atl", *["", " \t"] * 300, "tletl"]), tmp_path / "out")
    assert corpus.table()["line"].to_pylist() == [1, 602]


def test_folders_and_globs(tmp_path):
    for name, word in {"a.txt": "atl", "más/B.TXT": "tletl", ".hidden.txt": "tetl", "c.png": "metl"}.items():
        write(tmp_path / "in" / name, [word])
    assert texts(build_corpus(tmp_path / "in", tmp_path / "1")) == ["atl", "tletl"]
    assert texts(build_corpus(tmp_path / "in/*.txt", tmp_path / "2")) == ["atl"]
    assert texts(build_corpus(tmp_path / "in/**/b.txt", tmp_path / "3")) == ["tletl"]
    with pytest.raises(UserError, match="holds no file"):
        build_corpus(tmp_path / "in/*.csv", tmp_path / "4")

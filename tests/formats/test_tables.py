import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import texts, write

from unigraphy import UserError, build_corpus


def read(tmp_path, name, lines, **options):
    return build_corpus(write(tmp_path / name, lines), tmp_path / "out", **options)


@pytest.mark.parametrize(
    "lines",
    [
        ["key,text", '1,"atl, tletl"', "2,NA"],
        ["key;text", "1;atl, tletl", "2;NA"],
        ["key\ttext", "1\tatl, tletl", "2\tNA"],
        [" Key | TEXT ", "1|atl, tletl", "2|NA"],
        ["My texts;", "", "key;text", "1;atl, tletl", ";", "", "2;NA"],
        ["sep=;", "key;text;;", "1;atl, tletl;;", "2;NA;;"],
    ],
)
def test_a_table_as_people_save_it(tmp_path, lines):
    rows = read(tmp_path, "a.csv", lines).table(columns=["key", "text"]).to_pylist()
    assert rows == [{"key": "1", "text": "atl, tletl"}, {"key": "2", "text": "NA"}]


@settings(max_examples=30)
@given(st.lists(st.text('ab ,;"\n', max_size=8), min_size=1, max_size=5), st.sampled_from(",;"))
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, cells, separator):
    folder = tmp_path_factory.mktemp("table")
    written = [f"x{cell}{number}" for number, cell in enumerate(cells)]
    with (folder / "a.csv").open("w", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([("key", "text"), *enumerate(written)])
    assert texts(build_corpus(folder / "a.csv", folder / "out", duplicates="none")) == written


def test_quotes_in_a_tsv_swallow_no_row(tmp_path):
    rows = ['"Xihualla', "quihto", 'nican"']
    assert texts(read(tmp_path, "a.tsv", ["key\ttext", *(f"1\t{row}" for row in rows)])) == rows


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("a.csv", ["key,text", "1,atl", "2,too,many", "3,tletl"]),
        ("a.csv", ["key,text", "1,atl", '2,"never closed', "3,tletl"]),
        ("a.jsonl", ["", '{"text": "atl"}', '{"text": ', '{"Text": "tletl"}']),
        ("a.jsonl", ["", '{"text": "atl"}', '{"text": "\\ud800"}', '{"text": "tletl"}']),
    ],
)
def test_a_row_that_cannot_be_read_is_kept_with_its_place(tmp_path, name, lines):
    corpus = read(tmp_path, name, lines)
    assert texts(corpus) == ["atl", "tletl"]
    (row,) = corpus.table("rejected").to_pylist()
    assert (row["file"], row["line"], row["text"]) == (name, 3, lines[2])
    assert row["reason"]


def test_other_columns_are_kept(tmp_path):
    record = {"text": "atl", "id": 7, "tags": ["a"], "variety": "nhi"}
    (row,) = read(tmp_path, "a.jsonl", [json.dumps(record)]).table().to_pylist()
    assert (row["original_id"], row["tags"], row["variety"]) == ("7", '["a"]', "nhi")


def test_parquet(tmp_path):
    pq.write_table(pa.table({"Text": ["atl", None, "tletl"], "key": [1, 2, 3]}), tmp_path / "a.parquet")
    corpus = build_corpus(tmp_path / "a.parquet", tmp_path / "out")
    assert corpus.table()["key"].to_pylist() == ["1", "3"]
    assert corpus.table("rejected")["line"].to_pylist() == [2]
    with pytest.raises(UserError, match="cannot be read as Parquet"):
        read(tmp_path, "b.parquet", ["atl"])


def test_the_text_column_is_chosen_by_header_or_number(tmp_path):
    assert texts(read(tmp_path, "a.csv", ["Español,Náhuatl", "agua,atl"], column="náhuatl")) == ["atl"]
    assert texts(read(tmp_path, "a.csv", ["agua,atl"], column="2")) == ["atl"]
    with pytest.raises(UserError, match="Did you mean 'texts'"):
        read(tmp_path, "a.csv", ["key,texts", "1,atl"])


def test_parquet_with_lists_and_structs(tmp_path):
    rows = [{"text": "in atl", "tokens": ["in", "atl"], "meta": {"text": "x", "page": 3}, "a.b": "c"}]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    (row,) = build_corpus(tmp_path / "a.parquet").table().to_pylist()
    assert (row["text"], row["tokens"], row["a.b"]) == ("in atl", '["in", "atl"]', "c")
    assert json.loads(row["meta"]) == {"text": "x", "page": 3}

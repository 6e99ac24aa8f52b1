"""A text that its owner takes back."""

import io
import sys

import pytest
from chat import said
from samples import contents, holding, made_up_rows, write, write_job

import unigraphy
from unigraphy import Releases, UserError, build_corpus, refresh
from unigraphy.formats import text as text_reader

SECRET = "tepitonmiston"
PRIVATE = [f"{SECRET} {row} {SECRET}" for row in made_up_rows(200, 0, words=3)]


def model(dim):
    return {"model": "word2vec", "dim": dim, "threads": 1}


def test_nothing_of_a_deleted_file_is_left_but_in_releases(tmp_path, monkeypatch):
    out = tmp_path / "output"
    unigraphy.run(write_job(tmp_path, models=model(4)))
    private = write(tmp_path / "texts/ab.csv", [f"text,{SECRET}", *(f"{row},x" for row in PRIVATE)])
    write(tmp_path / "texts/a.txt", [*(tmp_path / "texts/a.txt").read_text().splitlines(), "atl"])
    write(tmp_path / "texts/b.txt", [*(tmp_path / "texts/b.txt").read_text().splitlines(), "tetl"])
    refresh(write_job(tmp_path, models=model(8)))
    assert {name.split("/")[0] for name in holding(out, SECRET)} >= {".unigraphy", "corpus", "models"}

    private.unlink()
    note = write(out / "models/word2vec-skipgram-8-fold-best/notes.txt", ["mine"])
    with monkeypatch.context() as patch:
        patch.setattr(text_reader, "read", None)  # the files that were read with it are not read again
        corpus = unigraphy.run(write_job(tmp_path, models=model(12))).corpus
    assert {name.split("/")[0] for name in holding(out, SECRET)} == {"releases"}
    assert unigraphy.load(out / "models/word2vec-skipgram-4-fold-best").words and note.exists()
    assert contents(corpus) == contents(
        unigraphy.run(tmp_path / "job.yaml", out=tmp_path / "new", until="corpus").corpus
    )


def test_an_llms_replies_go_with_the_text_that_they_are_about(chat, tmp_path):
    chat.script = lambda prompt, _: said(prompt.rpartition("Inputs: ")[2])
    unigraphy.learn_normalizer(write(tmp_path / "p.tsv", ["ni cah\tnikah"]), tmp_path / "m", method="llm")
    write(tmp_path / "old/a.txt", made_up_rows(10, 1))
    private = write(tmp_path / "old/b.txt", PRIVATE[:10])
    llm = {"model": "any", "url": chat.url, "per_minute": 1e6}
    job = write_job(tmp_path, sources={"path": "old", "normalizer": "m", "llm": llm})
    unigraphy.run(job, until="corpus")
    replies = set((tmp_path / "output/replies").iterdir())
    assert holding(tmp_path / "output/replies", SECRET)
    private.unlink()
    unigraphy.run(job, until="corpus")
    assert not holding(tmp_path / "output", SECRET)
    assert set() < set((tmp_path / "output/replies").iterdir()) < replies


def test_a_file_that_was_read_by_a_run_that_failed(tmp_path):
    write(tmp_path / "texts/a.txt", ["atl"])
    build_corpus(tmp_path / "texts", tmp_path / "out")
    added = [write(tmp_path / "texts/b.txt", PRIVATE), write(tmp_path / "texts/c.docx", ["no"])]
    with pytest.raises(UserError):
        build_corpus(tmp_path / "texts", tmp_path / "out")
    for file in added:
        file.unlink()
    build_corpus(tmp_path / "texts", tmp_path / "out")
    assert not holding(tmp_path / "out", SECRET)


@pytest.mark.parametrize("name", ["texts/la abuela.txt", "la abuela.txt", "cuentos/la abuela.txt"])
def test_forgetting_deletes_the_releases_that_hold_it(cli, tmp_path, monkeypatch, name):
    job = write_job(tmp_path, sources={"path": "texts", "name": "cuentos"}, benchmarks=[])
    refresh(job)
    first = write(tmp_path / "texts/old name.txt", PRIVATE)
    refresh(job)
    private = first.rename(tmp_path / "texts/la abuela.txt")
    refresh(job)
    assert "Take it out of the sources" in cli("releases", job, "--forget", name, "--yes").err
    private.unlink()
    assert refresh(job).release.manifest.held_back

    monkeypatch.setattr(sys, "stdin", io.StringIO("n\ny\n"))
    refused = cli("releases", job, "--forget", name)
    assert refused.status == 1 and "Delete release 2, 3" in refused.err and len(Releases(job).numbers()) == 4
    assert "no record of publishing" in cli("releases", job, "--forget", name).out
    assert (Releases(job).numbers(), Releases(job).latest) == ([1, 4], 4)
    assert not holding(tmp_path / "output", SECRET)
    assert "no release holds it" in cli("releases", job, "--forget", name).err

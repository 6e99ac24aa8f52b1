"""The user's files are never deleted, overwritten, passed over or half read."""

import random

import pytest
from samples import made_up_rows, texts, topical_rows, write, write_job

import unigraphy
from unigraphy import Releases, UserError, build_corpus, refresh
from unigraphy.formats import text as text_reader


def test_releases_come_and_go_around_the_users_folders(tmp_path):
    job, releases = write_job(tmp_path), tmp_path / "output/releases"
    refresh(job)
    names = ["2/notes.txt", "2024/report.html", "2025/manifest.json", "1/notes.txt", "1/corpus/kept/mine.txt"]
    mine = [write(releases / name, ["{}"]) for name in names]
    write(tmp_path / "texts/c.txt", ["atl"])
    assert refresh(job).latest == 3
    assert Releases(job).prune(1) == [1] and Releases(job).numbers() == [3]
    left = [
        file for file in releases.rglob("*") if file.is_file() and not file.is_relative_to(releases / "3")
    ]
    assert sorted(left) == sorted(mine)


def test_no_command_overwrites_a_file_that_is_not_its_own(cli, tmp_path):
    source = write(tmp_path / "texts/words.csv", ["text", "in cihuatl"])
    cli("corpus", "texts", "--out", "corpus")
    assert "already exists" in cli("search", "corpus", "cihuatl", "--csv", source).err
    assert source.read_text() == "text\nin cihuatl\n"

    assert [cli("search", "corpus", word, "--csv", "hits.csv").status for word in ("cihuatl", "in")] == [0, 0]
    annotated = write(
        tmp_path / "hits.csv", [*(tmp_path / "hits.csv").read_text("utf-8").splitlines(), "note"]
    )
    assert cli("search", "corpus", "cihuatl", "--csv", "hits.csv").status == 2
    assert annotated.read_text("utf-8").endswith("note\n")


def test_an_output_among_the_sources_hides_only_itself(tmp_path):
    names = ["corpus/a.txt", "index/b.txt", "kept/c.txt", "models/d.txt", "report.html"]
    rows = made_up_rows(len(names), 0)
    for name, row in zip(names, rows, strict=True):
        write(tmp_path / "t" / name, [f"<p>{row}</p>" if name.endswith("html") else row])
    for out in ("t", "t", "t/another", "t"):
        assert texts(build_corpus(tmp_path / "t", tmp_path / out)) == rows


def test_a_job_that_reads_its_own_folder(tmp_path):
    job = write_job(tmp_path, sources=".", output=".")
    first = refresh(job)
    assert first.outcome.corpus.manifest.total("read") == 600 and not refresh(job).is_new


def test_an_export_among_the_sources_takes_no_originals_place(cli, tmp_path):
    rows = topical_rows(30, random.Random(0))
    original = write(tmp_path / "texts/stories.txt", rows)
    cli("corpus", "texts", "--out", "corpus")
    cli("train", "corpus", "--out", "model", "--dim", "4")
    cli("export", "corpus", "--format", "text", "--out", "texts/all.txt")
    cli("export", "model", "--format", "projector", "--out", "texts/projector")
    cli("search", "corpus", "cihuatl", "--csv", "texts/hits.csv")
    result = cli("corpus", "texts", "--out", "corpus")
    assert "30 rows read" in result.out and "unigraphy wrote them: all.txt, hits.csv" in result.err

    export = tmp_path / "texts/all.txt"
    assert texts(build_corpus([export, original], "named")) == rows
    write(export, [*export.read_text("utf-8").splitlines(), "atl"])
    assert texts(build_corpus("texts", "edited")) == [*rows, "atl"]


def test_a_release_that_lost_many_rows_waits_for_the_user(cli, tmp_path):
    job = write_job(tmp_path, benchmarks=[])
    refresh(job)
    write(tmp_path / "texts/b.txt", topical_rows(181, random.Random(2)))
    assert refresh(job).latest == 2
    (tmp_path / "texts/b.txt").unlink()
    reason = "Release 3 is held back: it has 300 rows, and release 2 has 481"
    for command in ("refresh", "refresh", "status"):
        assert reason in cli(command, job).out
    write(tmp_path / "texts/c.txt", ["atl"])
    assert refresh(job).latest == 2
    assert cli("releases", job, "--use", 4).status == 0
    assert "held back" not in cli("status", job).out and refresh(job).latest == 4


@pytest.mark.parametrize("is_restored", [False, True])
def test_a_file_that_changes_while_it_is_read(tmp_path, monkeypatch, is_restored):
    rows, read = made_up_rows(20, 0), text_reader.read
    file = write(tmp_path / "a.txt", rows)

    def read_while_it_is_saved(*arguments):
        write(file, rows[:5])
        yield from read(*arguments)
        if is_restored:
            write(file, rows)

    with (
        monkeypatch.context() as patch,
        pytest.raises(UserError, match=r"a\.txt changed while it was being read"),
    ):
        patch.setattr(text_reader, "read", read_while_it_is_saved)
        build_corpus(file, tmp_path / "out")
    assert texts(build_corpus(write(file, rows), tmp_path / "out")) == rows


def test_editing_the_results_changes_no_release_and_blocks_no_command(cli, tmp_path):
    job = write_job(tmp_path)
    refresh(job)
    released = (tmp_path / "output/releases/1/report.html").read_bytes()
    for folder in ("output", "output/releases/1"):
        assert (tmp_path / "output/releases/1/report.html").read_bytes() == released
        with (tmp_path / folder / "report.html").open("a") as report:
            report.write("my note")
        assert cli("releases", job).status == cli("search", "output", "atl").status == 0
        assert unigraphy.load("output/latest").words
    assert cli("refresh", job).status == 0

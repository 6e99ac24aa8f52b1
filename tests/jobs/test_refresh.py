import os
import random
import shlex
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from samples import TOPICS, contents, topical_rows, write, write_job

import unigraphy
from unigraphy import Releases, refresh
from unigraphy.jobs import schedule
from unigraphy.schemas.schedule import Schedule


def more_text(folder, seed):
    write(folder / f"texts/more{seed}.txt", topical_rows(50, random.Random(seed + 10)))


def test_each_change_makes_a_release_like_a_fresh_run(cli, tmp_path):
    job = write_job(tmp_path)
    assert "Release 1 is now the latest" in cli("refresh", job).out
    assert cli("refresh", job).out == "Nothing has changed since release 1.\n"
    first = unigraphy.load("output/latest").vectors
    more_text(tmp_path, 0)
    write(tmp_path / "texts/a.txt", topical_rows(500, random.Random(5)))
    (tmp_path / "texts/b.txt").unlink()
    done = refresh(job)
    assert done.latest == 2 and len(done.release.manifest.differences) == 1
    assert contents(done.outcome.corpus) == contents(unigraphy.run(job, out="fresh", until="corpus").corpus)
    assert (unigraphy.load("output/releases/1").vectors == first).all()
    changes = {"file texts/a.txt: changed", "file texts/b.txt: removed", "file texts/more0.txt: added"}
    assert changes < set(cli("releases", job, "--diff", 1, 2).out.splitlines())


def test_a_clear_drop_holds_a_release_back(cli, tmp_path):
    blocks = [
        (word, near, far)
        for n, topic in enumerate(TOPICS)
        for word, near, far in zip(topic, topic[1:], TOPICS[n - 1], strict=False)
    ]
    rows = [f"{word},{word},{text},{rank}" for word, *texts in blocks for rank, text in enumerate(texts, 1)]
    job = write_job(tmp_path, benchmarks="words.csv")
    write(tmp_path / "words.csv", ["block,reference,candidate,rank", *rows])
    refresh(job)
    draw, words = random.Random(0), [word for topic in TOPICS for word in topic]
    for name in "ab":
        write(tmp_path / f"texts/{name}.txt", [" ".join(draw.sample(words, 9)) for _ in range(300)])
    assert "Release 2 is held back: word2vec" in cli("refresh", job).out
    assert refresh(job).latest == 1
    assert "fell by" in cli("releases", "output").out


def test_going_back_and_pruning(cli, tmp_path):
    job = write_job(tmp_path)
    for seed in range(3):
        more_text(tmp_path, seed)
        refresh(job)
    assert cli("releases", job, "--use", 1).status == 0
    assert refresh(job).latest == 1
    assert Releases(job).prune(keep=1) == [2]
    assert [release.number for release in Releases(job)] == [1, 3]
    assert "unknown release '2'" in cli("releases", job, "--use", 2).err
    more_text(tmp_path, 3)
    assert refresh(job).latest == 4


def test_status_fails_when_the_schedule_has_stopped(cli, tmp_path, monkeypatch):
    job = write_job(tmp_path, schedule={"cron": "0 3 * * *"})
    assert cli("status", job).status == 1
    refresh(job)
    assert cli("status", job).status == 0
    assert cli("status", "output", "--max-age", "0s").status == 1
    monkeypatch.setattr(schedule, "now", lambda: datetime.now(UTC) + timedelta(days=3))
    result = cli("status", job)
    assert result.status == 1 and "Last success: 20" in result.out and "STALE" in result.out


def test_status_tells_the_last_failure(cli, tmp_path):
    job = write_job(tmp_path)
    write(tmp_path / "texts/c.csv", ["a,b", "1,2"])
    assert cli("refresh", job).status == 2
    assert "unknown column 'text'" in cli("status", job).out


def test_missed_runs_are_made_up_once(tmp_path, monkeypatch):
    clock, runs = [datetime(2030, 1, 1, 12, tzinfo=UTC)], []

    def sleep(seconds):
        clock[0] += timedelta(seconds=seconds)
        if len(runs) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(schedule, "now", lambda: clock[0])
    monkeypatch.setattr(schedule.time, "sleep", sleep)
    monkeypatch.setattr(
        schedule.subprocess,
        "run",
        lambda *_, **__: runs.append(clock[0]) or subprocess.CompletedProcess([], 1),
    )
    planned = unigraphy.schedule(write_job(tmp_path), "0 3 * * *", "America/Mexico_City")
    assert [planned.run(once=True), planned.run(once=True)] == [1, 0]
    clock[0] += timedelta(days=10)
    with pytest.raises(KeyboardInterrupt):
        planned.run()
    assert [(run.day, run.hour) for run in runs] == [(1, 12), (11, 12), (12, 9)]


def test_a_time_that_daylight_saving_repeats_comes_once():
    times = Schedule(cron="30 1 * * *", timezone="America/Tijuana")
    first = times.next_after(datetime(2030, 11, 3, 0, tzinfo=UTC))
    assert (first.day, times.next_after(first).day) == (3, 4)


@pytest.mark.skipif(os.name == "nt", reason="it needs a POSIX shell")
def test_the_crontab_line_refreshes(cli, tmp_path):
    job = write_job(tmp_path / "it's 100% $HOME")
    line = cli("schedule", job, "--cron", "0 3 * * mon", "--print", "crontab").out
    assert line.startswith("*/5 * * * * ") and line.count("%") == line.count(r"\%") == 1
    subprocess.run(line.split(maxsplit=5)[5].replace(r"\%", "%"), shell=True, check=True)
    assert Releases(job).latest == 1


def test_the_systemd_timer(cli, tmp_path):
    job = write_job(tmp_path / "100%")
    units = cli(
        "schedule", job, "--cron", "30 3 1 * mon", "--timezone", "America/Mexico_City", "--print", "systemd"
    ).out
    values = [line.partition("=") for line in units.splitlines()]
    calendars = [value for name, _, value in values if name == "OnCalendar"]
    assert calendars == [f"{days} 03:30:00 America/Mexico_City" for days in ("*-*-01", "Mon *-*-*")]
    command = next(shlex.split(value) for name, _, value in values if name == "ExecStart")
    assert command[-2:] == ["refresh", job.as_posix().replace("%", "%%")]
    if shutil.which("systemd-analyze"):
        subprocess.run(["systemd-analyze", "calendar", *calendars], check=True)


@pytest.mark.parametrize("options", [[], ["--cron", "daily"], ["--cron", "* * * * *", "--timezone", "Mars"]])
def test_a_faulty_schedule_is_refused(cli, tmp_path, options):
    assert cli("schedule", write_job(tmp_path), *options).status == 2

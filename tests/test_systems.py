"""What differs between Linux and Windows. These run on both; see `make test-windows`."""

import gc
import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest
import typer
from samples import finish, start, tag_table, tagged_sentences, texts, topical_rows, write, write_job

import unigraphy
from unigraphy.cli import app
from unigraphy.pipelines.corpus import shards
from unigraphy.pipelines.engines import local
from unigraphy.storage import Location, location
from unigraphy.storage.output import claim

IS_WINDOWS = os.name == "nt"
only_on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows does this")
AWKWARD = "Náhuatl de Ñuu & Cía (ā)"


def files_in_use(folder):
    """Those in a folder that this process or one of its workers has open or mapped."""
    paths, inside = set(), re.compile(f"{re.escape(str(folder))}.*")
    for process in [psutil.Process(), *psutil.Process().children()]:
        with suppress(psutil.Error, OSError):
            paths |= {file.path for file in process.open_files()}
            paths.update(inside.findall(Path(f"/proc/{process.pid}/maps").read_text("utf-8")))
    return paths


@pytest.fixture
def sharing_violations(monkeypatch, tmp_path):
    """Lists each file that is renamed, replaced or deleted while in use. Windows itself refuses those."""
    found, change = [], location._when_free

    def checked(action, place):
        touched = tuple(f"{path}/" for path in action.args)
        if any(f"{path}/".startswith(touched) for path in files_in_use(tmp_path)):
            gc.collect()  # as on Windows, after the first refusal
            found.extend(path for path in files_in_use(tmp_path) if f"{path}/".startswith(touched))
        change(action, place)

    if not IS_WINDOWS:
        monkeypatch.setattr(location, "_when_free", checked)
    return found


@pytest.mark.skipif(IS_WINDOWS, reason="Windows needs no stand-in for its own rule")
def test_the_check_for_files_in_use_sees_one(tmp_path, sharing_violations):
    import numpy as np

    mapped = np.memmap(write(tmp_path / "a/mapped", ["x"]), mode="r")
    Location.parse(tmp_path / "a").delete()
    assert sharing_violations == [mapped.filename.as_posix()]


@pytest.mark.parametrize("workers", [1, 2])
def test_nothing_in_use_is_renamed_or_deleted(tmp_path, monkeypatch, sharing_violations, workers):
    monkeypatch.setattr(shards, "SHARD_BYTES", 30_000)
    monkeypatch.setattr(local, "WORTH_A_POOL", 0)
    folder = tmp_path / AWKWARD
    job = write_job(folder, models={"model": ["fasttext", "glove"], "dim": 8, "epochs": 1})
    unigraphy.refresh(job, workers=workers)
    kept_by_the_user = (
        unigraphy.search(folder / "output/latest", "cihuatl"),
        unigraphy.load(folder / "output/models/glove-8-fold-best-epochs=1"),
    )
    (folder / "texts/a.txt").unlink()
    for seed in (3, 4):
        write(folder / "texts/c.txt", topical_rows(300, random.Random(seed)))
        unigraphy.refresh(job, workers=workers)
    assert unigraphy.Releases(job).prune(1) == [1, 2]
    if workers == 1:
        for seed in (1, 2):
            unigraphy.train(folder / "texts", folder / "model", dim=8, seed=seed, threads=1)
            unigraphy.learn_tagger(
                write(folder / "t.tsv", tag_table(tagged_sentences(9, seed))), folder / "tags"
            )
    assert sharing_violations == [] and len(kept_by_the_user[0])


@only_on_windows
def test_a_result_that_is_open_in_another_program(tmp_path):
    with write(tmp_path / "scores.csv", ["old"]).open(), pytest.raises(PermissionError, match="Close it"):
        Location.parse(tmp_path / "scores.csv").write_bytes(b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old\n"]


@only_on_windows
def test_windows_paths():
    base = Location.parse("C:\\Users\\Ñ")
    assert [
        Location.parse(path, base).path for path in ("a\\b", "..\\..\\c", "D:\\e", "\\\\host\\share\\f")
    ] == [
        "C:/Users/Ñ/a/b",
        "C:/c",
        "D:/e",
        "//host/share/f",
    ]
    assert base.parent.parent.path == "C:/" and (base / "x").is_within(Location.parse("c:/users"))


def test_a_file_uri(tmp_path):
    assert Location.parse((tmp_path / AWKWARD).as_uri()) == Location.parse(tmp_path / AWKWARD)


def test_the_streams_are_utf8_whatever_the_code_page(tmp_path):
    command, legacy = (
        [sys.executable, "-m", "unigraphy", "normalize"],
        os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    done = subprocess.run(
        [*command, "--to", "none"], input="ātl ꞌ\r\n".encode(), capture_output=True, env=legacy
    )
    assert done.stdout == "ātl ꞌ\n".encode()
    assert (
        AWKWARD.encode()
        in subprocess.run([*command, tmp_path / AWKWARD], capture_output=True, env=legacy).stderr
    )


@only_on_windows
def test_the_code_page_of_cmd_is_not_taken_for_another():
    command = [sys.executable, "-m", "unigraphy", "normalize"]
    done = subprocess.run(command, input="In çihuatl".encode("cp850"), capture_output=True)
    assert done.returncode == 2 and b"chcp 65001" in done.stderr


def test_every_command_has_its_help_and_its_usage_error(cli):
    def paths(command):
        yield []
        for name, inner in getattr(command, "commands", {}).items():
            yield from ([name, *path] for path in paths(inner))

    for path in paths(typer.main.get_command(app)):
        result = cli(*path, "--help")
        assert result.status == 0 and result.out.startswith(f"Usage: {' '.join(['unigraphy', *path])}")
    assert "Missing argument" in cli("search").err and "Missing option" in cli("export", "model").err
    assert "Usage: unigraphy" in "".join(cli()[1:])


def test_a_wildcard_in_a_query_names_no_file(tmp_path):
    unigraphy.build_corpus(write(tmp_path / "cihuatzin.txt", ["in cihuatl"]), tmp_path / "out")
    assert "[cihuatl]" in finish(start("search", "out", "cihua*", cwd=tmp_path)).out


def test_a_second_run_is_refused_and_the_lock_is_let_go(tmp_path):
    text = write(tmp_path / AWKWARD / "a.txt", ["atl"])
    with claim(Location.parse(text.parent / "out"), "corpus"):
        assert "another run is writing" in finish(start("corpus", text, "--out", text.parent / "out")).err
    assert texts(unigraphy.build_corpus(text, text.parent / "out")) == ["atl"]


SEND_CTRL_C = """
import ctypes, sys
console = ctypes.windll.kernel32
console.FreeConsole(), console.AttachConsole(int(sys.argv[1])), console.SetConsoleCtrlHandler(None, True)
sys.exit(not console.GenerateConsoleCtrlEvent(0, 0))
"""


@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_a_stopped_run_leaves_no_worker_and_no_lock(tmp_path, ending):
    models = {"model": "word2vec", "dim": 8, "seed": [1, 2], "epochs": 10**6, "threads": 1}
    job = write_job(tmp_path, models=models)
    # A shell starts a background job with Ctrl-C ignored, and the job's children inherit that.
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    alone = (
        {"creationflags": subprocess.CREATE_NEW_CONSOLE}
        if IS_WINDOWS
        else {"start_new_session": True, "preexec_fn": heeding}
    )
    process = start("run", job, "--workers", 2, **alone)
    try:
        while len(list(tmp_path.glob("output/.unigraphy/checkpoints/[!.]*"))) < 2:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.1)
        workers = psutil.Process(process.pid).children()
        if ending == "kill":
            process.kill()
        elif IS_WINDOWS:
            subprocess.run([sys.executable, "-c", SEND_CTRL_C, str(process.pid)], check=True)
        else:
            os.killpg(process.pid, signal.SIGINT)
        result = finish(process, 30)  # its streams close only once every worker has ended
    finally:
        process.kill()
    assert len(workers) >= 2 and (
        ending == "kill" or (result.status == 130 and "Traceback" not in result.err)
    )
    assert unigraphy.run(job, until="corpus").corpus.manifest.total("kept")


def test_the_task_for_windows_refreshes(cli, tmp_path):
    job = write_job(tmp_path / AWKWARD)
    xml = cli("schedule", job, "--cron", "0 3 * * mon", "--print", "windows").out
    task = ElementTree.fromstring(xml.encode("ascii"))
    assert task.findtext(".//{*}Interval") == "PT5M" and task.findtext(".//{*}StartWhenAvailable") == "true"
    command = f"{task.findtext('.//{*}Command')} {task.findtext('.//{*}Arguments')}"
    if IS_WINDOWS:
        file, name = write(tmp_path / "task.xml", [xml]), f"unigraphy-test-{os.getpid()}"
        subprocess.run(["schtasks", "/create", "/tn", name, "/xml", file], check=True)
        subprocess.run(["schtasks", "/delete", "/tn", name, "/f"], check=True)
    subprocess.run(command if IS_WINDOWS else shlex.split(command), check=True)
    assert unigraphy.Releases(job).latest == 1
    assert (
        cli("schedule", write_job(tmp_path / "%TEMP%"), "--cron", "0 3 * * *", "--print", "windows").status
        == 2
    )


@pytest.mark.skipif(IS_WINDOWS, reason="every user of Windows has a home folder")
def test_an_install_that_cannot_be_written_and_no_home(tmp_path):
    code = Path(unigraphy.__file__).parent
    shutil.copytree(code, tmp_path / "site/unigraphy", ignore=shutil.ignore_patterns("__pycache__"))
    for package in (tmp_path / "site").rglob("__init__.py"):
        package.with_name("__pycache__").touch()  # a file in the folder's place stops even root
    bare = {"PYTHONPATH": str(tmp_path / "site"), "HOME": f"{os.devnull}/home"}
    text = write(tmp_path / "a.txt", topical_rows(50, random.Random(0)))
    result = finish(start("corpus", text, "--out", "out", env=bare, cwd=tmp_path))
    assert result.status == 0 and "50 rows read" in result.out, result.err


@only_on_windows
def test_a_ray_of_our_own_has_no_reason_to_look_outside(tmp_path):
    """Ray asks the clouds' metadata addresses unless it finds a cluster file where this test looks."""
    from unigraphy.pipelines.engines.ray_start import environment, quiet_environment

    with environment(quiet_environment(tmp_path)):
        assert "type: local" in Path("~/ray_bootstrap_config.yaml").expanduser().read_text()

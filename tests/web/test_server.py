"""Who may ask the page for what, and what is left when it is killed."""

import io
import random
import re
import shutil
import socket
import string
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from browsing import served
from hypothesis import given
from hypothesis import strategies as st
from samples import made_up_rows, topical_rows, write

import unigraphy
from unigraphy import Collection, Corpus, UserError
from unigraphy.api.gathering import safe_name
from unigraphy.formats.recordings import Recordings
from unigraphy.orthography.own_words import OwnWords
from unigraphy.storage import Location
from unigraphy.web import language
from unigraphy.web.access import Access
from unigraphy.web.app import create_app

CHANGES = [
    "/gather/files",
    "/gather/demo",
    "/gather/remove",
    "/gather/build",
    "/gather/train",
    "/gather/stop",
]


def client(where, host="127.0.0.1", public=False, password=None, **options):
    access = Access.of(host, [], public, password)
    app, _ = create_app(Collection(where, public=public, **options), access)
    app.testing = True  # a crash is raised, and not shown as a page
    return app.test_client()


def gathered(folder, **files):
    collection = Collection(folder)
    for name, lines in files.items():
        collection.gathering.receive(f"{name}.txt", io.BytesIO("\n".join(lines).encode()))
    collection.build()
    return collection


@pytest.fixture(scope="module")
def licensed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("licensed")
    rows = ["in cihuatl quihtoa,Persona Privada,a.wav", "In siwatl kihtoa,Persona Privada,", ",Fila Rota,"]
    (folder / "a.wav").write_bytes(b"RIFF")
    table = write(folder / "texts.csv", ["text,speaker,media", *rows, "atl,,../../secret.wav"])
    return unigraphy.build_corpus(table, folder / "corpus", licence="CC-BY-4.0")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:8642"},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "audio"},
    ],
)
def test_another_site_is_refused(tmp_path, headers):
    page = client(tmp_path)
    assert page.get("/gather", headers={"Origin": "http://localhost"}).status_code == 200
    assert page.get("/gather", headers=headers).status_code == 403
    assert page.post("/gather/demo", headers=headers).status_code == 403
    assert not [*tmp_path.iterdir()]


def test_elsewhere_it_needs_a_password_and_changes_nothing(licensed):
    with pytest.raises(UserError, match="UNIGRAPHY_PASSWORD"):
        client(licensed, "0.0.0.0")
    page, auth = client(licensed, "0.0.0.0", password="contraseña"), ("", "contraseña")
    assert [page.get("/search?q=atl", auth=one).status_code for one in (None, ("", "wrong"), auth)] == [
        401,
        401,
        200,
    ]
    assert {page.post(path, auth=auth).status_code for path in CHANGES} == {403}
    assert page.post("/respell", auth=auth, data={"protect": "atl"}).status_code == 403
    assert ">siwatl</button>" in page.post("/respell", auth=auth, data={"text": "cihuatl"}).text
    assert str(licensed.folder) not in page.get("/gather", auth=auth).text
    assert str(licensed.folder) not in page.get("/search?q=a&by=translation", auth=auth).text


def test_a_public_page_shows_only_what_publish_would_send(licensed, corpus):
    paths = [
        "/search?q=siwatl",
        "/search.csv?q=*",
        "/gather/removed",
        "/gather/rejected",
        "/gather",
        "/word?q=siwatl",
    ]
    paths += ["/row?id=texts.csv:1", "/row?id=texts.csv:2", "/search?q=*&where=speaker%3Dx"]
    for public in (False, True):
        page = client(licensed, public=public, media=[licensed.folder.parent])
        everything = "".join(page.get(path).text for path in paths)
        assert "quihtoa" in everything
        private = ["Privada", "kihtoa", "a.wav"]
        assert [text for text in private if text in everything] == ([] if public else private)
        with page.get("/recording?id=texts.csv:1") as recording:
            assert recording.status_code == (404 if public else 200)
    with pytest.raises(UserError, match="no licence stated"):
        unigraphy.serve(corpus, public=True, port=0)


def test_a_recording_is_found_only_in_its_folders(tmp_path):
    for name in ("in/1/a.wav", "in/1/a.mp4", "in/2/a.wav", "in/B.MP3", "in/b (2).wav", "secret.wav"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write(tmp_path / name, [name])
    (tmp_path / "in/link.wav").symlink_to(tmp_path / "secret.wav")
    recordings = Recordings([Location.parse(tmp_path / "in")])
    expected = {
        ("x/1/t.eaf", "a.mp4"): "in/1/a.mp4",
        ("t.eaf", "C:\\old\\2\\a.wav"): "in/2/a.wav",
        ("1/a.TextGrid", None): "in/1/a.wav",
        ("t.trs", "b"): "in/B.MP3",
        ("b (2).eaf", "b.wav"): "in/b (2).wav",
        ("t.eaf", "a.wav"): None,
        ("t.eaf", "../secret.wav"): None,
        ("t.eaf", "link.wav"): None,
    }
    found = {asked: recordings.find(*asked) for asked in expected}
    assert {asked: file and file.read_text().strip() for asked, file in found.items()} == expected


@given(
    st.text(max_size=300)
    | st.sampled_from(["../../a", "..", "C:\\a\\NUL.txt", ".hidden", "~$~$a", "é" * 300])
)
def test_any_name_stays_a_visible_file_in_its_folder(name):
    safe = safe_name(name)
    assert re.fullmatch(r'(?!\.|~\$|NUL\b)[^/\\:*?"<>|\0]+', safe)
    assert len(safe.encode()) < 250


def test_files_of_one_name_are_both_kept_and_a_removed_one_leaves_no_text(tmp_path):
    gathered(tmp_path, a=["in cihuatl quihtoa"])
    collection = gathered(
        tmp_path, a=["in cihuatl quihtoa"], A=[*topical_rows(30, random.Random(0)), "xochicuicatl"]
    )
    assert collection.gathering.files() == ["a.txt", "A (2).txt"]
    collection.train()
    assert collection.contents.model
    collection.gathering.remove("A (2).txt")
    collection.build()
    assert (collection.contents.corpus.manifest.total("read"), collection.contents.model) == (1, None)
    assert not [
        file for file in tmp_path.rglob("*") if file.is_file() and b"xochicuicatl" in file.read_bytes()
    ]
    collection.gathering.remove("a.txt")
    collection.build()
    assert collection.contents is None


def test_the_demo_is_a_corpus_with_translations(tmp_path):
    collection = Collection(tmp_path)
    collection.gathering.receive_demo()
    collection.build()
    assert len(unigraphy.search(collection.contents.corpus, "mujer", translation=True)) > 100


def test_a_job_is_built_trained_and_shown(tmp_path):
    write(tmp_path / "texts.txt", made_up_rows(50, 0))
    lines = ["sources: [texts.txt]", "models: {model: word2vec, dim: 8, min_count: 1, recipe: [best, plain]}"]
    collection = Collection(write(tmp_path / "job.yaml", lines))
    assert "has not been built" in client(tmp_path / "job.yaml").get("/", follow_redirects=True).text
    collection.train()
    assert collection.contents.model.settings.recipe == "best"


def test_a_folder_of_other_things_is_refused(tmp_path):
    write(tmp_path / "notes.txt", ["mine"])
    with pytest.raises(UserError, match="is not a corpus"):
        Collection(tmp_path)


def test_the_words_file_keeps_its_other_lines(tmp_path):
    (tmp_path / "words.txt").write_bytes("; míos\r\nJuan, toca ; nombres\r\nqnin > kenin".encode("utf-16"))
    words = OwnWords(Location.parse(tmp_path / "words.txt"))
    words.correct("Toca", "toca")
    words.protect("qnin")
    assert (tmp_path / "words.txt").read_text("utf-8") == "; míos\nJuan ; nombres\ntoca > toca\nqnin\n"
    with pytest.raises(UserError, match="not one word"):
        words.protect("a\nb > c")


def test_every_message_is_in_both_languages_with_the_same_values():
    for key, texts in (language.messages()["page"] | language.messages()["faults"]).items():
        english, spanish = (
            {name for _, name, *_ in string.Formatter().parse(text) if name} for text in texts
        )
        assert english == spanish, key
    folder = Path(language.__file__).parent
    source = "".join(file.read_text("utf-8") for file in [*folder.glob("*.py"), *folder.glob("templates/*")])
    assert {*re.findall(r"""say\(["']([\w -]+)["'][,)]""", source)} <= language.messages()["page"].keys()


def wait_for(condition):
    end = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.02)


def test_after_a_kill_the_last_corpus_opens_and_the_work_is_finished(tmp_path):
    gathered(tmp_path, old=["in cihuatl quihtoa"])
    with (
        served(tmp_path) as (home, server),
        socket.create_connection(("127.0.0.1", urlsplit(home).port)) as half,
    ):
        half.sendall(b"POST /gather/files HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999\r\n\r\nhalf")
        requests.post(
            f"{home}/gather/files", files={"files": ("new.txt", "\n".join(made_up_rows(20_000, 0)))}
        )
        with ThreadPoolExecutor(20) as readers:
            answers = [*readers.map(requests.get, [f"{home}/search?q=siwatl", f"{home}/word?q=siwatl"] * 20)]
        assert {(answer.status_code, "cihuatl" in answer.text) for answer in answers} == {(200, True)}
        wait_for(lambda: (tmp_path / "texts/new.txt").exists())
        workers = psutil.Process(server.pid).children()
        server.kill()
        server.wait()
        wait_for(lambda: not any(one.is_running() and one.status() != "zombie" for one in workers))
    assert Corpus.open(tmp_path).manifest.total("kept") == 1
    with served(tmp_path) as (home, _):
        wait_for(lambda: requests.get(f"{home}/progress").json() is None)
        assert "20,001" in requests.get(f"{home}/gather").text


def test_the_page_holds_no_file_that_windows_could_not_replace(corpus, model_folder, tmp_path):
    page = client(shutil.copytree(corpus, tmp_path / "copy"), model=model_folder)
    unigraphy.search_by_meaning(tmp_path / "copy", "siwatl", model_folder)  # it stores the rows' vectors
    for path in ("/search?q=siwatl", "/search?q=siwatl&by=meaning", "/word?q=siwatl"):
        assert page.get(path).status_code == 200
    held = [*psutil.Process().memory_maps(), *psutil.Process().open_files()]
    assert [file.path for file in held if str(tmp_path) in file.path] == []

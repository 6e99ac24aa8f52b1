import random
import re
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hub import Hub, Repo
from samples import holding, topical_rows, write, write_job
from services import HUB
from werkzeug.serving import make_server

import unigraphy
from unigraphy import UserError, publish, refresh


@pytest.fixture
def hub(tmp_path, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10)  # whatever the environment sets for a mirror
    monkeypatch.chdir(tmp_path)
    hub = Hub()
    hub.address, server = HUB, make_server("127.0.0.1", urlsplit(HUB).port, hub, threaded=True)
    serving = threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)
    serving.start()
    yield hub
    server.shutdown()
    serving.join()  # it closes the port, which the next test takes again


def released(folder, seed=0, **changes):
    job = write_job(folder, **changes)
    write(folder / "texts/more.txt", topical_rows(20, random.Random(seed + 10)))
    return refresh(job).release, job


def run_code_of(card):
    exec(re.search("```python\n(.*?)```", card, re.S)[1], found := {})
    return found


def test_a_release_goes_up_once_and_comes_back_at_any_revision(hub, cli, tmp_path):
    first, job = released(tmp_path)
    (folder,) = first.models.values()
    (folder / "stray.txt").write_bytes(b"private")
    assert "vectors-" in cli("publish", job, "me/m", "--dry-run").out and not hub.repos
    sent = publish(job, "me/m")
    repo = hub.repos["me/m"]
    assert (
        repo.private
        and repo.files.keys() == {*sent.files, ".gitattributes"}
        and "stray.txt" not in repo.files
    )
    assert not publish(job, "me/m").is_new and len(repo.commits) == 2

    released(tmp_path, 1, publish={"repository": "me/m"})
    assert len(repo.commits) == 3 and len(repo.files) == 5
    assert (unigraphy.load("me/m").vectors == unigraphy.load("output/latest").vectors).all()
    assert (unigraphy.load("me/m", "release-1").vectors == unigraphy.load(folder).vectors).all()
    with pytest.raises(UserError, match="already has the tag"):
        publish(job, "me/m", tag="release-1")


def test_the_card(hub, tmp_path):
    from huggingface_hub import ModelCard

    source = {"path": "texts", "name": "<b>a|b</b>", "credit": "[x](http://example.org)\n# y"}
    card = publish(released(tmp_path, sources=[source])[1], "me/my_model").card
    parsed = ModelCard(card)
    assert parsed.data.language == ["nah"]
    assert [one.metric_type for one in parsed.data.eval_results] == ["tau", "tau_low_95", "tau_high_95"]
    assert "<b>" not in card and "[x]" not in card and "does not allow sharing changed copies: &#60;b" in card
    assert run_code_of(card)["vectors"].shape == (2, 16)


@pytest.mark.parametrize(("name", "identifier"), [("oración.tsv", "oracion-tsv"), ("文", "benchmark")])
def test_a_benchmark_with_any_name(hub, tmp_path, name, identifier):
    from huggingface_hub import ModelCard

    job = released(tmp_path, benchmarks={"path": "ranking.tsv", "name": name})[1]
    result = ModelCard(publish(job, "me/m").card).data.eval_results[0]
    assert (result.dataset_name, result.dataset_type) == (name, identifier)


def test_a_corpus_as_a_data_set(hub, tmp_path):
    release, job = released(tmp_path)
    assert len(run_code_of(publish(job, "me/c", corpus=True).card)["rows"]) == release.corpus.total("kept")


def private_table(folder):
    rows = [f"{row},Ana Quiahua,555 0101,cuento" for row in topical_rows(50, random.Random(5))]
    broken = "zacamolli,Rosa Tepole,555 0202,cuento,too many"
    write(folder / "texts/talk.csv", ["text,speaker,phone,genre", *rows, rows[0].upper(), broken])


def test_only_kept_rows_and_our_own_columns_go_up(hub, cli, tmp_path):
    import datasets

    job = write_job(tmp_path)
    private_table(tmp_path)
    release = refresh(job).release
    assert (release.corpus.total("rejected"), release.corpus.total("duplicates")) == (1, 1)
    dry = cli("publish", job, "me/c", "--corpus", "--column", "Genre", "--dry-run").out
    assert "fingerprint, genre\n" in dry and "names them: speaker, phone\n" in dry and not hub.repos
    assert "unknown column 'gnre'" in cli("publish", job, "me/c", "--corpus", "--column", "gnre").err

    sent = publish(job, "me/c", corpus=True, columns="genre")
    assert {name.partition("/")[0] for name in sent.files} == {"kept", "index", "manifest.json", "README.md"}
    assert "fingerprint, genre." in sent.card
    folder = Path(run_code_of(sent.card)["folder"])
    assert not holding(folder, "Quiahua", "555 0", "zacamolli", "Tepole", "speaker")
    rows = datasets.load_dataset(str(folder), split="train", cache_dir=tmp_path / "datasets")
    assert len(rows) == release.corpus.total("kept") and rows[-1]["genre"] == "cuento"
    assert len(unigraphy.search(folder, "cihuatl")) == len(
        unigraphy.search("output", "cihuatl", kept_only=True)
    )
    assert unigraphy.train(folder, "again", dim=8).words

    report = (tmp_path / "output/report.html").read_text()
    assert "talk.csv, line 53" in report and not re.search("Quiahua|555 0|Tepole|zacamolli", report)


def test_a_published_model_has_no_passages(hub, tmp_path):
    sent = publish(released(tmp_path)[1], "me/m")
    assert unigraphy.load("output/latest").passages and not unigraphy.load("me/m").passages
    assert not [name for name in sent.files if "passages" in name]


def test_forgetting_a_file_says_where_it_was_published(hub, cli, tmp_path):
    job = write_job(tmp_path)
    refresh(job)
    publish(job, "me/before")
    private_table(tmp_path)
    refresh(job)
    publish(job, "me/c", corpus=True)
    publish("output/latest/corpus", "me/by-folder", corpus=True)
    (tmp_path / "texts/talk.csv").unlink()
    refresh(job)
    unigraphy.Releases(job).prune(1)
    told = cli("releases", job, "--forget", "talk.csv").out
    assert "to me/c, as release-2" in told and "me/by-folder" in told and "me/before" not in told


@pytest.mark.parametrize("licence", [None, "CC BY-NC-ND 3.0", "all rights reserved"])
def test_the_licence_gate(hub, tmp_path, licence):
    _, job = released(tmp_path, sources=[{"path": "texts", "name": "stories", "licence": licence or ""}])
    for options in ({"corpus": True, "despite_licences": True}, {"public": True}):
        with pytest.raises(UserError, match="stories"):
            publish(job, "me/m", **options)
    assert not hub.repos
    publish(job, "me/m", public=True, despite_licences=True)
    assert not hub.repos["me/m"].private


def test_a_public_or_foreign_repository_is_not_written_to(hub, tmp_path):
    _, job = released(tmp_path)
    hub.repos = {"me/open": Repo(private=False), "me/other": Repo(private=True)}
    hub.repos["me/other"].files["README.md"] = b"mine"
    for name, message in {"me/open": "is public", "me/other": "did not put there"}.items():
        with pytest.raises(UserError, match=message):
            publish(job, name)
        assert len(hub.repos[name].commits) == 1


@pytest.mark.parametrize("step", ["/preupload/", "/lfs/objects", "/commit/"])
def test_a_failure_partway_changes_nothing(hub, tmp_path, step):
    publish(released(tmp_path)[1], "me/m")
    before, hub.failing = dict(hub.repos["me/m"].refs), step
    with pytest.raises(OSError, match="the Hub failed"):
        released(tmp_path, 1, publish={"repository": "me/m"})
    assert hub.repos["me/m"].refs == before
    hub.failing = None
    refresh(tmp_path / "job.yaml")
    assert "release-2" in hub.repos["me/m"].refs

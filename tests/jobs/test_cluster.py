import os

import pytest
from samples import contents, start, write, write_job
from services import SECRET, TOKEN

import unigraphy
from unigraphy.jobs.cluster import _requirements, pack
from unigraphy.jobs.plan import plan_job, read_job
from unigraphy.pipelines.corpus.stored import Corpus
from unigraphy.storage import Location


@pytest.fixture
def on_cluster(cli, cluster):
    return lambda *arguments: cli(*arguments, "--address", cluster.jobs_address)


def test_from_s3_to_s3_on_two_nodes(on_cluster, cluster, store, tmp_path):
    from ray.job_submission import JobSubmissionClient

    expected, bucket = unigraphy.run(write_job(tmp_path), until="corpus").corpus, store.bucket()
    for name in ("texts/a.txt", "texts/b.txt", "ranking.tsv"):
        Location.parse(f"{bucket}/{name}").write_bytes((tmp_path / name).read_bytes())
    job = write_job(
        tmp_path, sources=f"{bucket}/texts", benchmarks=f"{bucket}/ranking.tsv", output=f"{bucket}/out"
    )

    result = on_cluster("submit", job, "--refresh", "--no-install")
    assert result.status == 0, result.err
    assert unigraphy.load(f"{bucket}/out/latest").most_similar("siwatl")
    assert contents(Corpus.open(f"{bucket}/out")) == contents(expected)

    name = result.out.strip()
    assert on_cluster("status", name)[:2] == (0, "SUCCEEDED\n")
    log = on_cluster("logs", name).out
    assert "Release 1 is now the latest" in log
    known = log + str(JobSubmissionClient(cluster.jobs_address).get_job_info(name))
    assert SECRET not in known and TOKEN not in known


def test_a_fault_in_the_input_comes_back_as_one(on_cluster, tmp_path):
    result = on_cluster("submit", write_job(tmp_path, sources="missing"), "--no-install")
    assert result.status == 2 and "missing does not exist" in result.err


def test_jobs_that_differ_share_one_copy_of_the_code(on_cluster, cluster, tmp_path):
    from ray.job_submission import JobSubmissionClient

    client, sent = JobSubmissionClient(cluster.jobs_address), []
    for source in ("first", "second"):
        name = on_cluster(
            "submit", write_job(tmp_path, sources=source), "--no-wait", "--no-install"
        ).out.strip()
        sent.append(client.get_job_info(name).runtime_env)
        client.stop_job(name)
    assert sent[0]["py_modules"] == sent[1]["py_modules"] and sent[0]["working_dir"] != sent[1]["working_dir"]


def test_stopping(on_cluster, tmp_path):
    job = write_job(tmp_path, models={"epochs": 1_000_000})
    name = on_cluster("submit", job, "--no-wait", "--no-install").out.strip()
    assert on_cluster("stop", name).out == "Stopping.\n"
    on_cluster("logs", name, "--follow")
    assert on_cluster("status", name)[:2] == (1, "STOPPED\n")
    assert "has no job" in on_cluster("stop", "unigraphy-0").err


def test_a_wrong_token_is_refused(cluster, tmp_path):
    wrong = os.environ | {"RAY_AUTH_TOKEN": "wrong"}
    process = start("submit", write_job(tmp_path), "--address", cluster.jobs_address, env=wrong)
    assert process.wait() == 2 and "refused the token" in process.stderr.read()


def test_only_settings_are_packed(tmp_path):
    write(tmp_path / "words.txt", ["cihuatl"])
    write(tmp_path / ".env", [SECRET])
    job = write_job(
        tmp_path, words="words.txt", models={"model": ["glove", "fasttext"], "stop_words": ["in", "a"]}
    )
    (tmp_path / "packed").mkdir()
    pack(*read_job(job), None, tmp_path / "packed")
    assert sorted(path.name for path in (tmp_path / "packed").iterdir()) == ["job.yaml", "profile"]
    here, there = plan_job(job), plan_job(tmp_path / "packed/job.yaml")
    assert (there.out, there.spec.profile, list(there.grid)) == (
        here.out,
        here.spec.profile,
        list(here.grid),
    )
    assert [file.label for file in there.spec.files] == [file.label for file in here.spec.files]


def test_the_cluster_installs_what_the_job_needs(tmp_path):
    for backend, is_needed in [("native", False), ("reference", True)]:
        listed = " ".join(_requirements(*read_job(write_job(tmp_path, models={"backend": backend}))))
        assert "numba" in listed and "pytest" not in listed and ("fasttext" in listed) == is_needed
    listed = _requirements(*read_job(write_job(tmp_path, models={"device": "cuda"})))
    assert {"torch", "triton"} <= {line.partition(">")[0] for line in listed}


@pytest.mark.parametrize("uri", [f"s3://key:{SECRET}@bucket/out", f"s3://bucket/out?secret_key={SECRET}"])
def test_a_key_in_a_uri_is_refused_and_not_repeated(cli, tmp_path, uri):
    result = cli("run", write_job(tmp_path, output=uri))
    assert result.status == 2 and SECRET not in result.err


def test_a_translation_is_packed_as_the_column_or_the_file_that_it_is(tmp_path):
    write(tmp_path / "a.csv", ["text,sentido", "atl,agua"])
    write(tmp_path / "b.txt", ["tletl"])
    spanish = write(tmp_path / "b.es", ["fuego"])
    sources = [{"path": "a.csv", "translation": "sentido"}, {"path": "b.txt", "translation": "b.es"}]
    (tmp_path / "packed").mkdir()
    pack(*read_job(write_job(tmp_path, sources=sources)), None, tmp_path / "packed")
    packed, _ = read_job(tmp_path / "packed/job.yaml")
    assert [source.translation for source in packed.sources] == ["sentido", str(spanish)]

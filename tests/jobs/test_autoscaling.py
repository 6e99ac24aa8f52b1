"""Our own cluster file, under Ray's real autoscaler and against a server that speaks AWS's protocols."""

import json
import random
from pathlib import Path

import pytest
import yaml
from samples import contents, finish, start, topical_rows, write, write_job
from services import free_port, ray_home

import unigraphy
from unigraphy.pipelines.engines.ray_nodes import CLUSTER_FILE, Node, autoscaled_nodes
from unigraphy.pipelines.engines.ray_start import environment
from unigraphy.storage import Location

ROOT = Path(__file__).parents[2]


def cluster_file():
    return yaml.safe_load((ROOT / "ray_cluster.yaml").read_text())


@pytest.fixture(scope="module")
def empty_cluster(store):
    """A head without CPUs, as `ray up` leaves it. Only the provider and the nodes' sizes are the test's."""
    from ray.autoscaler.sdk import fillout_defaults
    from ray.cluster_utils import Cluster

    port, jobs_port, config = free_port(), free_port(), fillout_defaults(cluster_file())
    config["provider"] = {
        "type": "external",
        "module": "loopback_provider.Provider",
        "gcs_address": f"127.0.0.1:{port}",
        "disable_node_updaters": True,  # they would log in over SSH
        "disable_launch_config_check": True,
    }
    config["file_mounts"] = {}
    for name in ("cpu", "gpu"):
        config["available_node_types"][name] |= {"max_workers": 1}
        config["available_node_types"][name]["resources"]["CPU"] = 1
    variables = {
        "PYTHONPATH": str(ROOT / "tests"),
        "RAY_enable_autoscaler_v2": "1",
        "RAY_CLOUD_INSTANCE_ID": "head",
        "RAY_NODE_TYPE_NAME": "head",
        "AUTOSCALER_UPDATE_INTERVAL_S": "1",
    }
    with ray_home() as home, environment(variables):
        (home / CLUSTER_FILE).write_text(json.dumps(config))
        cluster = Cluster()
        cluster.add_node(
            num_cpus=0,
            gcs_server_port=port,
            include_dashboard=True,
            dashboard_port=jobs_port,
            autoscaling_config=str(home / CLUSTER_FILE),
            no_monitor=False,
            _system_config={"enable_autoscaler_v2": True},
        )
        cluster.jobs_address = f"http://127.0.0.1:{jobs_port}"
        cluster.started = lambda: (
            (home / "started").read_text().split() if (home / "started").exists() else []
        )
        yield cluster
        cluster.shutdown()


def test_from_s3_to_s3_on_a_head_without_workers(empty_cluster, store, tmp_path):
    write(tmp_path / "texts/a.txt", topical_rows(60, random.Random(1)) * 2)
    here, bucket = unigraphy.run(write_job(tmp_path)), store.bucket()
    for name in ("texts/a.txt", "ranking.tsv"):
        Location.parse(f"{bucket}/{name}").write_bytes((tmp_path / name).read_bytes())
    places = {"sources": f"{bucket}/texts", "benchmarks": f"{bucket}/ranking.tsv", "output": f"{bucket}/out"}

    def submit(**changes):
        job = write_job(tmp_path, **places, **changes)
        return finish(start("submit", job, "--no-install", "--address", empty_cluster.jobs_address), 600)

    assert empty_cluster.started() == []
    result = submit()
    assert result.status == 0, result.err
    assert empty_cluster.started() == ["cpu"]
    assert contents(unigraphy.Corpus.open(f"{bucket}/out")) == contents(here.corpus)
    scores = json.loads(Location.parse(f"{bucket}/out/scores.json").read_bytes())
    assert [one["score"] for one in scores] == [one.score for one in here.scores]

    result = submit(models={"model": "word2vec", "dim": 16, "epochs": 1, "recipe": "plain", "device": "cuda"})
    assert result.status == 0, result.err
    assert empty_cluster.started() == ["cpu", "gpu"]
    assert unigraphy.load(f"{bucket}/out").settings.device == "cuda"

    result = submit(models={"threads": 2})
    assert result.status == 2 and "needs 2 CPUs" in result.err and "neither has nor can add" in result.err


def test_the_node_types_of_our_cluster_file(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert autoscaled_nodes() == []
    (tmp_path / CLUSTER_FILE).write_text(json.dumps(cluster_file()))
    assert autoscaled_nodes() == [Node(16, 0, float("inf"), 10), Node(8, 1, float("inf"), 2)]


def test_ray_up_accepts_the_cluster_file_and_its_roles(store, tmp_path, monkeypatch):
    import boto3
    from cfnlint.api import lint
    from ray.autoscaler.sdk import bootstrap_config

    write(tmp_path / ".ray/auth_token", ["token"])
    monkeypatch.setenv("HOME", str(tmp_path))
    template = (ROOT / "ray_roles.yaml").read_text()
    assert lint(template) == []
    boto3.client("cloudformation").create_stack(
        StackName="unigraphy",
        TemplateBody=template,
        Parameters=[{"ParameterKey": "Bucket", "ParameterValue": "texts"}],
        Capabilities=["CAPABILITY_NAMED_IAM"],
    )

    config, iam = bootstrap_config(cluster_file(), no_config_cache=True), boto3.client("iam")
    roles = {}
    for name, kind in config["available_node_types"].items():
        assert "ubuntu-24.04" in kind["node_config"]["ImageId"]
        profile = kind["node_config"]["IamInstanceProfile"]["Name"]
        (roles[name],) = iam.get_instance_profile(InstanceProfileName=profile)["InstanceProfile"]["Roles"]
    policy = iam.get_role_policy(RoleName=roles["head"]["RoleName"], PolicyName="start-workers")
    statements = yaml.safe_load(policy["PolicyDocument"])["Statement"]
    passed = {one["Resource"] for one in statements if one["Action"] == "iam:PassRole"}
    assert passed == {roles["cpu"]["Arn"], roles["gpu"]["Arn"]}
    assert "--dashboard-host=127.0.0.1" in config["head_start_ray_commands"][-1]

"""Real servers on loopback, started and stopped by the tests."""

import logging
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from unigraphy.pipelines.engines.ray_start import environment, quiet_environment

SECRET = "never-shown-secret-key"
TOKEN = "never-shown-ray-token"

# Set before anything imports Ray or reaches for S3.
os.environ |= {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": TOKEN,
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "tests",
    "AWS_SECRET_ACCESS_KEY": SECRET,
    "AWS_DEFAULT_REGION": "us-east-1",
}
os.environ.pop("RAY_ADDRESS", None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Store:
    """moto's S3 server, behind a switch that makes it fail."""

    def __init__(self):
        from moto.server import DomainDispatcherApplication, create_backend_app
        from werkzeug.serving import make_server

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.fails = lambda request: False
        self._moto = DomainDispatcherApplication(create_backend_app)
        self.server = make_server("127.0.0.1", 0, self._answer, threaded=True)
        self.address = f"http://127.0.0.1:{self.server.port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def _answer(self, request, respond):
        if status := self.fails(request):
            respond(f"{status} Failing", [])
            return [b""]
        return self._moto(request, respond)

    def bucket(self):
        import boto3

        name = uuid.uuid4().hex
        boto3.client("s3", endpoint_url=self.address).create_bucket(Bucket=name)
        return f"s3://{name}"


@pytest.fixture(scope="session")
def store():
    store = Store()
    with environment({"AWS_ENDPOINT_URL": store.address}):
        yield store
    store.server.shutdown()


@contextmanager
def ray_home():
    """The home folder and the environment under which Ray touches only loopback."""
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        with environment(quiet_environment(Path(home)) | {"RAY_TMPDIR": home, "PATH": path}):
            yield Path(home)


@pytest.fixture(scope="module")
def cluster(store):
    """A head that only plans, with the jobs server, and two nodes that work."""
    import ray
    from ray.cluster_utils import Cluster

    with ray_home():
        cluster, port = Cluster(), free_port()
        quick = {
            "health_check_period_ms": 1000,
            "health_check_failure_threshold": 2,
            "health_check_initial_delay_ms": 0,
        }
        cluster.add_node(num_cpus=0, include_dashboard=True, dashboard_port=port, _system_config=quick)
        cluster.add_worker = lambda: cluster.add_node(
            num_cpus=1, memory=4 << 30, runtime_env_dir_name=uuid.uuid4().hex
        )
        cluster.add_worker()
        cluster.add_worker()
        cluster.jobs_address = f"http://127.0.0.1:{port}"
        ray.init(cluster.address, logging_level=logging.ERROR)
        yield cluster
        ray.shutdown()
        cluster.shutdown()


def fetched(model):
    """The real model's folder, fetched by a process that does not see the stand-in Hub."""
    fetch = (
        "from huggingface_hub import snapshot_download as download;"
        f"print(download('{model}', allow_patterns=['*.json', '*.txt', '*.safetensors']))"
    )
    done = subprocess.run([sys.executable, "-c", fetch], env=OUTSIDE, capture_output=True, text=True)
    if done.returncode:
        pytest.skip(f"{model} cannot be fetched")
    return done.stdout.strip()


@pytest.fixture(scope="session")
def t5_small():
    return fetched("google-t5/t5-small")


OUTSIDE = dict(os.environ)
HUB = f"http://127.0.0.1:{free_port()}"
os.environ |= {
    "HF_ENDPOINT": HUB,
    "HF_TOKEN": "tests",
    "HF_HUB_DISABLE_XET": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}


@contextmanager
def llama_server(*flags):
    """The address of llama.cpp's server, with the model that `.ci/run` makes."""
    port = free_port()
    command = [
        os.environ["LLAMA_SERVER"],
        "-m",
        os.environ["LLAMA_MODEL"],
        "--host",
        "127.0.0.1",
        "--offline",
    ]
    process = subprocess.Popen([*command, "--port", str(port), "-t", "1", *flags], stderr=subprocess.DEVNULL)
    try:
        while process.poll() is None:
            with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()

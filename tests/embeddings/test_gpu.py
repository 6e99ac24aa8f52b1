import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from unigraphy import UserError, train
from unigraphy.schemas.settings import WIDEST_GPU_WINDOW

torch, triton = pytest.importorskip("torch"), pytest.importorskip("triton")

CARDS = {"T4": (75, 65_536), "A100": (80, 166_912), "L40S": (89, 101_376), "H100": (90, 232_448)}
"""Each one's compute capability, and the bytes of shared memory that a program may have."""


def test_the_kernels_in_tritons_interpreter():
    command = [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("interpreted.py")]
    done = subprocess.run(command, env=os.environ | {"TRITON_INTERPRET": "1"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.fixture(scope="module")
def launches(corpus, tmp_path_factory):
    """The arguments with which trainings launch each kernel, at the ends of every range that shapes one."""
    from unigraphy.embeddings.gpu import bags, device, glove, predictive

    found = defaultdict(list)

    def record(kernel, *arguments, grid, warmup, **options):
        found[kernel].append((arguments, options))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(triton.JITFunction, "run", record)
        for module in (bags, device, glove, predictive):
            patch.setattr(module, "open_device", lambda arrays=(): torch.device("cpu"))
        for settings in [
            {"dim": 300},
            {"dim": 300, "arch": "cbow", "recipe": "plain"},
            {"dim": 4096, "window": WIDEST_GPU_WINDOW, "negatives": 500, "recipe": "plain"},
            {"dim": 1, "window": WIDEST_GPU_WINDOW, "negatives": 1, "arch": "cbow", "recipe": "plain"},
            {"model": "glove", "dim": 4096, "window": 500, "recipe": "plain"},
        ]:
            with np.errstate(all="ignore"):  # no kernel runs, so the arrays hold anything
                train(corpus, tmp_path_factory.mktemp("model"), device="cuda", epochs=1, **settings)
    return found


@pytest.mark.parametrize("card", CARDS)
def test_every_launch_fits_the_card(launches, card):
    """Compiled as `JITFunction.run` does it, since the hints about alignment change the memory needed."""
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource, make_backend
    from triton.runtime.jit import create_function_from_signature

    capability, limit = CARDS[card]
    target = GPUTarget("cuda", capability, 32)
    backend, needs = make_backend(target), {}
    for kernel, calls in launches.items():
        bind = create_function_from_signature(kernel.signature, kernel.params, backend)
        for arguments, options in calls:
            bound, specialization, extra = bind(*arguments, **options)
            if (key := (kernel.__name__, str(specialization))) not in needs:
                settings, *source = kernel._pack_args(backend, options, bound, specialization, extra)
                compiled = triton.compile(ASTSource(kernel, *source), target, settings.__dict__)
                needs[key] = compiled.metadata.shared
    assert {name for name, _ in needs} == {"gather", "scatter", "adagrad", "skipgram", "cbow", "fit"}
    assert {key: need for key, need in needs.items() if need > limit} == {}


def test_a_window_too_wide_for_a_gpu(corpus, tmp_path):
    with pytest.raises(UserError, match="on a GPU the window is at most 32, not 33"):
        train(corpus, tmp_path, device="cuda", window=33)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_without_a_gpu(corpus, tmp_path):
    with pytest.raises(UserError, match="finds no GPU"):
        train(corpus, tmp_path, device="cuda")


def test_a_model_too_large_for_the_gpu():
    from unigraphy.embeddings.gpu.device import check_room

    with pytest.raises(UserError, match=r"needs 13\.1 GB, and the GPU has 8\.0 GB free"):
        check_room([np.broadcast_to(np.float32(0), (10_000_000, 300))], free=8_000_000_000)

"""Run by test_gpu.py in a process of its own, since Triton chooses its interpreter when it is imported."""

import copy
import random
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import simulated_gpu
import torch
from samples import TOPICS, separation, topical_rows, write, write_job

import unigraphy
from unigraphy.embeddings.gpu import glove as gpu_glove
from unigraphy.embeddings.gpu import predictive as gpu_predictive
from unigraphy.embeddings.kernels.predictive import STRIDE, descend
from unigraphy.embeddings.problems import PredictiveProblem
from unigraphy.embeddings.recipe import alignment
from unigraphy.embeddings.subwords import ngram_hashes
from unigraphy.embeddings.trainers import glove, predictive
from unigraphy.embeddings.trainers.common import random_rows, zero_rows
from unigraphy.schemas.settings import Settings

RATE = 1e-3  # so small that taking the steps in turn or together makes no difference
WORDS = [f"{a}{b}tl" for a in ("ka", "mi", "to", "xo", "pe") for b in ("ki", "la", "ne", "sa", "yo", "wi")]


def assert_same_moves(before, on_cpu, on_gpu):
    expected, found = on_cpu - before, on_gpu - before
    assert np.abs(expected).max() > 0
    assert np.linalg.norm(found - expected) < 0.02 * np.linalg.norm(expected)


@pytest.mark.parametrize("trainer", [gpu_predictive.OnGpu, simulated_gpu.Predictive])
@pytest.mark.parametrize("arch", ["skipgram", "cbow"])
@pytest.mark.parametrize(
    ("lengths", "window"), [((1, 0), 3), ((3, 6), 3), ((1, 0), 20)], ids=["word2vec", "fasttext", "wide"]
)
def test_a_batch_moves_the_rows_as_the_cpu_kernel_does(trainer, arch, lengths, window, monkeypatch):
    draw, settings = np.random.default_rng(0), Settings(arch=arch, dim=70, window=window, negatives=4)
    bags, _, merged = predictive._bags(len(WORDS), *ngram_hashes(WORDS, *lengths), draw)
    inputs, outputs = random_rows(len(merged), 70, 0.5, draw), random_rows(len(WORDS), 70, 0.5, draw)
    words = draw.integers(-3, len(WORDS), 150, np.int32).clip(-1)
    if arch == "skipgram":  # the CPU would take more than ten positives in two steps, with other negatives
        words[::11] = -1
    words = np.pad(words, 2 * window + 2, constant_values=-1)
    reaches, noise = draw.integers(1, window + 1, len(words), np.int32), np.array([3, 7, 11, 20], np.int32)

    on_cpu, draws = [inputs.copy(), outputs.copy()], noise[np.arange(400) // STRIDE % 4]
    descend(words, reaches, draws, 4, *on_cpu, bags, zero_rows(130, 70), window * (arch == "cbow"), RATE / 10)

    monkeypatch.setattr(gpu_predictive, "update_scales", lambda expected: np.ones(len(expected), np.float32))
    vocabulary = SimpleNamespace(
        counts=np.full(30, 9999), word_of_type=words, tokens=SimpleNamespace(ids=words)
    )
    problem = PredictiveProblem(settings, vocabulary, bags, inputs.copy(), outputs.copy(), np.ones(31), noise)
    epochs = trainer(problem)
    batch = words, reaches, np.resize(noise, epochs.batch)
    epochs.step(*(torch.from_numpy(array).to(epochs.device) for array in batch), RATE / 10)
    epochs.settle()
    assert_same_moves(inputs, on_cpu[0], problem.inputs)
    assert_same_moves(outputs, on_cpu[1], problem.outputs)


@pytest.mark.parametrize("trainer", [gpu_glove.OnGpu, simulated_gpu.Glove])
def test_gloves_pairs_move_the_rows_as_the_cpu_kernel_does(trainer):
    draw = np.random.default_rng(0)
    words, contexts = draw.permutation(45).astype(np.int32), draw.permutation(45).astype(np.int32)
    found = {"words": words, "contexts": contexts, "counts": draw.uniform(1, 200, 45).astype(np.float32)}
    before = glove._problem(found, 45, Settings(model="glove", dim=70))
    before.vectors[:] *= 50
    on_cpu, on_gpu = copy.deepcopy(before), copy.deepcopy(before)
    for epochs in (glove.OnCpu(on_cpu), trainer(on_gpu)):
        epochs.run(0, lambda: None)
        epochs.run(1, lambda: None)
        epochs.settle()
    assert_same_moves(before.vectors, on_cpu.vectors, on_gpu.vectors)
    assert_same_moves(before.states, on_cpu.states, on_gpu.states)


def test_the_alignment_gives_the_cpus_vectors(tmp_path, monkeypatch):
    draw = random.Random(0)
    rows = [
        f"{key},{' '.join(draw.sample(topic, 5))},tema{number} cosa{key % 3}"
        for key, (number, topic) in enumerate([*enumerate(TOPICS)] * 3)
    ]
    files = [write(tmp_path / f"{name}.csv", ["key,text,translation", *rows]) for name in "ab"]
    job = write_job(tmp_path, sources=[{"path": str(file), "keys": "same"} for file in files], benchmarks=[])
    corpus = unigraphy.run(job, until="corpus").corpus
    monkeypatch.setattr(gpu_predictive, "OnGpu", predictive.OnCpu)  # so that both start from the same rows
    train = partial(unigraphy.train, corpus, dim=20, min_count=1, threads=1)
    on_cpu, on_gpu = train(device="cpu"), train(device="cuda")
    monkeypatch.setattr(alignment, "RATE", 0)
    before = train()
    assert_same_moves(before.vectors, on_cpu.vectors, on_gpu.vectors)
    assert_same_moves(before.subwords.rows, on_cpu.subwords.rows, on_gpu.subwords.rows)


@pytest.mark.parametrize(
    "settings", [{"model": "word2vec", "subsample": 0, "epochs": 1, "rate": 0.1}, {"model": "glove"}]
)
def test_a_whole_training_gives_a_model_that_learnt(tmp_path, settings):
    text = write(tmp_path / "a.txt", topical_rows(150, random.Random(0)))
    assert (
        separation(unigraphy.train(text, tmp_path / "out", device="cuda", recipe="plain", dim=16, **settings))
        > 0.9
    )

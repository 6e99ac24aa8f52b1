"""LLM rankings, on a scripted server and on a real one."""

import json
import os
import re
import time

import pytest
from chat import said
from hypothesis import given
from hypothesis import strategies as st
from samples import write, write_job
from services import llama_server

from unigraphy import UserError, evaluate
from unigraphy.eval.llm.protocols import LABELS, Question

KEY = "a-secret-llm-key"
GOLD = ["ce", "ome", "yei"]


def best(prompt):
    shown = dict(re.findall(r'^([A-Z]): "(.*)"$', prompt, re.M))
    return ", ".join(sorted(shown, key=lambda label: GOLD.index(shown[label]) if shown[label] in GOLD else 9))


@pytest.fixture
def server(chat):
    chat.script = lambda prompt, model: said(best(prompt))
    return chat


@pytest.fixture
def benchmark(tmp_path):
    rows = [f"{block},atl{block},{word},{rank}" for block in range(3) for rank, word in enumerate(GOLD, 1)]
    return write(tmp_path / "b.csv", ["block,reference,candidate,rank", *rows])


@pytest.fixture
def ask(server, benchmark, tmp_path):
    def ask(**llm):
        llms = [{"model": "m", "url": server.url, "per_minute": 1e6} | llm]
        return evaluate([], benchmark, llms=llms, replies=tmp_path / "replies")[0]

    return ask


@pytest.mark.parametrize(
    "reply",
    [
        lambda order: order,
        lambda order: f"<think>A, B, C?</think>Sure.\nAnswer: {order.lower()}.",
        lambda order: [{"type": "thinking", "thinking": []}, {"type": "text", "text": order}],
    ],
)
def test_a_right_answer_scores_one_and_is_not_asked_twice(server, ask, reply):
    server.script = lambda prompt, model: said(reply(best(prompt)))
    first = ask()
    assert (first.score, first.invalid) == (1, 0) and first.answered_by.startswith("served-1, 20")
    assert ask(max_requests=0, key_variable="NOT_SET") == first
    assert [set(body) for *_, body in server.seen] == [{"model", "messages"}] * 6


@pytest.mark.parametrize(
    ("protocol", "echo"), [("labels", lambda prompt: "A, B, C"), ("paper", lambda prompt: prompt)]
)
def test_echoing_the_order_shown_scores_zero(server, ask, protocol, echo):
    server.script = lambda prompt, model: said(echo(prompt))
    found = ask(protocol=protocol)
    assert (found.score, found.invalid) == (0, 0)


def test_the_papers_prompt_and_the_users_own(server, ask, tmp_path):
    server.script = lambda prompt, model: said("1. “Ce.”\n2. ome\n3. yei")
    assert ask(protocol="paper").score == 1
    assert server.seen[0][2]["messages"][0]["content"].startswith("À partir de la phrase nahuatl: “atl")
    ask(prompt=str(write(tmp_path / "p.txt", ["Mine {} {reference}", "{candidates}"])))
    assert server.seen[-1][2]["messages"][0]["content"].startswith('Mine {} "atl')


@pytest.mark.parametrize("answer", ["A, B", "A, A, B", "A, B, C, D", "I cannot.", "<think>A, B, C"])
def test_an_answer_that_is_no_permutation_is_asked_again_and_counts_zero(server, ask, answer):
    server.script = lambda prompt, model: said(answer if "atl0" in prompt else best(prompt))
    found = ask()
    assert (found.score, found.invalid, len(server.seen)) == (pytest.approx(2 / 3), 2, 8)


@pytest.mark.parametrize(
    ("reply", "tries"),
    [
        ((200, {"choices": []}), 5),
        ((200, {"choices": [{"message": None}]}), 5),
        (said(None), 5),
        ((503, {}), 5),
        ((400, [{"error": {"message": "a list, as Gemini's is"}}]), 1),
        ((429, {"error": {"code": "insufficient_quota"}}), 1),
        ((200, "blank lines"), 1),
    ],
)
def test_no_reply_is_a_failure_and_never_a_score(server, ask, reply, tries):
    server.script = lambda prompt, model: reply
    with pytest.raises(UserError, match="m failed"):
        ask(at_once=1, deadline=0.5 if reply[1] == "blank lines" else 60)
    assert len(server.seen) == tries


def test_retries_keep_to_the_rate(server, ask):
    server.script = lambda prompt, model: (429, {}) if len(server.seen) < 3 else said(best(prompt))
    start = time.monotonic()
    assert ask(per_minute=1200).score == 1
    assert len(server.seen) >= 7 and server.seen[-1][0] - start >= 6 * 0.05


def test_the_wait_in_geminis_reply_is_kept(server, ask):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.6s"}]
    refusal = 429, [{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": details}}]
    server.script = lambda prompt, model: refusal if len(server.seen) == 1 else said(best(prompt))
    assert ask(at_once=1).score == 1
    assert server.seen[1][0] - server.seen[0][0] >= 0.6


def test_the_cap_stops_the_spending_and_the_run_resumes(server, ask, cli, benchmark):
    with pytest.raises(UserError, match="the cap stopped it"):
        ask(max_requests=4)
    dry = cli("eval", "--benchmark", benchmark, "--llm", "m", "--url", server.url, "--dry-run")
    assert dry.out.splitlines()[2].split()[:3] == ["m", "4", "2"] and len(server.seen) == 4
    assert ask().score == 1 and len(server.seen) == 6


def test_one_provider_fails_and_no_key_goes_astray(server, cli, tmp_path, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "MY_KEY"):
        monkeypatch.setenv(name, KEY)
    server.script = lambda prompt, model: (
        (401, {"error": f"bad key {KEY}"}) if model == "bad" else said("A,B,C")
    )
    llm = {"url": server.url, "per_minute": 1e6, "options": {"temperature": 0}}
    result = cli(
        "run",
        write_job(tmp_path, llms=[llm | {"model": "bad", "key_variable": "MY_KEY"}, llm | {"model": "good"}]),
    )
    assert result.status == 2 and "bad failed: it answered 401" in result.err
    assert re.search(r"^good +0\.000 .* ± ", result.out, re.M) and "word2vec" in result.out
    assert all(
        (KEY in str(headers)) == (body["model"] == "bad") and body["temperature"] == 0
        for _, headers, body in server.seen
    )
    written = [file.read_bytes() for file in (tmp_path / "output").rglob("*") if file.is_file()]
    assert not any(KEY.encode() in content for content in [*written, result.err.encode()])


def test_a_providers_key_goes_only_to_that_provider(ask):
    with pytest.raises(UserError, match="sent only to openai"):
        ask(key_variable="OPENAI_API_KEY")


@given(st.text())
def test_a_benchmarks_text_stays_on_its_line_as_data(text):
    lines = Question("{candidates}", [text, "atl"], True).prompt(LABELS).split("\n")
    assert (
        lines[3] == 'Reference: "{candidates}"'
        and json.loads(lines[5][3:]) == text
        and lines[6] == 'B: "atl"'
    )


def test_pasted_rankings(benchmark, tmp_path):
    rows = ["block,reply", '0,"Voici, pour atl0:\n1. ce\n2. ome\n3. yei"', "1,ce; ome; yei", "2,ome; ce"]
    found = evaluate([], benchmark, rankings=[str(write(tmp_path / "chat.csv", rows))])[0]
    assert (found.model, found.score, found.invalid) == ("chat.csv", pytest.approx(2 / 3), 1)
    assert evaluate([], benchmark, rankings=[str(benchmark)])[0].score == 1
    with pytest.raises(UserError, match="block 2 is in only one"):
        evaluate([], benchmark, rankings=[str(write(tmp_path / "chat.csv", rows[:-1]))])


@pytest.mark.skipif(not os.getenv("LLAMA_MODEL"), reason=".ci/run installs llama.cpp and a model")
def test_a_real_llama_cpp_server(benchmark, tmp_path):
    # The model is too small to follow a prompt.
    options = {"grammar": 'root ::= "A, B, C" | "C, A, B"', "temperature": 0}
    with llama_server() as url:
        llms = [{"model": "tiny", "url": url, "per_minute": 1e4, "options": options}]
        found = evaluate([], benchmark, llms=llms, replies=tmp_path / "replies")[0]
    assert (found.n, found.invalid) == (3, 0) and "tiny" in found.answered_by
    assert evaluate([], benchmark, llms=llms, replies=tmp_path / "replies")[0] == found

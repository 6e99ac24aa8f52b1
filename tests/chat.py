"""An OpenAI-compatible server that answers by a script."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from unigraphy.llm import client


def said(content):
    return 200, {"model": "served-1", "choices": [{"message": {"content": content}}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((time.monotonic(), dict(self.headers), body))
        status, reply = self.server.script(body["messages"][0]["content"], body["model"])
        self.send_response(status)
        self.send_header("Retry-After", "0")
        self.end_headers()
        with suppress(OSError):
            while reply == "blank lines":
                self.wfile.write(b"\n")
                time.sleep(0.02)
            self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def chat(monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen = []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()

"""Bytes that the corpus stage reads from S3 as the shards grow tenfold, on moto's server."""

import logging
import os
import random
import tempfile
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

import boto3
import corpora
from common import arguments, print_table
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import make_server

import unigraphy
from unigraphy.pipelines.corpus import partitioning, shards

ROWS_IN_A_SHARD, SHARDS_IN_A_PARTITION = 1500, 3


class Counting:
    """The server, and how many bytes it has sent."""

    def __init__(self) -> None:
        self.sent, self._moto = 0, DomainDispatcherApplication(create_backend_app)

    def __call__(self, request: dict, respond: Callable) -> Iterable[bytes]:
        body = b"".join(self._moto(request, respond))
        self.sent += len(body)
        return [body]


def main() -> None:
    verses = corpora.verses(arguments(__doc__).parse_args().data)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, store := Counting(), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ |= dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "none") | {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.port}",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    boto3.client("s3").create_bucket(Bucket="corpora")
    shards.SHARD_BYTES = int(1.5 * ROWS_IN_A_SHARD * sum(map(len, verses)) / len(verses))
    partitioning.PARTITION_ROWS = ROWS_IN_A_SHARD * SHARDS_IN_A_PARTITION
    draw, sent = random.Random(0), {}
    for count in (4, 40):
        rows = draw.sample(verses, count * ROWS_IN_A_SHARD * 7 // 8)
        rows += [f"auh {row}" for row in draw.sample(rows, len(rows) // 7)]
        with tempfile.TemporaryDirectory() as folder:
            for file in range(count):
                Path(folder, f"{file}.txt").write_text("\n".join(rows[file::count]), "utf-8")
            store.sent = 0
            corpus = unigraphy.build_corpus(folder, f"s3://corpora/{count}", workers=1)
        sent[len(corpus.parts())] = store.sent
    first = min(sent.values())
    print_table(
        ["Shards", "MB read", "Times"],
        ([n, f"{size / 1e6:.1f}", f"{size / first:.1f}"] for n, size in sent.items()),
    )


if __name__ == "__main__":
    main()

"""One corpus, in the form that each side takes it, and the cost and the scores of a training on it."""

import json
import shutil
import sys
from pathlib import Path

import corpora
import numpy as np
from common import UNIGRAPHY, Cost, timed

import unigraphy
from unigraphy.embeddings.model import Model
from unigraphy.eval.files import read_benchmark
from unigraphy.eval.scoring import encode
from unigraphy.orthography.normalizer import Normalizer
from unigraphy.schemas.settings import Settings
from unigraphy.storage import Location, content_key


class Arena:
    def __init__(self, data: Path, language: str, folder: Path, peers: Path | None, only: str = "") -> None:
        self.language, self.folder, self.peers = language, folder, peers or folder
        self.corpus = corpora.build(data, language, folder)
        files = [file for file in corpora.benchmark_files(data, language) if only in file.name]
        self.benchmarks = [read_benchmark(Location.parse(file)) for file in files]
        self.peers.mkdir(parents=True, exist_ok=True)

    def ours(self, settings: dict, corpus: Location | None = None) -> tuple[Cost, list[float]]:
        out = self.folder / "model"
        shutil.rmtree(out, ignore_errors=True)
        options = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
        cost = timed(*UNIGRAPHY, "train", corpus or self.corpus.folder, "--out", out, *options)
        return cost, self.scores(unigraphy.load(out))

    def peer(self, name: str, chosen: dict) -> tuple[Cost, list[float]]:
        chosen = {key: value for key, value in chosen.items() if key != "device"}
        settings = Settings(**chosen)
        key = content_key(self.language, name, sorted(chosen.items()))
        out, timing = self.peers / f"{key}.npz", self.peers / f"{key}.json"
        if not timing.exists():
            text, wanted = self._write_texts(settings)
            script = Path(__file__).with_name("train_peer.py")
            cost = timed(sys.executable, script, name, text, json.dumps(settings.values()), wanted, out)
            timing.write_text(json.dumps(cost))
        words, vectors = np.load(out)["words"].tolist(), np.load(out)["vectors"]
        ones, spellings = np.ones(len(words)), [[word] for word in words]
        model = Model(settings, self.corpus.manifest.profile, words, spellings, [], ones, vectors, None, ones)
        return Cost(*json.loads(timing.read_text())), self.scores(model)

    def scores(self, model: Model) -> list[float]:
        return [b.statistic(b.measure(encode(model, b)))(np.arange(len(b))) for b in self.benchmarks]

    def _write_texts(self, settings: Settings) -> list[Path]:
        """The corpus, and the texts whose words are to be scored, as tokens."""
        normalizer = Normalizer(self.corpus.manifest.profile, settings.form)
        texts = {
            self.folder / "tokens.txt": self.corpus.table(columns=["text"])["text"].to_pylist(),
            self.folder / "wanted.txt": [text for benchmark in self.benchmarks for text in benchmark.texts],
        }
        for file, rows in texts.items():
            normalizer.tokens("\n".join(rows))  # in one go, which is quicker
            lines = (
                [word for word in normalizer.tokens(row) if word not in settings.stop_words] for row in rows
            )
            file.write_text("".join(" ".join(line) + "\n" for line in lines), "utf-8")
        return list(texts)

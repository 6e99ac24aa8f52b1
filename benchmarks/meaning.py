"""Search by meaning: the default model by cosine and by `rank`, beside the static recipe and LaBSE."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import corpora
import numpy as np
from common import arguments, print_machine, print_table

import unigraphy
from unigraphy.eval.benchmarks import Benchmark
from unigraphy.eval.files import read_benchmark
from unigraphy.storage import Location

STATIC = {"pieces": 8000, "dim": 300, "rate": 0.2, "steps": 1200, "batch": 1024}


def by_rank(model: unigraphy.Model, benchmark: Benchmark, file: Path) -> float:
    """Top 1 by `rank`: translations among the texts, or each variety's verses among the next variety's."""
    if benchmark.translations:
        found = model.rank(benchmark.translations, benchmark.texts, 1, translation=True).places[:, 0]
        return np.mean([found[query] == text for query, text in benchmark.pairs.tolist()])
    verses: dict[str, dict[str, str]] = defaultdict(dict)
    for row in corpora.table(file):
        verses[row["variety"]][row["key"]] = row["text"]
    sides, right = list(verses.values()), []
    for ours, theirs in zip(sides, sides[1:] + sides[:1], strict=True):
        keys = [key for key in ours if key in theirs]
        found = model.rank([ours[key] for key in keys], [theirs[key] for key in keys], 1).places[:, 0]
        right.append(np.mean(found == np.arange(len(keys))))
    return np.mean(right)


def static_recipe(corpus: unigraphy.Corpus, seed: int) -> object:
    """sentence-transformers' static embeddings, trained on the corpus's translations and shared keys."""
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.losses import MultipleNegativesRankingLoss
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

    groups = defaultdict(list)
    for at, row in enumerate(corpus.table(columns=["text", "translation", "key"]).to_pylist()):
        groups[row["key"] or at] += filter(None, [row["text"], row["translation"]])
    groups = [[*dict.fromkeys(texts)] for texts in groups.values()]
    texts = [text for group in groups for text in group]
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.Whitespace()
    tokenizer.train_from_iterator(
        texts, trainers.BpeTrainer(vocab_size=STATIC["pieces"], show_progress=False)
    )
    pieces = dict(zip(texts, (np.array(one.ids) for one in tokenizer.encode_batch(texts)), strict=True))

    torch.manual_seed(seed)
    model = SentenceTransformer(
        modules=[StaticEmbedding(tokenizer, embedding_dim=STATIC["dim"])], device="cpu"
    )
    loss, optimizer = (
        MultipleNegativesRankingLoss(model),
        torch.optim.AdamW(model.parameters(), STATIC["rate"]),
    )
    draw, paired = random.Random(seed), [group for group in groups if len(group) > 1]

    def features(side: Sequence[str]) -> dict[str, torch.Tensor]:
        ids = [pieces[text] for text in side]
        offsets = torch.tensor([0, *map(len, ids[:-1])]).cumsum(0)
        return {"input_ids": torch.from_numpy(np.concatenate(ids).astype(np.int64)), "offsets": offsets}

    for step in range(STATIC["steps"]):
        pairs = [draw.sample(group, 2) for group in draw.sample(paired, STATIC["batch"])]
        optimizer.param_groups[0]["lr"] = STATIC["rate"] * (1 - step / STATIC["steps"])
        optimizer.zero_grad()
        loss([*map(features, zip(*pairs, strict=True))], None).backward()
        optimizer.step()
    return model


def cells(model: object, files: list[Path]) -> Iterator[float]:
    """For each benchmark, the score by cosine and, for our models on top 1, by `rank`."""
    scores = {
        score.benchmark: score.score
        for score in unigraphy.evaluate({"it": model}, files)
        if score.model == "it"
    }
    for file in files:
        benchmark = read_benchmark(Location.parse(file))
        yield scores[benchmark.name]
        is_ranked = isinstance(model, unigraphy.Model) and benchmark.metric == "top1"
        yield by_rank(model, benchmark, file) if is_ranked else np.nan


def row(name: str, runs: list[list[float]]) -> list[object]:
    *means, seconds = np.mean(runs, axis=0)
    shown = (
        " / ".join(f"{one:.3f}" for one in two if not np.isnan(one)) for two in np.reshape(means, (-1, 2))
    )
    return [name, len(runs), *shown, f"{seconds:.0f}"]


def rows(corpus: unigraphy.Corpus, files: list[Path], seeds: int, peers: list[str], keep: Path) -> Iterator:
    def ours(corpus: unigraphy.Corpus, seed: int) -> unigraphy.Model:
        return unigraphy.train(corpus, keep / f"model-{seed}", seed=seed, threads=1)

    for name, train in {"The default": ours, "The static recipe": static_recipe}.items():
        runs = []
        for seed in range(1, seeds + 1):
            start = time.process_time()
            model = train(corpus, seed)
            seconds = time.process_time() - start
            runs.append([*cells(model, files), seconds])
        yield row(name, runs)
    for peer in peers:
        yield row(peer, [[*cells(peer, files), 0]])


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("work", type=Path, help="a folder for the corpus and the models, which are kept")
    parser.add_argument("--clone", type=Path, help="of americasnlp2023-st: learn from more translations")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--peers", nargs="*", default=["sentence-transformers/LaBSE"])
    options = parser.parse_args()
    print_machine()
    corpus = corpora.build(options.data, "nahuatl", options.work, options.clone)
    files = corpora.benchmark_files(options.data, "nahuatl")
    print_table(
        ["", "Seeds", *(file.name.split(".")[0] for file in files), "CPU seconds"],
        rows(corpus, files, options.seeds, options.peers, options.work),
    )


if __name__ == "__main__":
    main()

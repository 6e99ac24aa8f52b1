"""One peer's training, as its users would write it. training.py starts it as a process of its own.

The peer gets text that is already tokenized, and saves only the vectors that are to be scored.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

import numpy as np

LookUp = Callable[[str], np.ndarray | None]


def gensim(text: str, s: SimpleNamespace) -> LookUp:
    from gensim.models import FastText, Word2Vec

    vectors = (FastText if s.model == "fasttext" else Word2Vec)(
        corpus_file=text,
        sg=int(s.arch == "skipgram"),
        vector_size=s.dim,
        epochs=s.epochs,
        window=s.window,
        alpha=s.rate,
        negative=s.negatives,
        ns_exponent=s.negative_exponent,
        sample=s.subsample,
        min_count=s.min_count,
        seed=s.seed,
        workers=s.threads,
    ).wv
    return lambda word: vectors[word] if word in vectors else None


def fasttext(text: str, s: SimpleNamespace) -> LookUp:
    import fasttext

    threads = max(10, s.threads)  # with fewer, it leaves part of its matrix uninitialized
    return fasttext.train_unsupervised(
        text, model=s.arch, dim=s.dim, epoch=s.epochs, minCount=s.min_count, thread=threads, verbose=0
    ).get_word_vector


def glove(text: str, s: SimpleNamespace) -> LookUp:
    from glove import Corpus, Glove

    rows = [line.split() for line in Path(text).read_text("utf-8").splitlines()]
    counts = Counter(word for row in rows for word in row)
    corpus = Corpus()
    corpus.fit(([word for word in row if counts[word] >= s.min_count] for row in rows), window=s.window)
    model = Glove(no_components=s.dim, learning_rate=s.rate, random_state=s.seed)
    model.fit(corpus.matrix, epochs=s.epochs, no_threads=s.threads)
    return lambda word: model.word_vectors[corpus.dictionary[word]] if word in corpus.dictionary else None


if __name__ == "__main__":
    peer, text, settings, wanted, out = sys.argv[1:]
    look_up = globals()[peer](text, SimpleNamespace(**json.loads(settings)))
    words = Path(wanted).read_text("utf-8").split()
    found = {word: vector for word in words if (vector := look_up(word)) is not None}
    np.savez(out, words=list(found), vectors=np.array(list(found.values()), np.float32))

"""The same models from gensim, fastText and glove-python's fork, on the same words and settings."""

import tempfile
from pathlib import Path

import numpy as np

from unigraphy.embeddings.cache import TrainingCache
from unigraphy.embeddings.subwords import Subwords, bucket_count, ngram_hashes
from unigraphy.embeddings.trainers.common import Trained, check_finite, diverged
from unigraphy.embeddings.vocabulary import Vocabulary
from unigraphy.schemas.settings import Settings

GENSIM_LONGEST_ROW = 10_000  # it drops the rest of a longer row
FASTTEXT_THREADS = 10  # with fewer, fastText 0.9.3 leaves part of its matrix uninitialized


def train(vocabulary: Vocabulary, settings: Settings, cache: TrainingCache) -> Trained:
    trained = (_glove if settings.model == "glove" else _from_text_file)(vocabulary, settings)
    check_finite(trained.vectors, settings)
    return trained


def _from_text_file(vocabulary: Vocabulary, settings: Settings) -> Trained:
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder) / "corpus.txt"
        with text.open("w", encoding="utf-8") as lines:
            for row in vocabulary.rows():
                for start in range(0, len(row), GENSIM_LONGEST_ROW):
                    print(*row[start : start + GENSIM_LONGEST_ROW], file=lines)
        return (_word2vec if settings.model == "word2vec" else _fasttext)(text, vocabulary.words, settings)


def _word2vec(text: Path, words: list[str], settings: Settings) -> Trained:
    from gensim.models import Word2Vec

    model = Word2Vec(
        corpus_file=str(text),
        sg=int(settings.arch == "skipgram"),
        vector_size=settings.dim,
        epochs=settings.epochs,
        window=settings.window,
        alpha=settings.rate,
        negative=settings.negatives,
        ns_exponent=settings.negative_exponent,
        sample=settings.subsample,
        min_count=1,
        seed=settings.seed,
        workers=settings.threads or 1,
    )
    return Trained(model.wv[words])


def _fasttext(text: Path, words: list[str], settings: Settings) -> Trained:
    import fasttext

    _, hashes = ngram_hashes(words, settings.min_ngram, settings.max_ngram)
    buckets = bucket_count(hashes)
    try:
        model = fasttext.train_unsupervised(
            str(text),
            model=settings.arch,
            dim=settings.dim,
            epoch=settings.epochs,
            ws=settings.window,
            lr=settings.rate,
            neg=settings.negatives,
            t=settings.subsample or 1,
            minn=settings.min_ngram,
            maxn=settings.max_ngram,
            bucket=buckets,
            minCount=1,
            thread=max(FASTTEXT_THREADS, settings.threads or 1),
            verbose=0,
        )
    except RuntimeError as error:
        raise diverged(settings) from error
    used = np.unique(hashes % buckets)
    row_of_bucket = np.full(buckets, -1, np.int32)
    row_of_bucket[used] = np.arange(len(used))
    rows = np.array([model.get_input_vector(len(model.words) + bucket) for bucket in used.tolist()])
    subwords = Subwords(settings.min_ngram, settings.max_ngram, row_of_bucket, np.unique(hashes), rows)
    return Trained(np.array([model.get_word_vector(word) for word in words]), subwords)


def _glove(vocabulary: Vocabulary, settings: Settings) -> Trained:
    from glove import Corpus, Glove

    corpus = Corpus({word: place for place, word in enumerate(vocabulary.words)})
    corpus.fit(vocabulary.rows(), window=settings.window)
    model = Glove(no_components=settings.dim, learning_rate=settings.rate, random_state=settings.seed)
    try:
        model.fit(corpus.matrix, epochs=settings.epochs, no_threads=settings.threads or 1)
    except Exception as error:  # what it raises for values that are not finite
        raise diverged(settings) from error
    return Trained(model.word_vectors.astype(np.float32))

"""Made-up texts whose right answers are known."""

import random
import re
import subprocess
import sys
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq
import yaml

TOPICS = [
    "cihuatl oquichtli conetl nantli tahtli ichpochtli telpochtli colli",
    "cuahuitl xochitl zacatl nelhuatl izhuatl metl nohpalli ahuehuetl",
    "mazatl tochtli coyotl ocelotl coatl tototl michin azcatl",
    "tonatiuh metztli citlalin mixtli quiahuitl ehecatl ilhuicatl yohualli",
]
TOPICS = [topic.split() for topic in TOPICS]


class Result(NamedTuple):
    status: int
    out: str
    err: str


def topical_rows(count, draw):
    """Each row keeps to one topic."""
    return [" ".join(draw.choices(draw.choice(TOPICS), k=9)) for _ in range(count)]


def made_up_rows(count, seed, words=8):
    """Rows that share no word, in letters that every rule leaves alone."""
    draw = random.Random(seed)
    syllables = [consonant + vowel for consonant in "kmnpstx" for vowel in "aeio"]
    return [" ".join("".join(draw.choices(syllables, k=4)) for _ in range(words)) for _ in range(count)]


def separation(model):
    """The share of (same topic, other topic) couples of word pairs that the model puts in that order."""
    words = [(word, number) for number, topic in enumerate(TOPICS) for word in topic]
    vectors = model.encode([word for word, _ in words])
    same, other = [], []
    for a, b in combinations(range(len(words)), 2):
        (same if words[a][1] == words[b][1] else other).append(vectors[a] @ vectors[b])
    return np.mean(np.array(same)[:, None] > np.array(other))


def ranking_lines():
    lines = ["block\treference\tcandidate\trank"]
    for number, topic in enumerate(TOPICS):
        near, far = topic[3:6], TOPICS[number - 1][:3]
        candidates = [near, near[:1] + far[:2], far]
        lines += [
            f"{number}\t{' '.join(topic[:3])}\t{' '.join(words)}\t{rank}"
            for rank, words in enumerate(candidates, 1)
        ]
    return lines


def write(path, lines, encoding="utf-8", end="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(line + end for line in lines).encode(encoding))
    return path


def write_job(folder, **changes):
    """A small job with its texts and its benchmark."""
    if not (folder / "texts").exists():
        write(folder / "texts/a.txt", topical_rows(300, random.Random(1)))
        write(folder / "texts/b.txt", topical_rows(300, random.Random(2)))
    write(folder / "ranking.tsv", ranking_lines())
    job = {
        "sources": [{"path": "texts", "licence": "CC0"}],
        "models": [{"model": "word2vec", "dim": 16, "subsample": 0, "threads": 1}],
        "benchmarks": ["ranking.tsv"],
    }
    return write(folder / "job.yaml", [yaml.safe_dump(job | changes, allow_unicode=True)])


def texts(corpus, fate="kept"):
    return corpus.table(fate)["text"].to_pylist()


def contents(corpus):
    return {fate: corpus.table(fate).to_pylist() for fate in ("kept", "removed", "rejected")}


def holding(folder, *secrets):
    """The files below a folder in which any of the secrets can be read, packed in Parquet or not."""

    def content(file):
        is_packed = file.suffix == ".parquet"
        return (repr(pq.read_table(file).to_pydict()).encode() if is_packed else file.read_bytes()).lower()

    files = (file for file in folder.rglob("*") if file.is_file())
    return {
        file.relative_to(folder).as_posix()
        for file in files
        if any(secret.lower().encode() in content(file) for secret in secrets)
    }


def stamps(folder):
    """When each file of an output was last written."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.stat().st_mtime_ns for path in files if path.name not in ("lock", "digests.json")}


def overlapping_files(folder):
    """Six files that repeat each other, exactly and nearly."""
    draw, rows = random.Random(0), made_up_rows(40, 0, words=12)
    return [
        write(folder / f"{n}.txt", [row + " auh" * draw.randrange(3) for row in draw.sample(rows, 20)])
        for n in range(6)
    ]


def start(*arguments, **options):
    """The command as a process of its own."""
    command = [sys.executable, "-m", "unigraphy", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    )


def finish(process, seconds=240):
    """A process that takes longer is killed, so that a test fails and does not hang."""
    try:
        out, err = process.communicate(timeout=seconds)
    finally:
        process.kill()
    return Result(process.returncode, out, err)


def archaic(word):
    """A made-up old spelling. What stands for k depends on the next letter, and s is long but at the end."""
    return re.sub("s(?=.)", "ſ", re.sub("k(?=[ei])", "qu", word).replace("k", "c"))


def word_pairs(count, seed):
    return [(archaic(word), word) for word in " ".join(made_up_rows(count // 8, seed)).split()]


def tagged_sentences(count, seed):
    """Verbs begin with ni and nouns end in tl. Only the word before it tells whether `kah` is a noun."""
    draw, stems = random.Random(seed), iter(" ".join(made_up_rows(count, seed)).split())
    phrases = [
        lambda: [("ni" + next(stems), "VERB")],
        lambda: [("in", "DET"), (next(stems) + "tl", "NOUN")],
        lambda: [("in", "DET"), ("kah", "NOUN")],
        lambda: [("amo", "ADV"), ("kah", "VERB")],
    ]
    return [[pair for phrase in draw.choices(phrases, k=3) for pair in phrase()] for _ in range(count)]


def tag_table(sentences):
    rows = (f"{number}\t{word}\t{tag}" for number, own in enumerate(sentences, 1) for word, tag in own)
    return ["sentence\tword\ttag", *rows]


def language_table():
    """Words with `qua` are foreign."""
    draw, starts = random.Random(0), {"qua": "spa", "que": "nhi", "": "nhi", "ſ": "nhi", "ich": "nhi"}
    rows = [zip(draw.choices([*starts], k=8), row.split(), strict=True) for row in made_up_rows(60, 0)]
    return tag_table(
        [[(start + word[: draw.randint(2, 6)], starts[start]) for start, word in row] for row in rows]
    )

"""Clean corpora and word embeddings for languages written in many spellings.

Each name is imported on first use, so that `normalize` does not wait for the trainers to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from unigraphy.embeddings.model import Model as Model
    from unigraphy.embeddings.store import load as load
    from unigraphy.errors import UserError as UserError
    from unigraphy.jobs.cluster import Cluster as Cluster
    from unigraphy.jobs.export import export as export
    from unigraphy.jobs.kit import build_benchmark as build_benchmark
    from unigraphy.jobs.kit import collect_sheets as collect_sheets
    from unigraphy.jobs.normalizers import evaluate_normalizers as evaluate_normalizers
    from unigraphy.jobs.normalizers import learn_normalizer as learn_normalizer
    from unigraphy.jobs.normalizers import load_normalizer as load_normalizer
    from unigraphy.jobs.publishing.publish import publish as publish
    from unigraphy.jobs.refresh import refresh as refresh
    from unigraphy.jobs.releases import Releases as Releases
    from unigraphy.jobs.run import run as run
    from unigraphy.jobs.sampling import draw_sample as draw_sample
    from unigraphy.jobs.stages import build_corpus as build_corpus
    from unigraphy.jobs.stages import compare as compare
    from unigraphy.jobs.stages import evaluate as evaluate
    from unigraphy.jobs.stages import train as train
    from unigraphy.jobs.taggers import evaluate_taggers as evaluate_taggers
    from unigraphy.jobs.taggers import learn_tagger as learn_tagger
    from unigraphy.jobs.taggers import load_tagger as load_tagger
    from unigraphy.orthography.api import align as align
    from unigraphy.orthography.api import normalize as normalize
    from unigraphy.pipelines.corpus.stored import Corpus as Corpus
    from unigraphy.pipelines.search import search as search

__version__ = "0.1.0"

_MODULES = {
    "Cluster": "jobs.cluster",
    "Corpus": "pipelines.corpus.stored",
    "Releases": "jobs.releases",
    "Model": "embeddings.model",
    "UserError": "errors",
    "build_corpus": "jobs.stages",
    "build_benchmark": "jobs.kit",
    "collect_sheets": "jobs.kit",
    "compare": "jobs.stages",
    "evaluate": "jobs.stages",
    "export": "jobs.export",
    "publish": "jobs.publishing.publish",
    "load": "embeddings.store",
    "normalize": "orthography.api",
    "align": "orthography.api",
    "refresh": "jobs.refresh",
    "run": "jobs.run",
    "search": "pipelines.search",
    "train": "jobs.stages",
    "learn_normalizer": "jobs.normalizers",
    "load_normalizer": "jobs.normalizers",
    "evaluate_normalizers": "jobs.normalizers",
    "draw_sample": "jobs.sampling",
    "learn_tagger": "jobs.taggers",
    "load_tagger": "jobs.taggers",
    "evaluate_taggers": "jobs.taggers",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'unigraphy' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"unigraphy.{_MODULES[name]}"), name)
    return globals()[name]

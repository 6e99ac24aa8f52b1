"""Clean corpora and word embeddings for languages written in many spellings.

docs/reference.md describes each name. Each is imported on first use, so that `normalize` does not wait
for the trainers to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

_PUBLIC = {
    "api.texts": ["normalize", "align"],
    "api.documents": ["normalize_files", "save_normalized"],
    "api.corpora": ["build_corpus"],
    "pipelines.corpus.stored": ["Corpus"],
    "retrieval.concordance": ["search", "Found"],
    "retrieval.meaning": ["search_by_meaning", "Matches"],
    "api.pairs": ["pair"],
    "retrieval.pairs": ["Pairs"],
    "retrieval.entries": ["dictionary", "Dictionary"],
    "retrieval.relatives": ["similar", "Relatives"],
    "api.models": ["train"],
    "embeddings.store": ["load"],
    "embeddings.model": ["Model"],
    "api.scores": ["evaluate", "compare", "estimate_requests"],
    "eval.results": ["Evaluation", "Leaderboard", "Effects"],
    "api.benchmarks": ["build_benchmark", "collect_sheets"],
    "api.normalizers": ["learn_normalizer", "load_normalizer", "evaluate_normalizers"],
    "orthography.learned.normalizer": ["LearnedNormalizer"],
    "api.sampling": ["draw_sample"],
    "api.taggers": ["learn_tagger", "load_tagger", "evaluate_taggers", "tag_files"],
    "tagging.tagger": ["Tagger"],
    "api.speech": ["learn_speech", "evaluate_speech"],
    "api.transcribing": ["transcribe"],
    "speech.recognizer": ["load_recognizer", "Recognizer"],
    "speech.transcripts": ["Transcripts"],
    "api.profiles": ["new_profile", "check_profile"],
    "api.profile_learning": ["learn_profile"],
    "jobs.demo": ["run_demo"],
    "jobs.template": ["init_job"],
    "jobs.run": ["run", "Outcome"],
    "jobs.refresh": ["refresh"],
    "jobs.releases": ["Releases"],
    "jobs.schedule": ["schedule", "Recurring", "status"],
    "jobs.cluster": ["Cluster"],
    "api.export": ["export"],
    "api.sentence_transformers": ["to_sentence_transformer"],
    "jobs.publishing.publish": ["publish"],
    "api.collection": ["Collection"],
    "web.server": ["serve"],
    "errors": ["UserError"],
}
_MODULES = {name: module for module, names in _PUBLIC.items() for name in names}

if TYPE_CHECKING:
    from unigraphy._public import *  # noqa: F403 (made by `make reference`, for editors)
else:
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'unigraphy' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"unigraphy.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*_MODULES, "__version__"]

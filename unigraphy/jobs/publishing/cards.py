"""The README of a model or a data set."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

import jinja2
import yaml

from unigraphy import __version__
from unigraphy.embeddings.model import Model
from unigraphy.jobs.publishing.licences import closed_sources
from unigraphy.schemas.manifests import CorpusManifest, ModelManifest
from unigraphy.schemas.scores import Score
from unigraphy.schemas.tables import dataset_configs


def model_card(
    model: Model | ModelManifest, name: str, scores: Sequence[Score], losses: Sequence[str] | None = None
) -> str:
    """With `losses`, the card is that of a model2vec export."""
    results = [
        {
            "task": {"type": "sentence-similarity"},
            "dataset": {"type": _identifier(one.benchmark), "name": one.benchmark},
            "metrics": [
                {"type": one.metric + side, "value": round(value, 4)}
                for side, value in {"": one.score, "_low_95": one.low, "_high_95": one.high}.items()
            ],
        }
        for one in scores
    ]
    header: dict[str, Any] = {"library_name": "unigraphy" if losses is None else "model2vec"}
    header |= {"pipeline_tag": "feature-extraction"} | (
        {"model-index": [{"name": name, "results": results}]} if results else {}
    )
    settings = model.settings.values() if isinstance(model, Model) else model.settings
    return _card("model.md", model, header, name=name, settings=settings, scores=scores, losses=losses)


def _identifier(name: str) -> str:
    """The Hub takes only ASCII for a data set's type."""
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"\w+", unaccented)) or "benchmark"


def corpus_card(corpus: CorpusManifest, name: str, columns: Sequence[str]) -> str:
    return _card("corpus.md", corpus, {"configs": dataset_configs(["kept"])}, name=name, columns=columns)


def _card(
    template: str, manifest: Model | ModelManifest | CorpusManifest, header: dict[str, Any], **values: Any
) -> str:
    languages = [code for code in manifest.profile.languages if re.fullmatch("[a-z]{2,3}", code)]
    header = ({"language": languages} if languages else {}) | {"tags": ["unigraphy"]} | header
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        finalize=_as_text,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    values |= {"manifest": manifest, "closed": closed_sources(manifest.sources), "version": __version__}
    values["repository"] = "\0"  # in code, where a character reference would not be read
    code_name = re.sub(r"[^\w./-]", "_", values["name"])
    body = templates.get_template(template).render(values).replace("\0", code_name)
    return f"---\n{yaml.safe_dump(header, sort_keys=False, default_style=None, width=1 << 20)}---\n\n{body}"


def _as_text(value: object) -> str:
    """Whatever Markdown or HTML would read as markup becomes a character reference."""
    return re.sub(r"[\\`*_\[\]<>|&#~$!]", lambda sign: f"&#{ord(sign[0])};", " ".join(str(value).split()))

"""Training one model without a job file."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Unpack

from unigraphy.api.corpora import spec_of
from unigraphy.api.inputs import Rows
from unigraphy.api.options import SettingArguments
from unigraphy.api.signatures import given, takes
from unigraphy.embeddings.model import Model
from unigraphy.embeddings.store import load
from unigraphy.embeddings.train import check_device, check_trainable
from unigraphy.errors import UserError
from unigraphy.pipelines.corpus import build
from unigraphy.pipelines.corpus.plan import CorpusSpec
from unigraphy.pipelines.corpus.stored import Corpus, is_corpus
from unigraphy.pipelines.engines import open_engine
from unigraphy.pipelines.training import train_models
from unigraphy.schemas.checking import check
from unigraphy.schemas.settings import Settings
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import claim, let_go


@takes(Settings)
def train(
    corpus: Rows,
    out: PathLike | None = None,
    *,
    profile: PathLike | None = None,
    **settings: Unpack[SettingArguments],
) -> Model:
    """Train one model, and return it.

    Args:
        corpus: A corpus or its folder; or else anything that `build_corpus` takes, to make one from.
        out: The model's folder. Without it, the model is only in memory until you `save` it.
        profile: The language's rules, for texts that are not yet a corpus. The default is `nahuatl`.
    """
    checked = check(Settings, given(settings))
    with ExitStack() as stack:
        folder = Location.parse(
            out or stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        )
        source = stack.enter_context(_corpus_or_spec(corpus, folder, profile))
        check_trainable(checked, source.manifest.profile if isinstance(source, Corpus) else source.profile)
        check_device(checked)
        with open_engine(workers=checked.threads) as engine, claim(folder, "model") as work:
            if isinstance(source, CorpusSpec):
                source = build.build_corpus(source, work / "corpus", work, engine)
            faults = train_models(source, {folder: checked}, work, engine)
        let_go(folder)
        if faults:
            raise UserError(faults[folder])
        return load(folder)


@contextmanager
def _corpus_or_spec(corpus: Rows, out: Location, profile: PathLike | None) -> Iterator[Corpus | CorpusSpec]:
    if isinstance(corpus, str | os.PathLike) and is_corpus(corpus):
        opened = Corpus.open(corpus)
        if profile:
            raise UserError(f"{opened.folder} already has its profile. Give one only with texts.")
        yield opened
    else:
        with spec_of(corpus, out, {"profile": profile}, {}) as spec:
            yield spec

"""Learning a speech recognizer, and scoring it."""

from collections.abc import Sequence
from typing import Unpack, get_args

from unigraphy.api.inputs import Rows, folder_for
from unigraphy.api.options import SpeechArguments
from unigraphy.api.signatures import given, takes
from unigraphy.api.speech_data import SpeechData
from unigraphy.errors import UserError, unknown
from unigraphy.orthography.profile import load_profile
from unigraphy.schemas.checking import check
from unigraphy.schemas.choices import SpellingName, TargetName
from unigraphy.schemas.manifests import RecognizerManifest
from unigraphy.schemas.sources import SourceOptions
from unigraphy.schemas.speech import Condition, SpeechSettings, SpeechStudy
from unigraphy.speech.recognizer import Recognizer, load_recognizer, require_speech
from unigraphy.storage import Location, PathLike
from unigraphy.storage.output import claim, sweep
from unigraphy.storage.paths import Paths
from unigraphy.supervised.store import write_learned


@takes(SpeechSettings)
def learn_speech(
    files: Rows,
    out: PathLike | None = None,
    *,
    profile: PathLike | None = None,
    to: TargetName = "unigraphy",
    spelling: SpellingName | None = None,
    tier: str | None = None,
    media: Paths = (),
    corpus: Rows = (),
    development: Rows = (),
    **options: Unpack[SpeechArguments],
) -> Recognizer:
    """Learn a speech recognizer. A run that was killed goes on, and no recording is listened to twice.

    Args:
        files: ELAN, TextGrid, Transcriber or subtitle files with their recordings, or folders of them; or
            a table of `audio`, `text` and perhaps `speaker`, `start` and `end`.
        out: The recognizer's folder, on this machine. Without it, it is in a temporary one.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
        to: The spelling that the transcripts are normalized to. `none` leaves them as they are.
        spelling: The spelling that they are in. Otherwise it is inferred.
        tier: The tier that holds the transcription, if that is not obvious.
        media: Folders of recordings that are not beside their transcripts.
        corpus: A corpus, or files of text, for the decoder's n-grams.
        development: Files on which the epoch and the decoder's weights are chosen. Otherwise some
            utterances are held back.
    """
    require_speech()
    settings = check(SpeechSettings, given(options))
    source = check(SourceOptions, {"spelling": spelling, "tier": tier})
    data, folder = SpeechData(load_profile(profile), to, source, media), _local(folder_for(out))
    groups, texts = data.utterances(files, development), data.corpus(corpus)
    from unigraphy.speech.clips import prepare
    from unigraphy.speech.learning import Learner, open_pretrained

    acoustic = open_pretrained(settings)
    with claim(folder, "recognizer") as work:
        clips, checked = (
            prepare(own, acoustic, work / "inputs", data.aside, varied) if own or varied else []
            for own, varied in zip(groups, (True, False), strict=True)
        )
        sweep(work / "inputs", ".*", {clip.file.name for clip in (*clips, *checked)})
        learned = Learner(settings, acoustic, data.profile, work / "checkpoints").learn(
            clips, checked, texts, data.to
        )
        facts: dict[str, object] = {
            "method": settings.method,
            "words": sum(len(clip.text.split()) for clip in clips),
        }
        facts |= {
            "minutes": round(sum(clip.seconds for clip in clips) / 60, 2),
            "set_aside": len(data.aside.reasons),
        }
        write_learned(learned, folder, RecognizerManifest, **facts)
        (work / "checkpoints").delete()
    return load_recognizer(folder)


@takes(SpeechSettings)
def evaluate_speech(
    files: Rows,
    *,
    test: Rows = (),
    model: PathLike | None = None,
    conditions: Sequence[Condition] = get_args(Condition),
    work: PathLike | None = None,
    profile: PathLike | None = None,
    to: TargetName = "unigraphy",
    spelling: SpellingName | None = None,
    tier: str | None = None,
    media: Paths = (),
    corpus: Rows = (),
    development: Rows = (),
    **options: Unpack[SpeechArguments],
) -> SpeechStudy:
    """Word and character error rates, with intervals, for each way to learn from these transcripts.

    Args:
        files: As for `learn_speech`.
        test: The files to test on. Otherwise a tenth of the utterances is held out.
        model: Only score this recognizer on `files`, in its own profile and spelling.
        conditions: Any of `untuned`, `original`, `normalized` and `speakers`, which holds out each of the
            ten most heard.
        work: A folder in which features and checkpoints are kept, so that a second run goes on.
        profile: The language's rules: `nahuatl`, `nasa-yuwe`, `none`, or a profile's folder.
        to: The spelling that the transcripts are normalized to. `none` leaves them as they are.
        spelling: The spelling that they are in. Otherwise it is inferred.
        tier: The tier that holds the transcription, if that is not obvious.
        media: Folders of recordings that are not beside their transcripts.
        corpus: A corpus, or files of text, for the decoder's n-grams.
        development: Files on which the epoch and the decoder's weights are chosen. Otherwise some
            utterances are held back.
    """
    require_speech()
    settings = check(SpeechSettings, given(options))
    source = check(SourceOptions, {"spelling": spelling, "tier": tier})
    conditions = [name.casefold() for name in ([conditions] if isinstance(conditions, str) else conditions)]  # type: ignore[misc]
    if strange := [name for name in conditions if name not in get_args(Condition)]:
        raise UserError(unknown("condition", strange[0], get_args(Condition)))
    from unigraphy.eval.speech import Study, recognized, score
    from unigraphy.speech.clips import prepare
    from unigraphy.speech.learning import Learner, open_pretrained

    with claim(_local(folder_for(work)), "speech-study") as kept:
        if model is not None:
            recognizer = load_recognizer(model)
            data = SpeechData(recognizer.learned.profile, recognizer.learned.spelling, source, media)
            own, tested = data.utterances(files, test)
            clips = prepare(tested or own, recognizer.parts[0], kept / "inputs", data.aside, varied=False)
            scores = [score(recognizer.folder.name, recognized(recognizer.learned, clips), clips)]
            return SpeechStudy(scores=scores, set_aside=data.aside.reasons)
        data = SpeechData(load_profile(profile), to, source, media)
        groups, texts, acoustic = (
            data.utterances(files, development, test),
            data.corpus(corpus),
            open_pretrained(settings),
        )
        clips, checked, held = (
            prepare(own, acoustic, kept / "inputs", data.aside, varied) if own or varied else []
            for own, varied in zip(groups, (True, False, False), strict=True)
        )
        learner = Learner(settings, acoustic, data.profile, kept / "checkpoints")
        scores = [*Study(learner, clips, checked, held, texts, data.to).scores(conditions)]
    return SpeechStudy(scores=scores, set_aside=data.aside.reasons)


def _local(folder: Location) -> Location:
    if not folder.is_local:
        raise UserError(f"{folder} must be on this machine, since features are read from it at every step.")
    return folder

"""Commands for speech."""

from typing import Annotated

import typer

import unigraphy
from unigraphy.cli.declared import SPEECH, with_flags
from unigraphy.cli.options import Json, Profile, flag, given, option, paths
from unigraphy.errors import UserError

app = typer.Typer()
speech = typer.Typer(help="Learn a speech recognizer from transcribed recordings.", no_args_is_help=True)
app.add_typer(speech, name="speech")

Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help="Transcripts, folders or a table of audio and text.")
]
To = Annotated[
    str | None, option("TARGET", "The spelling that transcripts are normalized to. Default: unigraphy.")
]
AsWritten = Annotated[bool, flag("--no-normalize", "Learn the transcribers' own spelling.")]
Spelling = Annotated[
    str | None, typer.Option("--from", metavar="SPELLING", help="The transcripts' spelling.")
]
Tier = Annotated[str | None, option("NAME", "The tier that holds the transcription.")]
Media = Annotated[list[str] | None, option("DIR", "A folder of recordings.")]
Corpus = Annotated[list[str] | None, option("CORPUS|FILE", "More text, for the decoder's n-grams.")]
Dev = Annotated[list[str] | None, option("FILE", "Choose the epoch on these. Otherwise some are held back.")]


@speech.command(cls=with_flags(SPEECH))
def learn(
    context: typer.Context,
    files: Files,
    out: Annotated[str, option("DIR", "The recognizer's folder.")],
    profile: Profile = None,
    to: To = None,
    as_written: AsWritten = False,
    spelling: Spelling = None,
    tier: Tier = None,
    media: Media = None,
    corpus: Corpus = None,
    dev: Dev = None,
) -> None:
    """Learn from ELAN, TextGrid or Transcriber files with their recordings, or from a table."""
    if as_written and to:
        raise UserError("--no-normalize cannot go with --to.")
    options = given(
        profile=profile, to="none" if as_written else to, spelling=spelling, tier=tier, media=media
    )
    options |= SPEECH.given(context)
    print(unigraphy.learn_speech(paths(files), out, corpus=paths(corpus), development=paths(dev), **options))


@speech.command("eval", cls=with_flags(SPEECH))
def evaluate(
    context: typer.Context,
    files: Files,
    test: Annotated[list[str] | None, option("FILE", "Test on these. Otherwise a tenth is held out.")] = None,
    model: Annotated[str | None, option("DIR", "Only score this recognizer on the files.")] = None,
    condition: Annotated[
        list[str] | None, option("NAME", "Only untuned, original, normalized or speakers. Repeat it.")
    ] = None,
    work: Annotated[
        str | None, option("DIR", "Keep features and checkpoints here, for a second run.")
    ] = None,
    profile: Profile = None,
    to: To = None,
    spelling: Spelling = None,
    tier: Tier = None,
    media: Media = None,
    corpus: Corpus = None,
    dev: Dev = None,
    json: Json = False,
) -> None:
    """Error rates without tuning, on original and normalized transcripts, and for held-out speakers."""
    options = given(model=model, conditions=condition, work=work, profile=profile, to=to, spelling=spelling)
    options |= given(tier=tier, media=media) | SPEECH.given(context)
    options |= given(test=paths(test), corpus=paths(corpus), development=paths(dev))
    study = unigraphy.evaluate_speech(paths(files), **options)
    print(study.model_dump_json(indent=1) if json else study)


@app.command()
def transcribe(
    recordings: Annotated[list[str], typer.Argument(metavar="AUDIO...")],
    model: Annotated[str, option("DIR", "A recognizer, from `speech learn`.")],
    out: Annotated[
        str | None, option("PATH", "A .txt, .srt, .vtt or .eaf file; or a folder for several.")
    ] = None,
    to: Annotated[
        str | None, option("TARGET", "The spelling to write, if not the one that it learned.")
    ] = None,
    format: Annotated[str | None, option("NAME", "For a folder: eaf (the default), srt, vtt or txt.")] = None,
) -> None:
    """Write down recordings. Without --out, print a line for each."""
    from unigraphy.api.transcribing import transcribe_each

    faults = []
    for transcript in transcribe_each(recordings, model, out, to, format):
        faults.append(bool(transcript.fault))
        if not out:
            print(transcript.text, flush=True)
    if any(faults):
        raise UserError(
            f"{sum(faults)} of {len(faults)} recordings could not be read, for the reasons above."
        )
    if out:
        print(out)

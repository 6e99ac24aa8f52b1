"""Learning from made-up speech on the real whisper-tiny, and transcribing with the result."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pympi
import pysubs2
import pytest
import voices
from samples import write
from services import fetched
from voices import RATE, save, sentences, spoken, talk

import unigraphy
from unigraphy import UserError
from unigraphy.speech import audio, pauses
from unigraphy.speech.frozen import Frozen
from unigraphy.storage import Location

UNHEARD = sentences(4, seed=9)
EXPECTED = unigraphy.normalize(UNHEARD)


@pytest.fixture(scope="module")
def whisper():
    return fetched("openai/whisper-tiny")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """An ELAN file for each speaker, beside some that cannot be used."""
    folder = tmp_path_factory.mktemp("archive")
    for seed, speaker in enumerate(voices.SPEAKERS):
        texts = sentences(25, seed)
        sound, times = talk(texts, speaker)
        save(sound, folder / "sonido" / f"{speaker}.WAV")
        document = pympi.Eaf()
        document.add_linked_file(f"file:///D:/campo/{speaker}.wav", mimetype="audio/x-wav")
        document.add_tier("transcripción", part=speaker)
        for text, (start, end) in zip(texts, times, strict=True):
            document.add_annotation(
                "transcripción", int(1000 * start), int(1000 * end), f"¡{text.title()}! [risa]"
            )
        if speaker == "Ana":
            document.add_annotation("transcripción", 900_000, 901_000, "amatl")
        document.to_file(folder / f"{speaker}.eaf")
    for name in ("lost", "broken"):
        (folder / f"{name}.eaf").write_text(
            (folder / "Luis.eaf").read_text("utf-8").replace("Luis.wav", f"{name}.wav"), "utf-8"
        )
    (folder / "broken.wav").write_bytes(b"not a sound" * 99)
    return folder


@pytest.fixture(scope="module")
def recognizer(archive, whisper, tmp_path_factory):
    return unigraphy.learn_speech(archive, tmp_path_factory.mktemp("recognizer"), base=whisper, epochs=25)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    rows = ["Mis grabaciones", "Audio;Texto;Hablante"]
    for number, text in enumerate(sentences(12, seed=3)):
        speaker = [*voices.SPEAKERS][number % 2]
        save(spoken(text, speaker), folder / "clips" / f"{number}.wav")
        rows.append(f"clips\\{number}.wav;{text};{speaker.upper() if number > 9 else speaker}")
    return write(folder / "clips.csv", [*rows, "clips/none.wav;amatl;Ana"])


def test_it_learns_the_normalized_words_and_names_what_it_sets_aside(recognizer, archive, cli):
    assert recognizer.learned.decoder.alphabet.letters == "".join(
        sorted({*unigraphy.normalize(" ".join(voices.WORDS))})
    )
    assert recognizer.manifest.set_aside == 3
    assert {file.suffix for file in Path(recognizer).glob("*.*") if file.is_file()} == {
        ".json",
        ".safetensors",
    }
    study = json.loads(cli("speech", "eval", archive, "--model", recognizer.folder, "--json").out)
    reasons = " ".join(study["set_aside"])
    assert "lost.eaf: its recording lost.wav was not found" in reasons
    assert "broken.wav is damaged" in reasons
    assert "Ana.eaf, annotation 26 runs past the end of Ana.WAV" in reasons
    assert study["scores"][0]["character_errors"]["rate"] < 0.05


def test_a_line_for_each_file_in_any_format_and_spelling(recognizer, cli, tmp_path):
    kinds = [
        ("a.mp3", "libmp3lame", RATE, "stereo"),
        ("b.mp4", "aac", 48_000, "mono"),
        ("c.flac", "flac", 16_000),
    ]
    files = [
        save(spoken(text), tmp_path / name, *how) for text, (name, *how) in zip(UNHEARD, kinds, strict=False)
    ]
    files.append(save(spoken(UNHEARD[3]) // 50, tmp_path / "quiet.wav"))
    assert cli("transcribe", *files, "--model", recognizer.folder).out.splitlines() == EXPECTED
    done = cli("transcribe", "none.wav", files[0], "--model", recognizer.folder, "--to", "ack")
    assert (done.status, done.out) == (2, f"\n{unigraphy.normalize(EXPECTED[0], 'ack')}\n")
    assert "none.wav does not exist" in done.err


def test_silence_noise_and_music_give_no_words(recognizer, tmp_path):
    noise = np.random.default_rng(0).normal(0, 3000, 5 * RATE).astype(np.int16)
    sounds = [voices.silence(5), noise, voices.music(10), voices.silence(0.001)]
    files = [save(sound, tmp_path / f"{number}.wav") for number, sound in enumerate(sounds)]
    assert [(one.text, one.fault) for one in unigraphy.transcribe(files, recognizer)] == [("", None)] * 4


def test_other_programs_read_the_times(recognizer, tmp_path):
    sound, times = talk(UNHEARD)
    file = save(sound, tmp_path / "plática 1.wav")
    for ending in ("eaf", "srt", "vtt"):
        unigraphy.transcribe(file, recognizer, tmp_path / f"out.{ending}")
    found = [pympi.Eaf(tmp_path / "out.eaf").get_annotation_data_for_tier("transcription")]
    found += [
        [(cue.start, cue.end, cue.text) for cue in pysubs2.load(tmp_path / f"out.{end}")]
        for end in ("srt", "vtt")
    ]
    assert found[0] == found[1] == found[2]
    assert [text for *_, text in found[0]] == EXPECTED
    np.testing.assert_allclose(np.array([cue[:2] for cue in found[0]]) / 1000, times, atol=0.45)
    assert unigraphy.evaluate_speech(tmp_path / "out.eaf", model=recognizer).scores[0].utterances == 4

    (tmp_path / "out.eaf").write_text("corrected by a speaker")
    with pytest.raises(UserError, match="someone's work"):
        unigraphy.transcribe(file, recognizer, tmp_path / "out.eaf")


def test_blocks_neither_cut_nor_repeat_speech(tmp_path):
    sound, times = talk(sentences(30, seed=5))
    blocks = audio.blocks(Location.parse(save(sound, tmp_path / "long.wav")), seconds=7)
    found = [(start, start + len(own)) for some in pauses.stretches(blocks) for start, own in some]
    np.testing.assert_allclose(np.array(found) / audio.RATE, times, atol=0.45)


def test_a_playlist_opens_no_other_file(tmp_path):
    save(spoken("amatl"), tmp_path / "other.wav")
    with pytest.raises(audio.BrokenRecording):
        audio.samples(
            Location.parse(write(tmp_path / "list.wav", ["ffconcat version 1.0", "file other.wav"]))
        )


def test_a_jobs_source_may_be_recordings(recognizer, tmp_path):
    save(talk(UNHEARD)[0], tmp_path / "audio/a.wav")
    save(voices.silence(1), tmp_path / "audio/nothing.wav")
    write(tmp_path / "audio/broken.mp3", ["no"])
    write(tmp_path / "audio/notes.txt", ["not a recording"])
    source = {"path": "audio", "recognizer": str(recognizer.folder), "licence": "CC0"}
    job = write(tmp_path / "job.yaml", [json.dumps({"sources": [source]})])
    corpus = unigraphy.run(job, until="corpus", workers=1).corpus
    rows = corpus.table(columns=["text", "media", "transcribed_by"]).to_pylist()
    assert rows == [{"text": text, "media": "a.wav", "transcribed_by": "machine"} for text in EXPECTED]
    assert corpus.table("rejected")["file"].to_pylist() == ["audio/broken.mp3"]
    assert "transcribed_by" in unigraphy.publish(corpus, "us/it", dry_run=True).columns
    contents = unigraphy.Collection(job).contents
    assert contents.recording(corpus.table().to_pylist()[0]).name == "a.wav"


def test_a_killed_run_ends_as_a_whole_one_does_and_listens_once(
    table, whisper, tmp_path, monkeypatch, caplog
):
    options = {"base": whisper, "epochs": 12}
    command = [sys.executable, "-m", "unigraphy", "speech", "learn", table, "--out", tmp_path / "killed"]
    with subprocess.Popen([*command, "--base", whisper, "--epochs", "12"], stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and not [*tmp_path.glob("killed/.unigraphy/checkpoints/*.safetensors")]:
            time.sleep(0.01)
        run.kill()
    whole = unigraphy.learn_speech(table, tmp_path / "whole", **options)
    monkeypatch.delattr(Frozen, "inputs")
    with caplog.at_level("INFO", "unigraphy"):
        resumed = unigraphy.learn_speech(table, tmp_path / "killed", **options)
    assert "going on after epoch" in caplog.text
    for name, values in whole.learned.weights.items():
        np.testing.assert_allclose(resumed.learned.weights[name], values, atol=1e-4)


def test_the_study_has_each_condition(table, whisper, tmp_path):
    corpus = write(tmp_path / "more.txt", sentences(50, seed=7))
    study = unigraphy.evaluate_speech(table, base=whisper, epochs=2, corpus=corpus)
    expected = ["untuned", "original", "normalized", "without Ana", "without Luis"]
    assert [line.split("  ")[0] for line in str(study).splitlines()[2:7]] == expected
    held_out = study.scores[-1]
    assert held_out.utterances == 6
    assert held_out.character_errors.low <= held_out.character_errors.rate <= held_out.character_errors.high


def test_only_the_adapters_are_trained_and_stored(table, tmp_path):
    import transformers

    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    config = transformers.Wav2Vec2Config(
        **shape, conv_dim=[16] * 7, adapter_attn_dim=8, do_stable_layer_norm=True, feat_extract_norm="layer"
    )
    base = transformers.Wav2Vec2ForCTC(config)
    base.save_pretrained(tmp_path / "mms")
    vocabulary = ["<pad>", "<s>", "</s>", "<unk>", "|", *"abcdefghijklmnopqrstuvwxyz'"]
    write(tmp_path / "mms/vocab.json", [json.dumps({letter: at for at, letter in enumerate(vocabulary)})])
    options = {"method": "adapters", "base": tmp_path / "mms", "epochs": 2}
    learned = unigraphy.learn_speech(table, tmp_path / "out", **options).learned
    assert {"adapter_layer" in name or "lm_head" in name for name in learned.weights} == {True}
    name = "wav2vec2.encoder.layers.0.adapter_layer.linear_1.weight"
    assert not np.allclose(learned.weights[f"model.{name}"], base.state_dict()[name])
    assert unigraphy.transcribe(table.parent / "clips/0.wav", tmp_path / "out")[0].fault is None
    assert unigraphy.evaluate_speech(table, conditions=["untuned"], **options).scores[0].word_errors.rate >= 1
    with pytest.raises(UserError, match="not a Whisper model"):
        unigraphy.learn_speech(table, base=tmp_path / "mms")

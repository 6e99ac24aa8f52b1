from collections import defaultdict
from dataclasses import replace
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from praatio import textgrid
from samples import write

from unigraphy.orthography.profile import load_profile
from unigraphy.orthography.tokenizer import Tokenizer
from unigraphy.schemas.sources import Reading
from unigraphy.speech import decoding
from unigraphy.speech.decoding import Alphabet, Decoder
from unigraphy.speech.utterances import SetAside, UtteranceReader, as_spoken
from unigraphy.storage import Location

NAHUATL = load_profile("nahuatl")


def likeliest(chances, alphabet):
    """By summing over every path."""
    totals = defaultdict(float)
    for path in product(range(len(alphabet)), repeat=len(chances)):
        totals[alphabet.text([one for one, _ in groupby(path)])] += chances[range(len(path)), path].prod()
    return max(totals, key=totals.get)


@settings(max_examples=30)
@given(st.integers(0, 1000), st.lists(st.integers(1, 5), min_size=1, max_size=3))
def test_a_wide_beam_finds_the_likeliest_text(seed, lengths):
    alphabet, random = Alphabet("ab"), np.random.default_rng(seed)
    chances = [random.dirichlet(np.ones(3), length) for length in lengths]
    decoder = replace(Decoder.of(alphabet, ["ab"], []), weight=0, bonus=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "BEAM", 100)
        assert decoder.decode([*map(np.log, chances)]) == [likeliest(one, alphabet) for one in chances]


def test_the_corpus_decides_what_the_sound_leaves_open():
    alphabet = Alphabet("aeklt")
    heard = np.full((3, 6), 1e-4)
    heard[0, 1:3], heard[1, 5], heard[2, 4] = (0.45, 0.55), 1, 1
    found = [
        Decoder.of(alphabet, ["kk"], corpus).decode([np.log(heard)])
        for corpus in ([], ["atl", "atla", "atlatl"])
    ]
    assert found == [["etl"], ["atl"]]


@pytest.mark.parametrize(
    ("written", "expected"),
    [("¿Ihua[n] tlen? [ríe] <ruido>", "ihuan tlen"), ("A:tl, ((no se oye)) CIHUA'.", "a:tl cihua'")],
)
def test_a_transcript_is_taken_as_it_was_spoken(written, expected):
    assert as_spoken(written, Tokenizer(NAHUATL)) == expected


def test_each_kind_of_transcript_finds_its_own_recording(tmp_path):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("text", [(1, 2.5, "in atl")], 0, 3))
    for name in ("1/a", "2/a"):
        (tmp_path / name).parent.mkdir()
        grid.save(str(tmp_path / f"{name}.TextGrid"), "long_textgrid", True)
    turn = '<Turn speaker="s" startTime="0" endTime="2"><Sync time="0"/>in tletl</Turn>'
    write(
        tmp_path / "b.trs",
        [f'<Trans audio_filename="c"><Speakers><Speaker id="s" name="Ana"/></Speakers>{turn}</Trans>'],
    )
    for name in ("1/a.flac", "c.mp3"):
        (tmp_path / name).touch()
    aside, root = SetAside(), Location.parse(tmp_path)
    found = UtteranceReader(Reading(), NAHUATL, [], aside).read([root])
    assert [
        (one.recording.relative_to(root), one.start, one.end, one.text, one.speaker) for one in found
    ] == [
        ("1/a.flac", 1, 2.5, "in atl", None),
        ("c.mp3", 0, 2, "in tletl", "Ana"),
    ]
    assert ["2/a.TextGrid" in reason for reason in aside.reasons] == [True]

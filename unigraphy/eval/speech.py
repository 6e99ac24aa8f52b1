"""The study of Pugh et al., section 4: no tuning, original and normalized transcripts, held-out speakers."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from unigraphy.errors import UserError
from unigraphy.eval.metrics import margin
from unigraphy.orthography.normalizer import UNCHANGED, shared_normalizer
from unigraphy.progress import log, track
from unigraphy.schemas.speech import ErrorRate, SpeechScore
from unigraphy.speech.audio import samples
from unigraphy.speech.clips import Clip, by_recording, cut
from unigraphy.speech.decoding import edits
from unigraphy.speech.learning import Learner, split, without
from unigraphy.speech.recognizer import Learned, assemble
from unigraphy.speech.training import log_odds
from unigraphy.speech.utterances import as_spoken

TEST_SHARE = 0.1
FEWEST_OF_A_SPEAKER, MOST_SPEAKERS = 5, 10  # utterances; speakers that are held out, the most heard first


@dataclass(frozen=True)
class Study:
    """Clips have their normalized text. The test clips choose nothing: no epoch, and no decoder's weight."""

    learner: Learner
    clips: Sequence[Clip]
    development: Sequence[Clip]
    test: Sequence[Clip]
    corpus: Sequence[str]
    to: str

    def scores(self, conditions: Collection[str]) -> Iterator[SpeechScore]:
        rest, test = self.clips, self.test
        if not test:
            rest, test = split(rest, round(TEST_SHARE * len(rest)), self.learner.settings.seed + 1)
        if "untuned" in conditions:
            yield score("untuned", self._untuned(test), test)
        is_respelt = any(clip.text != clip.utterance.written for clip in rest)
        if "original" in conditions and (is_respelt or "normalized" not in conditions):
            written = (
                [clip.with_text(clip.utterance.written) for clip in some]
                for some in (rest, self.development, test)
            )
            yield self._learned("original", *written, to=UNCHANGED)
        if "normalized" in conditions:
            yield self._learned(
                "normalized" if is_respelt else "original", rest, self.development, test, to=self.to
            )
        if "speakers" in conditions:
            yield from self._without_each_speaker(is_asked=len(conditions) == 1)

    def _without_each_speaker(self, is_asked: bool) -> Iterator[SpeechScore]:
        everyone = [*self.clips, *self.test]
        counts = Counter(clip.utterance.speaker for clip in everyone)
        named = [name for name, count in counts.most_common() if name and count >= FEWEST_OF_A_SPEAKER]
        if not named or len(counts) < 2:
            if is_asked:
                raise UserError(
                    f"holding speakers out needs two, and {FEWEST_OF_A_SPEAKER} utterances of one."
                )
            return
        for name in named[:MOST_SPEAKERS]:
            rest, development = (
                [clip for clip in some if clip.utterance.speaker != name]
                for some in (self.clips, self.development)
            )
            test = [clip for clip in everyone if clip.utterance.speaker == name]
            found = self._learned("held-out speaker", rest, development, test, to=self.to)
            yield found.model_copy(update={"speaker": name})

    def _learned(
        self,
        condition: str,
        clips: Sequence[Clip],
        development: Sequence[Clip],
        test: Sequence[Clip],
        *,
        to: str,
    ) -> SpeechScore:
        log.info("speech: learning for the condition %s", condition)
        corpus = without(self.corpus, [clip.text for clip in test]) if to == self.to else []
        return score(condition, recognized(self.learner.learn(clips, development, corpus, to), test), test)

    def _untuned(self, test: Sequence[Clip]) -> list[str]:
        """Its output is normalized too, so that it is not blamed for its spelling."""
        normalizer, heard = shared_normalizer(self.learner.profile, self.to), {}
        with track("untuned", len(test)) as advance:
            for recording, utterances in by_recording([clip.utterance for clip in test]).items():
                audio = samples(recording)
                for one in utterances:
                    heard[one] = self.learner.acoustic.untuned(cut(audio, one))
                    advance()
        return [as_spoken(normalizer.normalize(heard[clip.utterance]), normalizer.tokenizer) for clip in test]


def recognized(learned: Learned, clips: Sequence[Clip]) -> list[str]:
    _, network = assemble(learned, "the recognizer")
    return learned.decoder.decode([log_odds(network, clip.inputs()) for clip in clips])


def score(condition: str, found: Sequence[str], clips: Sequence[Clip]) -> SpeechScore:
    words, characters = (_rate(*counts) for counts in edits(found, [clip.text for clip in clips]))
    minutes = sum(clip.seconds for clip in clips) / 60
    return SpeechScore(
        condition=condition,
        utterances=len(clips),
        minutes=minutes,
        word_errors=words,
        character_errors=characters,
    )


def _rate(wrong: np.ndarray, total: np.ndarray) -> ErrorRate:
    rate = wrong.sum() / total.sum()
    if len(wrong) < 2:
        return ErrorRate(rate=rate, low=None, high=None)
    half = margin(lambda drawn: wrong[drawn].sum() / total[drawn].sum(), len(wrong))
    return ErrorRate(rate=rate, low=max(0, rate - half), high=rate + half)

"""From clips to a recognizer: the network, and then the decoder's n-grams and weights."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from unigraphy.errors import UserError
from unigraphy.progress import log
from unigraphy.schemas.profile import Profile
from unigraphy.schemas.speech import SpeechSettings
from unigraphy.speech.acoustic import Acoustic, trained_weights
from unigraphy.speech.adapters import Adapters
from unigraphy.speech.clips import Clip
from unigraphy.speech.decoding import Alphabet, Decoder, edits
from unigraphy.speech.frozen import Frozen
from unigraphy.speech.recognizer import Learned
from unigraphy.speech.training import log_odds, train
from unigraphy.storage import Location, content_key
from unigraphy.supervised.networks import choose_device

VERSION = 1
DEVELOPMENT_SHARE, MOST_DEVELOPMENT = 0.07, 150  # utterances
FEWEST_CLIPS = 4


def open_pretrained(settings: SpeechSettings) -> Acoustic:
    method = Frozen if settings.method == "frozen" else Adapters
    return method.pretrained(settings.pretrained, choose_device(settings.device), settings.language)


def split(clips: Sequence[Clip], count: int, seed: int) -> tuple[list[Clip], list[Clip]]:
    """The rest, and about `count` others. Readings of one text stay together, or n-grams would know it."""
    texts = sorted({clip.text for clip in clips})
    if len(texts) < FEWEST_CLIPS:
        raise UserError(f"there are only {len(texts)} different utterances to learn from. Add some.")
    held = set(random.Random(seed).sample(texts, max(1, count * len(texts) // len(clips))))
    return [clip for clip in clips if clip.text not in held], [clip for clip in clips if clip.text in held]


@dataclass(frozen=True)
class Learner:
    settings: SpeechSettings
    acoustic: Acoustic
    profile: Profile
    checkpoints: Location

    def learn(
        self, clips: Sequence[Clip], development: Sequence[Clip], corpus: Sequence[str], to: str
    ) -> Learned:
        """Without `development` clips, some of the others are held back. All are in the spelling `to`."""
        settings = self.settings
        if not development:
            count = min(MOST_DEVELOPMENT, round(DEVELOPMENT_SHARE * len(clips)))
            clips, development = split(clips, count, settings.seed)
        texts, checked = [clip.text for clip in clips], [clip.text for clip in development]
        alphabet = Alphabet.of(texts)
        keys = [[clip.key for clip in some] for some in (clips, development)]
        key = content_key(VERSION, settings.model_dump(exclude={"device"}), keys)
        checkpoint = self.checkpoints / f"{key}.safetensors"
        network = train(
            self.acoustic, alphabet, clips, development, settings.epochs, settings.seed, checkpoint
        )

        heard = [log_odds(network, clip.inputs()) for clip in development]
        decoder = Decoder.of(alphabet, texts, without(corpus, checked)).tuned(heard, checked)
        log.info(
            "speech: on %d utterances that it did not learn from, %s",
            len(checked),
            _errors(decoder.decode(heard), checked),
        )
        decoder = replace(decoder, transcripts=Decoder.of(alphabet, texts + checked, []).transcripts)
        weights = trained_weights(network)
        return Learned(settings.method, self.acoustic.stored(), weights, decoder, self.profile, to)


def without(corpus: Sequence[str], texts: Sequence[str]) -> list[str]:
    """A corpus often holds the transcripts too, and would seem better than it is on those."""
    held = set(texts)
    return [text for text in corpus if text not in held]


def _errors(found: Sequence[str], texts: Sequence[str]) -> str:
    words, letters = (wrong.sum() / total.sum() for wrong, total in edits(found, texts))
    return f"{words:.1%} of the words and {letters:.1%} of the letters are wrong"

"""Changing the user's file of words to leave alone, and of exceptions. Its other lines stay as they are."""

import threading
import unicodedata
from dataclasses import dataclass

from unigraphy.errors import UserError
from unigraphy.formats.decoding import read_text
from unigraphy.orthography.characters import ONE_APOSTROPHE
from unigraphy.orthography.profile import read_words
from unigraphy.storage import Location

MAX_LETTERS = 100

_editing = threading.Lock()


@dataclass(frozen=True)
class OwnWords:
    file: Location

    def entries(self) -> dict[str, str | None]:
        """Each word, with the word that it is read as, or None if it is left alone."""
        protected, exceptions = read_words(self._text(), self.file)
        return {**dict.fromkeys(protected), **exceptions}

    def protect(self, word: str) -> None:
        self._replace(word, _checked(word))

    def correct(self, word: str, read_as: str) -> None:
        self._replace(word, f"{_checked(word)} > {_checked(read_as)}".lower())

    def forget(self, word: str) -> None:
        self._replace(word, None)

    def _text(self) -> str:
        return read_text(self.file) if self.file.is_file() else ""

    def _replace(self, word: str, new: str | None) -> None:
        lines, same = [], _checked(word).lower()
        with _editing:
            for line in self._text().splitlines():
                protected, exceptions = read_words(line, self.file)
                others = [one for one in protected if one.lower() != same]
                if same in exceptions or others != protected:
                    line = " ".join([*others, "".join(line.partition(";")[1:])]).strip()
                    lines += [line] if line else []
                else:
                    lines.append(line)
            self.file.write_bytes("".join(f"{line}\n" for line in [*lines, *filter(None, [new])]).encode())


def _checked(word: str) -> str:
    word = unicodedata.normalize("NFC", word.strip()).translate(ONE_APOSTROPHE)
    if len(word) > MAX_LETTERS or len(word.split()) != 1 or not set(word).isdisjoint(";,>→"):
        raise UserError(f"'{word[:MAX_LETTERS]}' is not one word.")
    return word

"""Finding the translation among a file's columns, tiers or languages, by their names."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from unigraphy.errors import UserError, unknown

SPANISH = "spa"
_NAMES = {
    SPANISH: "es esp span spanish espanol castellano espagnol",
    "eng": "en english ingles anglais",
    "fra": "fr fre french frances francais",
    "por": "pt portuguese portugues",
    "deu": "ger german aleman deutsch",
    "rus": "ru russian ruso",
    "ita": "italian italiano",
    "lat": "latin",
}
_CODES = {name: code for code, names in _NAMES.items() for name in (code, *names.split())}
_ONLY_AS_TAGS = {"de": "deu", "it": "ita", "la": "lat"}  # as headers, these may be ordinary words
_TRANSLATION = re.compile(r"(free)?transl(ations?)?|tradu(ccion(es)?|ction|cao)|trad|free|ft[a-z]?")
_GLOSS = {"gloss", "glosa", "meaning", "significado"}
_ANY_TEXT = {
    "text",
    "texto",
    "sentence",
    "oracion",
    "frase",
    "word",
    "palabra",
    "en",
    "in",
    "al",
    "tgt",
    "src",
}


@lru_cache(4096)
def words_of(name: str) -> tuple[str, ...]:
    """A name's words, without case, accents and numbers."""
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
    return tuple(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", plain).casefold()))


def language_of_tag(tag: str) -> str:
    """`es-MX`, `span` and `Spanish` all give `spa`. A tag that is not known gives its first part."""
    first = (words_of(tag) or ("",))[0]
    return _CODES.get(first) or _ONLY_AS_TAGS.get(first, first)


def is_widespread(tag: str) -> bool:
    """Whether the language is one that texts are translated into."""
    return language_of_tag(tag) in _NAMES


def language_in(name: str) -> str | None:
    """The widespread language that a name mentions, as `Traducción (es)` does."""
    return next((_CODES[word] for word in reversed(words_of(name)) if word in _CODES), None)


def says_translation(name: str) -> bool:
    return any(map(_TRANSLATION.fullmatch, words_of(name)))


def names_translation(header: str) -> bool:
    """Whether a header says nothing but that its column holds translations, or their language."""
    words = words_of(header)
    telling = [word for word in words if word in _CODES or word in _GLOSS or _TRANSLATION.fullmatch(word)]
    is_told = bool(telling) and (words[-1] != "en" or len(words) == 1 or words[0] in _ANY_TEXT | _GLOSS)
    return (
        is_told and {*words} <= {*telling, *_ANY_TEXT, "libre"} and (telling != ["en"] or words[-1] == "en")
    )


def names_language(header: str, languages: Iterable[str]) -> bool:
    """Whether a header says nothing but one of these languages, as `Texto en náhuatl` does."""
    words = tuple(word for word in words_of(header) if word not in _ANY_TEXT)
    return bool(words) and words in map(words_of, languages)


def find_named(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that are `wanted` in any case, or else those of that language."""
    names = list(names)
    same = [name for name in names if _plain(name) == _plain(wanted)]
    language = language_of_tag(wanted) if len(words_of(wanted)) == 1 else None
    return same or [
        name for name in names if language in (language_in(name), language_of_tag(name)) and language
    ]


def choose_translation(counts: Mapping[str, int], wanted: str | None, file: object) -> str | None:
    """One name for the whole file, from how many rows each translates.

    Unless one is `wanted`, that is Spanish if it has half as many as any other, or else the fullest.
    """
    if wanted:
        if not (found := find_named(wanted, counts)):
            raise no_such_translation(file, wanted, counts)
        return max(found, key=counts.__getitem__)
    return max(
        counts,
        key=lambda name: (
            counts[name] * (2 if language_in(name) == SPANISH else 1),
            language_in(name) == SPANISH,
        ),
        default=None,
    )


def no_such_translation(file: object, wanted: str, names: Iterable[str]) -> UserError:
    if names := list(names):
        return UserError(f"{file}: {unknown('translation', wanted, names)}")
    return UserError(f"{file} holds no translation '{wanted}', and there is no file of that name.")


def choose_language(counts: Mapping[str, int], wanted: str | None, ours: Iterable[str], file: object) -> str:
    """The writing system of the text: the one `wanted`, or else ours, or else the fullest rare language."""
    if wanted:
        if not (found := find_named(wanted, counts)):
            raise UserError(f"{file}: {unknown('language', wanted, counts)}")
        return found[0]
    return max(
        counts,
        key=lambda tag: (
            not re.search("fonipa|audio|-x-e[mt]ic", tag),
            names_language(language_of_tag(tag), ours),
            not is_widespread(tag),
            counts[tag],
        ),
        default="",
    )


def _plain(name: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)).strip().lstrip("\\").casefold()

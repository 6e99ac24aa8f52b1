"""FLEx interlinear texts: a row for each phrase, with its free translation."""

from collections import Counter
from collections.abc import Iterator

from unigraphy.formats.batches import Options
from unigraphy.formats.languages import choose_language, choose_translation
from unigraphy.formats.passages import SPACE, Cells, Document, Passage, Span
from unigraphy.formats.trees import Element, XmlFile, spans_within, text_within
from unigraphy.storage import Location

OPENING = "¿¡([{«“‘"


def parse(file: Location, options: Options) -> Iterator[Document]:
    xml = XmlFile.read(file, options, "a FLEx text", "document")
    # Some exports of FLEx 8 call a phrase a word.
    phrases = [phrase for phrase in xml.root.iterfind(".//phrases/*") if phrase.tag in ("phrase", "word")]
    written = Counter(
        item.get("lang", "")
        for phrase in phrases
        for part in (phrase, *_words(phrase))
        for item in _items(part, "txt")
    )
    translated = Counter(item.get("lang", "") for phrase in phrases for item in _items(phrase, "gls"))
    language = choose_language(written, options.tier, options.languages, file)
    translation = choose_translation(translated, options.translation, file)
    media = {link.get("guid"): link.get("location", "").replace("\\", "/") for link in xml.root.iter("media")}
    passages = []
    for phrase in phrases:
        cells = _cells(phrase, translation, media)
        whole = [span for item in _items(phrase, "txt", language) for span in spans_within(item)]
        passages.append(Passage(phrase.sourceline, whole, cells) if whole else None)
        passages.append(Passage(phrase.sourceline, _joined(phrase, language), cells, is_row=not whole))
    yield Document(filter(None, passages), xml.content)


def _words(phrase: Element) -> list[Element]:
    return phrase.findall("words/word")


def _items(element: Element, kind: str, language: str | None = None) -> list[Element]:
    return [
        item
        for item in element.iterchildren("item")
        if item.get("type") == kind
        and language in (None, item.get("lang", ""))
        and (len(item) or (item.text or "").strip())
    ]


def _cells(phrase: Element, translation: str | None, media: dict[str, str]) -> Cells:
    cells = {
        "translation": " ".join(map(text_within, _items(phrase, "gls", translation)))
        if translation is not None
        else None,
        "speaker": phrase.get("speaker"),
        "start_ms": phrase.get("begin-time-offset"),
        "end_ms": phrase.get("end-time-offset"),
        "media": media.get(phrase.get("media-file"), "").rpartition("/")[2],
    }
    return {name: value for name, value in cells.items() if value}


def _joined(phrase: Element, language: str) -> list[Span]:
    """The phrase from its words, since FLEx stores no spaces."""
    spans: list[Span] = []
    is_open, is_quoted = True, False
    for word in _words(phrase):
        items = _items(word, "txt", language) or _items(word, "punct") or _items(word, "txt")
        for item in items[:1]:
            text = text_within(item)
            is_sign = item.get("type") == "punct" and not text[:1].isalnum()
            opens = is_sign and (text[:1] in OPENING or (text == '"' and not is_quoted))
            is_quoted ^= text.count('"') % 2 == 1
            if not is_open and (opens or not is_sign or text in ("-", "–", "—")):
                spans.append(SPACE)
            spans += spans_within(item)
            is_open = is_sign and (text[-1:] in OPENING or (text[-1:] == '"' and is_quoted))
    return spans

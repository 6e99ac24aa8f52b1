"""ELAN: a row for each annotation of the text's tiers, in order of time."""

from collections.abc import Iterator
from urllib.parse import unquote

from unigraphy.formats.batches import Options
from unigraphy.formats.passages import Document, seconds
from unigraphy.formats.tiers import Annotation, Tier, tier_passages
from unigraphy.formats.trees import Element, XmlFile, text_span
from unigraphy.storage import Location

MAX_DEPTH = 50  # of annotations that refer to annotations


def parse(file: Location, options: Options) -> Iterator[Document]:
    xml = XmlFile.read(file, options, "ELAN", "annotation_document")
    timeline, elements = _Timeline(xml.root), xml.root.findall("TIER")
    tiers = [
        Tier(
            element.get("TIER_ID", ""),
            timeline.annotations(element),
            element.get("LINGUISTIC_TYPE_REF", ""),
            element.get("PARTICIPANT") or None,
        )
        for element in elements
    ]
    by_name = {tier.name: tier for tier in tiers}
    for tier, element in zip(tiers, elements, strict=True):
        tier.parent = by_name.get(element.get("PARENT_REF"))
    for tier in tiers:
        tier.speaker = next(filter(None, (one.speaker for one in [tier, *tier.ancestors()])), None)
    yield Document(tier_passages(tiers, _media(xml.root), file, options), xml.content)


def _media(root: Element) -> str | None:
    """The recording's path from the file's folder, or else only its name: the rest is someone's own disk."""
    links = sorted(root.iter("MEDIA_DESCRIPTOR"), key=lambda link: "audio" not in link.get("MIME_TYPE", ""))
    for link in links:
        whole = link.get("MEDIA_URL", "")
        name = whole if whole.startswith("http") else unquote(whole).replace("\\", "/").rpartition("/")[2]
        return (
            unquote(link.get("RELATIVE_MEDIA_URL", "")).removeprefix("file:").removeprefix("./")
            or name
            or None
        )
    return None


class _Timeline:
    def __init__(self, root: Element) -> None:
        slots = root.findall("TIME_ORDER/TIME_SLOT")
        milliseconds = [seconds(slot.get("TIME_VALUE")) for slot in slots]
        times = [(slot.get("TIME_SLOT_ID"), time) for slot, time in zip(slots, milliseconds, strict=True)]
        # A slot without a time lies between its neighbours', so those bound its annotation.
        self._starts, self._ends = _carried(times), _carried(times[::-1])
        self._slots = {name: place for place, (name, _) in enumerate(times)}
        self._by_id = {one.get("ANNOTATION_ID"): one for one in root.iterfind("TIER/ANNOTATION/*")}

    def annotations(self, tier: Element) -> list[Annotation]:
        elements = tier.findall("ANNOTATION/*")
        places, found = _subdivision_places(elements), []
        for element in elements:
            value = element.find("ANNOTATION_VALUE")
            if value is not None and (value.text or "").strip():
                aligned = self._aligned(element)
                first, last = aligned.get("TIME_SLOT_REF1"), aligned.get("TIME_SLOT_REF2")
                start, unit = self._starts.get(first), aligned.get("ANNOTATION_ID")
                order = start or 0, self._slots.get(first, 0), places.get(element, 0)
                found.append((order, Annotation(start, self._ends.get(last), [text_span(value)], unit)))
        return [annotation for _, annotation in sorted(found, key=lambda pair: pair[0])]

    def _aligned(self, element: Element) -> Element:
        """The annotation whose times this one has."""
        for _ in range(MAX_DEPTH):
            if (parent := self._by_id.get(element.get("ANNOTATION_REF") or "")) is None:
                break
            element = parent
        return element


def _carried(times: list[tuple[str, float | None]]) -> dict[str, float | None]:
    """Each slot's time in seconds, or that of the last one before it that has a time."""
    found, last = {}, None
    for name, milliseconds in times:
        found[name] = last = last if milliseconds is None else milliseconds / 1000
    return found


def _subdivision_places(elements: list[Element]) -> dict[Element, int]:
    """The words of a sentence stand in any order in the file, and each names the one before it."""
    following = {element.get("PREVIOUS_ANNOTATION"): element for element in elements}
    places: dict[Element, int] = {}
    for element in elements:
        if element.get("ANNOTATION_REF") and not element.get("PREVIOUS_ANNOTATION"):
            while element is not None and element not in places:
                places[element] = len(places)
                element = following.get(element.get("ANNOTATION_ID", ""))
    return places

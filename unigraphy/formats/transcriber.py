"""Transcriber: a row for each speaker's words between two time marks. Events and comments are left out."""

from collections.abc import Iterator

from unigraphy.formats.batches import Options
from unigraphy.formats.passages import SPACE, Document, Passage, seconds, timed
from unigraphy.formats.trees import Element, XmlFile, tail_span, text_span
from unigraphy.storage import Location


def parse(file: Location, options: Options) -> Iterator[Document]:
    xml = XmlFile.read(file, options, "Transcriber", "trans")
    names = {speaker.get("id"): speaker.get("name") for speaker in xml.root.iter("Speaker")}
    media = xml.root.get("audio_filename") or None
    yield Document((one for turn in xml.root.iter("Turn") for one in _turn(turn, names, media)), xml.content)


def _turn(turn: Element, names: dict[str, str], media: str | None) -> Iterator[Passage]:
    speakers = {str(at): names.get(name, name) for at, name in enumerate(turn.get("speaker", "").split(), 1)}
    times = [
        turn.get("startTime"),
        *(mark.get("time") for mark in turn.iterfind("Sync")),
        turn.get("endTime"),
    ]
    stretch, speaker = 0, speakers.get("1")

    def begin(line: int) -> Passage:
        cells = {"speaker": speaker, "media": media} | timed(*map(seconds, times[stretch : stretch + 2]))
        return Passage(line, [], cells)

    passage = begin(turn.sourceline)
    passage.spans.append(text_span(turn))
    for mark in turn:
        if mark.tag in ("Sync", "Who"):  # the second says who speaks, where several do at once
            yield passage
            stretch += mark.tag == "Sync"
            speaker = speakers.get(mark.get("nb"), speaker)
            passage = begin(mark.sourceline)
        passage.spans += SPACE, tail_span(mark)
    yield passage

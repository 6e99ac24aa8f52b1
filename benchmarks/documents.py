"""The same rows as a file of each format, with the notes, times and markup that such files have.

A row is a text and its translation. Where a format has formatting, it changes in the middle of each text.
"""

import io
import json
import zipfile
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

Rows = Sequence[tuple[str, str]]
Writer = Callable[[Rows], str | bytes]

WRITERS: dict[str, Writer] = {}
"""By the name of the file that each writes."""
NOTE = "cualli nota que no cambia"


def writes(name: str) -> Callable[[Writer], Writer]:
    return lambda writer: WRITERS.setdefault(name, writer)


def write(name: str, rows: Rows, folder: Path) -> Path:
    content = WRITERS[name](rows)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def each(template: str, rows: Rows, quote: Callable[[str], str] = lambda text: escape(text, False)) -> str:
    """The template for each row. It may use the `text`, its `head` and `tail`, and a row's other fields."""
    return "".join(
        template.format(
            text=quote(text),
            head=quote(text[: len(text) // 2]),
            tail=quote(text[len(text) // 2 :]),
            translation=quote(translation),
            note=NOTE,
            n=n,
            end=n + 1,
            clock=f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}",
        )
        for n, (text, translation) in enumerate(rows, 1)
    )


def zipped(members: dict[str, str]) -> bytes:
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return saved.getvalue()


def _in_quotes(text: str) -> str:
    return text.replace('"', '""')


@writes("a.txt")
def text(rows: Rows) -> str:
    return each("{text}\r\n", rows, str)


@writes("a.csv")
def delimited(rows: Rows) -> str:
    return "id,Español,Náhuatl\n" + each('{n},"{translation}","{text}"\n', rows, _in_quotes)


@writes("a.jsonl")
def json_lines(rows: Rows) -> str:
    return each('{{"text": {text}, "translation": {translation}}}\n', rows, json.dumps)


@writes("a.xlsx")
def excel(rows: Rows) -> bytes:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("texto", "traducción"), *rows]:
        sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@writes("a.docx")
def word(rows: Rows) -> bytes:
    import docx

    docx.Document().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    run = '<w:r><w:rPr>{}</w:rPr><w:t xml:space="preserve">{{{}}}</w:t></w:r>'
    runs = run.format("", "head") + run.format("<w:b/>", "tail") + run.format("<w:vanish/>", "note")
    body = f"<w:body>{each(f'<w:p>{runs}</w:p>', rows)}".encode()
    return zipped(parts | {"word/document.xml": parts["word/document.xml"].replace(b"<w:body>", body)})


@writes("a.odt")
def open_document(rows: Rows) -> bytes:
    space, kind = "urn:oasis:names:tc:opendocument:xmlns", "application/vnd.oasis.opendocument.text"
    note = "<text:note><text:note-body><text:p>{note}</text:p></text:note-body></text:note>"
    body = each(f"<text:p>{{head}}<text:span>{{tail}}</text:span>{note}</text:p>", rows)
    content = (
        f'<office:document-content xmlns:office="{space}:office:1.0" xmlns:text="{space}:text:1.0">'
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"mimetype": kind, "content.xml": content})


@writes("a.rtf")
def rich_text(rows: Rows) -> str:
    def quote(text: str) -> str:
        return "".join(one if one.isascii() and one not in "{\\}" else f"\\u{ord(one)}?" for one in text)

    return "{\\rtf1\\ansi " + each("{head}{{\\b {tail}}}{{\\footnote {note}}}\\par\n", rows, quote) + "}"


@writes("a.pdf")
def pdf(rows: Rows) -> bytes:
    import fpdf

    document = fpdf.FPDF()
    document.set_font("helvetica")
    document.add_page()
    for text, _ in rows:
        document.multi_cell(0, 5, text.encode("latin-1", "ignore").decode("latin-1"), align="L")
        document.ln(5)
    return bytes(document.output())


@writes("a.html")
def html(rows: Rows) -> str:
    body = each('<p class="cualli">{head}<b>{tail}</b><sup><a href="#{n}">{n}</a></sup></p>\n', rows)
    return f"<html><body><nav>{NOTE}</nav>{body}<footer>{NOTE}</footer></body></html>"


@writes("a.epub")
def epub(rows: Rows) -> bytes:
    pages = {f"{at}.xhtml": html(rows[at : at + 500]) for at in range(0, len(rows), 500)}
    items = "".join(f'<item id="{name}" href="{name}" media-type="application/xhtml+xml"/>' for name in pages)
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    container = '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>'
    book = f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
    return zipped(
        {"mimetype": "application/epub+zip", "META-INF/container.xml": container, "book.opf": book} | pages
    )


@writes("tei.xml")
def tei(rows: Rows) -> str:
    body = each('<p n="{n}">{head}<hi rend="italic">{tail}</hi><note>{note}</note></p>\n', rows)
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{NOTE}</teiHeader><text>{body}</text></TEI>'


@writes("page.xml")
def page(rows: Rows) -> str:
    line = "<TextLine><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>"
    regions = each(f'<TextRegion id="r{{n}}">{line}</TextRegion>\n', rows)
    return f'<PcGts xmlns="page"><Page imageFilename="cualli.jpg">{regions}</Page></PcGts>'


@writes("wiki.xml")
def mediawiki(rows: Rows) -> str:
    paragraph = "{head}'''{tail}'''&lt;ref&gt;{note}&lt;/ref&gt;{{{{Cita|{n}}}}}\n\n"
    texts = (each(paragraph, rows[at : at + 20]) for at in range(0, len(rows), 20))
    pages = (
        f"<page><title>T</title><ns>0</ns><revision><text>{one}</text></revision></page>" for one in texts
    )
    return f"<mediawiki>{''.join(pages)}</mediawiki>"


@writes("a.eaf")
def elan(rows: Rows) -> str:
    slots = each('<TIME_SLOT TIME_SLOT_ID="ts{n}" TIME_VALUE="{n}000"/>\n', [*rows, ("", "")])
    annotation = "<ANNOTATION><{0} {1}><ANNOTATION_VALUE>{2}</ANNOTATION_VALUE></{0}></ANNOTATION>\n"
    times = 'ANNOTATION_ID="a{n}" TIME_SLOT_REF1="ts{n}" TIME_SLOT_REF2="ts{end}"'
    texts = each(annotation.format("ALIGNABLE_ANNOTATION", times, "{text}"), rows)
    parent = 'ANNOTATION_ID="a0{n}" ANNOTATION_REF="a{n}"'
    translations = each(annotation.format("REF_ANNOTATION", parent, "{translation}"), rows)
    return (
        '<ANNOTATION_DOCUMENT VERSION="2.8" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
        'xsi:noNamespaceSchemaLocation="EAFv2.8.xsd">'
        '<HEADER><MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/Ana/cualli.wav"/></HEADER>'
        f"<TIME_ORDER>{slots}</TIME_ORDER>"
        f'<TIER TIER_ID="tx@Ana" PARTICIPANT="Ana">{texts}</TIER>'
        f'<TIER TIER_ID="ft@Ana" PARENT_REF="tx@Ana">{translations}</TIER></ANNOTATION_DOCUMENT>'
    )


@writes("a.TextGrid")
def textgrid(rows: Rows) -> str:
    span = f"1\n{len(rows) + 1}\n"
    tiers = (
        f'"IntervalTier"\n"{name}"\n{span}{len(rows)}\n'
        + each(f'{{n}}\n{{end}}\n"{field}"\n', rows, _in_quotes)
        for name, field in (("frase", "{text}"), ("español", "{translation}"))
    )
    return f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n{span}<exists>\n2\n{"".join(tiers)}'


@writes("a.trs")
def transcriber(rows: Rows) -> str:
    turn = '<Turn speaker="s" startTime="{n}" endTime="{end}"><Sync time="{n}"/>{text}'
    turn += '<Comment desc="{note}"/></Turn>\n'
    speakers = '<Speakers><Speaker id="s" name="Ana"/></Speakers>'
    return f'<Trans audio_filename="cualli.wav">{speakers}<Episode>{each(turn, rows)}</Episode></Trans>'


@writes("a.srt")
def subrip(rows: Rows) -> str:
    return each("{n}\n{clock},000 --> {clock},900\n{head}<i>{tail}</i>\n\n", rows, str)


@writes("a.vtt")
def webvtt(rows: Rows) -> str:
    return "WEBVTT\n\n" + each("NOTE {note}\n\n{clock}.000 --> {clock}.900\n<v Ana>{text}\n\n", rows)


@writes("a.flextext")
def flex(rows: Rows) -> str:
    items = '<item type="txt" lang="nhi">{text}</item><item type="gls" lang="es">{translation}</item>'
    phrases = each(f'<phrase speaker="Ana">{items}<item type="note">{{note}}</item></phrase>\n', rows)
    return f"<document><interlinear-text><phrases>{phrases}</phrases></interlinear-text></document>"


@writes("a.lift")
def lift(rows: Rows) -> str:
    word = '<lexical-unit><form lang="nhi"><text>{text}</text></form></lexical-unit>'
    sense = '<sense><gloss lang="es"><text>{translation}</text></gloss><note>{note}</note></sense>'
    return f"<lift>{each(f'<entry>{word}{sense}</entry>', rows)}</lift>"


@writes("toolbox.txt")
def toolbox(rows: Rows) -> str:
    record = "\\ref cuento.{n}\n\\tx {text}\n\\nt {note}\n\\ft {translation}\n\n"
    return "\\_sh v3.0  400  Text\n\n" + each(record, rows, str)


@writes("a.usfm")
def usfm(rows: Rows) -> str:
    return "\\id MRK\n\\c 1\n\\p\n" + each("\\v {n} {text}\\f + \\ft {note}\\f*\n", rows, str)


@writes("a.usx")
def usx(rows: Rows) -> str:
    verses = each('<verse number="{n}"/>{head}<char style="wj">{tail}</char><note>{note}</note>\n', rows)
    return f'<usx><book code="MRK"/><chapter number="1"/><para style="p">{verses}</para></usx>'


@writes("a.tmx")
def tmx(rows: Rows) -> str:
    unit = '<tuv xml:lang="es-MX"><seg>{translation}</seg></tuv><tuv xml:lang="nhi"><seg>{text}</seg></tuv>'
    return f'<tmx><header srclang="es-MX"/><body>{each(f"<tu>{unit}</tu>", rows)}</body></tmx>'


@writes("a.conllu")
def conllu(rows: Rows) -> str:
    return "".join(
        f"# text = {text}\n# text[spa] = {translation}\n"
        + "".join(f"{n}\t{word}\tcualli\tX\t_\t_\t0\troot\t_\t_\n" for n, word in enumerate(text.split(), 1))
        + "\n"
        for text, translation in rows
    )


@writes("a.zip")
def archive(rows: Rows) -> bytes:
    half = len(rows) // 2
    return zipped({"a/1.csv": delimited(rows[:half]), "a/2.eaf": elan(rows[half:]), "a/cualli.wav": NOTE})

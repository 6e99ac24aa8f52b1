"""What people do on the page, in a real browser."""

import csv
import json
import os
import random
import wave
from pathlib import Path

import docx
import pympi
import pytest
from browsing import chromium, served, shown
from samples import TOPICS, topical_rows, write
from selenium.common import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.ui import Select, WebDriverWait

MARKUP = "<script>document.title='run'</script><img src=x>"
SPANISH = ["mujer familia", "planta flor", "animal venado", "cielo estrella"]
PAGES = [
    "/gather",
    "/gather/removed",
    "/gather/rejected",
    "/search",
    "/search?q=siwatl&to=sep&where=variety%3Dnorte",
    "/search?q=siwatl&by=meaning",
    "/search?q=zzz",
    "/search?q=atl&where=year%3D1",
    "/row?id=talk.eaf:1",
    "/word",
    "/word?q=siwatl",
    "/respell",
    "/nowhere",
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    rows = ["text,translation,variety"]
    for number, text in enumerate(topical_rows(500, random.Random(0))):
        topic = next(at for at, words in enumerate(TOPICS) if text.split()[0] in words)
        rows.append(
            f"{text},{SPANISH[topic]},norte" if number % 2 else f"{text.replace('cihuatl', 'siwatl')},,sur"
        )
    write(folder / "a table.csv", [*rows, ",solo la traducción,norte"])
    write(folder / "La niña.txt", ["Yalhua oquitac ce cihuatl ipan tianquiztli", f"=1+1 in amatl {MARKUP}"])
    write(folder / "copy.txt", ["Yalwa okitak se siwatl ipan tiankistli"])
    (folder / "broken.docx").write_bytes(b"PK not a document")
    talk = pympi.Eaf()
    talk.add_linked_file("file:///C:/elsewhere/talk.wav", mimetype="audio/x-wav")
    talk.add_tier("transcription")
    talk.add_annotation("transcription", 1000, 2000, "Nicnequi nitlacuaz tlaxcalli")
    talk.to_file(folder / "talk.eaf")
    with wave.open(str(folder / "talk.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(2 * 8000 * 3))
    return folder


class Visit:
    def __init__(self, browser, home, folder):
        self.browser, self.home, self.folder = browser, home, folder

    def go(self, path):
        self.browser.get(self.home + path)

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def all(self, selector):
        return shown(self.browser, selector)

    def until(self, condition):
        wait = WebDriverWait(self.browser, 180, 0.1, ignored_exceptions=[WebDriverException])
        return wait.until(lambda _: condition())

    def follow(self, element, keys=Keys.ENTER):
        """By the keyboard, to the next page."""
        page = self.one("html")
        element.send_keys(keys)
        self.until(lambda: staleness_of(page)(self.browser) and self.one("footer"))

    def download(self, element, name):
        element.click()
        self.until((self.folder / name).is_file)
        return self.folder / name


@pytest.fixture(scope="module")
def visit(files, tmp_path_factory):
    """After the files were gathered and a model was trained, both on the page, and a restart."""
    folder = tmp_path_factory.mktemp("visit")
    with chromium(**{"download.default_directory": str(folder)}) as browser:
        with served(cwd=folder) as (home, _):
            first = Visit(browser, home, folder)
            first.go("/")
            assert first.all("#demo") == ["Use the demo's corpus"]
            names = ["a table.csv", "La niña.txt", "copy.txt", "broken.docx", "talk.eaf", "talk.wav"]
            first.one("input[type=file]").send_keys("\n".join(str(files / name) for name in names))
            first.until(lambda: "Reading the texts" in first.one("#work").text)
            first.until(lambda: first.one("#model button:enabled")).click()
            first.until(lambda: "The model is ready" in first.one("#model").text and not first.all("#work"))
        with served(cwd=folder) as (home, _):
            yield Visit(browser, home, folder)


def test_gathering_shows_what_was_read_repeated_and_refused(visit):
    visit.go("/gather")
    assert visit.all(".figures li") == ["503\nrows kept", "1\nduplicate", "1\nunreadable row"]
    assert visit.all("#refused strong") == ["broken.docx"]
    assert "It is damaged" in visit.one("#refused").text
    assert not visit.all("#work")
    visit.follow(visit.one(".figures a"))
    assert visit.all(".list p") == [
        "copy.txt, line 1",
        "Yalwa okitak se siwatl ipan tiankistli",
        "Repeats La niña.txt, line 1",
        "Yalhua oquitac ce cihuatl ipan tianquiztli",
    ]


def test_a_search_is_filtered_respelt_and_saved(visit):
    visit.go("/")
    visit.follow(visit.browser.switch_to.active_element, "siuatl" + Keys.ENTER)
    assert visit.browser.current_url == f"{visit.home}/search?q=siuatl&by=word"
    assert set(visit.all("mark")) == {"cihuatl", "siwatl"}

    visit.one("summary").click()
    Select(visit.one("[name=to]")).select_by_value("sep")
    visit.follow(visit.one("[name=value]"), "Norte" + Keys.ENTER)
    assert (set(visit.all("mark")), set(visit.all(".tag"))) == ({"siuatl"}, {"norte"})
    assert set(visit.all(".translation")) == {"mujer familia"}
    total = int(visit.one("#count").text.split()[0])
    visit.follow(visit.one("[rel=next]"))
    assert visit.all(".pager span") == [f"26 to 50 of {total}"]

    saved = visit.download(visit.browser.find_element(By.LINK_TEXT, "CSV"), "search.csv")
    rows = list(csv.DictReader(saved.read_text("utf-8-sig").splitlines()))
    assert [(row["match"], row["variety"]) for row in rows] == [("cihuatl", "norte")] * total


@pytest.mark.parametrize(
    "query", ["q=tochtli+masatl&by=meaning", "q=venado&by=translation", "q=venado&by=translation-meaning"]
)
def test_rows_are_found_by_meaning_and_in_spanish(visit, query):
    visit.go(f"/search?{query}")
    assert [text.split()[0] in TOPICS[2] for text in visit.all("#hits .text")] == [True] * 25


def test_a_hit_has_its_recording_and_its_neighbours(visit):
    visit.go("/search?q=tlaxkalli")
    audio = visit.one("audio")
    visit.browser.execute_script("arguments[0].preload = 'auto'; arguments[0].load()", audio)
    visit.until(lambda: audio.get_property("readyState"))
    assert (audio.get_property("duration"), audio.get_property("currentTime")) == (3, 1)
    visit.go("/search?q=amatl")
    visit.follow(visit.browser.find_element(By.LINK_TEXT, "In context"))
    assert visit.all(".text") == ["Yalhua oquitac ce cihuatl ipan tianquiztli", f"=1+1 in amatl {MARKUP}"]
    assert not visit.all("main img")


def test_a_word_has_its_spellings_plot_translations_and_relatives(visit):
    visit.go("/word")
    visit.follow(visit.one("[name=q]"), "siuatl" + Keys.ENTER)
    writers = dict(zip(visit.all("#spellings tbody th"), visit.all("#spellings td:last-child"), strict=True))
    assert writers == {"cihuatl": "norte", "siwatl": "sur"}
    assert sorted(visit.all("#by-variety th")) == ["norte", "sur"]
    assert visit.one("#by-variety rect").get_attribute("width") == "100.0%"
    assert "mujer" in visit.one("#translations").text
    assert visit.all("#related a")[0] in TOPICS[0]
    assert len(visit.all("#examples li")) == 5


def test_a_text_is_respelt_and_a_word_protected_or_corrected(visit):
    visit.go("/respell")
    visit.one("textarea").send_keys(f"In Cuauhtli qnin huel tlahtoa\n{MARKUP}")
    Select(visit.one("[name=to]")).select_by_value("inali")
    visit.follow(visit.one("#respell"))
    assert visit.all(".change")[:3] == ["Kwawtli", "kinin", "wel"]
    visit.one(".change:nth-of-type(3)").send_keys(Keys.ENTER)
    assert "hu > w" in visit.one(":popover-open").text
    visit.browser.switch_to.active_element.send_keys(Keys.ESCAPE)

    visit.one(".change").click()
    visit.follow(visit.one(":popover-open [name=protect]"))
    visit.one(".change").click()
    visit.follow(visit.one(":popover-open input"), "quenin" + Keys.ENTER)
    assert visit.one("#output").text.startswith("In Cuauhtli kenin wel tlahtoa\n<")
    words = visit.folder / "unigraphy-collection/words.txt"
    assert words.read_text() == "Cuauhtli\nqnin > quenin\n"
    visit.follow(visit.one("[name=forget]"))
    assert (words.read_text(), visit.all(".change")[0]) == ("qnin > quenin\n", "Kwawtli")
    assert not visit.all("main img")


def test_a_document_comes_back_in_its_own_format(visit, tmp_path):
    document = docx.Document()
    document.add_paragraph("In ").add_run("cihuatl").bold = True
    document.save(tmp_path / "lección.docx")
    visit.go("/respell")
    visit.one("[name=document]").send_keys(str(tmp_path / "lección.docx"))
    Select(visit.one("[name=to]")).select_by_value("sep")
    visit.follow(visit.one("#respell"))
    assert visit.all(".change") == ["siuatl"]
    (paragraph,) = docx.Document(visit.download(visit.one("[name=download]"), "lección-sep.docx")).paragraphs
    assert [(run.text, run.bold) for run in paragraph.runs] == [("In ", None), ("siuatl", True)]


@pytest.mark.parametrize(("width", "scheme", "language"), [(1100, "light", "en"), (360, "dark", "es")])
def test_every_page_fits_and_is_accessible(visit, width, scheme, language):
    axe = Path(os.environ.get("AXE_SCRIPT") or pytest.skip("AXE_SCRIPT does not name axe.min.js")).read_text()
    browser, faults = visit.browser, []
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    )
    browser.execute_cdp_cmd(
        "Emulation.setUserAgentOverride", {"userAgent": "", "acceptLanguage": f"{language}-MX"}
    )
    browser.get_log("browser")

    def check(page):
        assert visit.one("html").get_attribute("lang") == language
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width, page
        found = browser.execute_script(
            f"{axe}; return axe.run().then(found => JSON.stringify(found.violations))"
        )
        faults.extend((page, one["id"], one["nodes"][0]["html"]) for one in json.loads(found))

    for page in PAGES:
        visit.go(page)
        check(page)
    visit.go("/respell")
    visit.one("textarea").send_keys("In cihuatl")
    visit.follow(visit.one("#respell"))
    check("respelt")
    visit.one(".change").click()
    check("why")
    assert faults == []
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []

"""Pages are garbled in a replay's own frame before their patch, and read right after it.

With PICTURE set to a file's name, this also draws the manual's picture.
"""

import base64
import os
import unicodedata
from urllib.parse import urlencode

import pytest
from replay_pages import FIRST, LATER, MADE_PAGES, SITE, sample_pages

PAGES = MADE_PAGES | sample_pages()
HOME = f"{FIRST}/{SITE}/"
UNDECLARED = next(key for key in PAGES if key[1] == "http://invented-chitalnya.ru/")
GARBLED = [(FIRST, f"{SITE}/"), (FIRST, f"{SITE}/escapes")]
LOOK = """async (frame, address) => {
    await new Promise(loaded => {
        frame.addEventListener("load", loaded, {once: true});
        frame.contentWindow.location.replace(address);
    });
    return [frame.contentDocument.title, frame.contentDocument.body.textContent];
}"""


def frame_of(tab, address):
    """The frame in which a replay shows its first page, and how its captures' addresses start."""
    tab.goto(address)
    frame = tab.locator("iframe#replay_iframe, iframe[name=___wb_replay_top_frame]")
    frame.content_frame.locator("h1").wait_for()
    return frame, frame.evaluate("frame => frame.src").partition(FIRST)[0]


def unreadable(tab, address, pages):
    (frame, start), found = frame_of(tab, address), {}
    for time, url in pages:
        shown = frame.evaluate(LOOK, f"{start}{time}mp_/{url}")
        title, body = (unicodedata.normalize("NFC", text) for text in shown)
        words = PAGES[time, url]
        # The sample's scripts set its titles again.
        if not all(part in body for part in words) or title not in ("", words[0]):
            found[time, url] = body
    return found


def in_package(root, name):
    capture = urlencode({"view": "pages", "url": f"{SITE}/", "ts": FIRST})
    return f"{root}/?{urlencode({'source': f'{root}/{name}'})}#{capture}"


def test_pywb_garbles_what_has_no_patch(tab, pywb):
    garbled = [*GARBLED, (LATER, f"{SITE}/changed")]
    found = unreadable(tab, f"{pywb}/unpatched/{HOME}", garbled)
    assert list(found) == garbled and not any("Not Found" in body for body in found.values())


@pytest.mark.parametrize("collection", ["added", "indexed"])
def test_pywb_shows_every_page(tab, pywb, collection):
    assert unreadable(tab, f"{pywb}/{collection}/{HOME}", PAGES) == {}


def test_replaywebpage_garbles_what_has_no_patch(tab, replaywebpage):
    garbled = [*GARBLED, UNDECLARED, (FIRST, f"{SITE}/meta")]
    found = unreadable(tab, in_package(replaywebpage, "unpatched.wacz"), garbled)
    assert list(found) == garbled and not any("Not Found" in body for body in found.values())


def test_replaywebpage_shows_every_page(tab, replaywebpage):
    assert unreadable(tab, in_package(replaywebpage, "patched.wacz"), PAGES) == {}


@pytest.mark.skipif("PICTURE" not in os.environ, reason="it draws the manual's picture")
def test_the_picture(tab, pywb):
    figures = ""
    tab.set_viewport_size({"width": 520, "height": 320})
    for caption, collection in {"before": "unpatched", "after": "added"}.items():
        frame_of(tab, f"{pywb}/{collection}/{HOME}")
        image = base64.b64encode(tab.screenshot()).decode()
        figures += f"<td><b>{caption}</b><br><img src='data:image/png;base64,{image}' border=1>"
    tab.goto("about:blank")
    tab.set_content(f"<table style='font: 16px sans-serif'><tr>{figures}")
    tab.locator("table").screenshot(path=os.environ["PICTURE"])

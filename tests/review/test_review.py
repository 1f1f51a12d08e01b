"""The review page in Chromium, from file://.

With PICTURES set to a folder, this also draws each state. `light.png` is the manual's picture.
"""

import csv
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from review_crawl import CZECH, FRENCH, HEBREW, LATIN, RUSSIAN, page, price, record


def card(tab, site):
    return tab.locator(f'article[aria-label^="{site}.example"]')


def reading(tab, site, name):
    return card(tab, site).get_by_role("group", name=name, exact=True)


def state(tab, site):
    return card(tab, site).locator(".state").inner_text()


def download(tab, folder):
    with tab.expect_download() as started:
        tab.get_by_role("button", name="Download").click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    return rows


@contextmanager
def wayback(folder, *archives):
    programs = Path(sys.executable).parent
    (folder / "config.yaml").write_text("framed_replay: false\n")
    for words in (["init", "all"], ["add", "all", *archives]):
        subprocess.run([programs / "wb-manager", *words], cwd=folder, check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [programs / "wayback", "--bind", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(1200):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/all"
        finally:
            server.kill()


def test_what_is_chosen_is_what_pywb_serves(review, warcset, tab, tmp_path):
    review()
    # Another encoding than any rival, for a whole site.
    card(tab, "shop").get_by_label("Choose for").select_option("the whole site shop.example")
    card(tab, "shop").get_by_label("Another encoding").focus()
    card(tab, "shop").get_by_label("Another encoding").select_option("ISO-8859-7")
    assert "0 €" in reading(tab, "shop", "ISO-8859-7").inner_text()
    reading(tab, "shop", "ISO-8859-7").get_by_role("button").click()
    reading(tab, "library", "windows-1251").get_by_role("button").click()
    reading(tab, "ecole", "After").get_by_role("button").click()
    card(tab, "sifria").get_by_role("button", name="Leave as it is").click()
    # A prefix spares UTF-8, and settles it all the same.
    card(tab, "knihovna").get_by_label("Choose for").select_option(index=1)
    reading(tab, "knihovna", "UTF-8").get_by_role("button").click()
    left, rules = tab.locator("#left").inner_text(), download(tab, tmp_path)

    merge = warcset("merge", "out", "-o", "merged", "--overrides", "overrides.csv")
    assert "matched" not in merge.stderr
    review()
    assert tab.locator("#left").inner_text() == left
    assert state(tab, "shop") == "Settled: ISO-8859-7 · 6 captures"
    assert state(tab, "library") == "Settled: windows-1251 · 4 captures"
    assert state(tab, "sifria") == "Settled: Leave as it is · 1 capture"
    assert download(tab, tmp_path) == rules

    warcset("patch", "merged", "--repair", "-o", "fixes.warc.gz")
    with wayback(tmp_path, "crawl.warc.gz", "fixes.warc.gz") as prefix:
        review("--replay-prefix", prefix)
        links = {
            site: card(tab, site).get_by_role("link").get_attribute("href")
            for site in ("library", "ecole", "knihovna", "sifria")
        }
        links["shop"] = f"{prefix}/2004/http://shop.example/prices/3.html"
        links["later"] = f"{prefix}/20150102030405/http://library.example/news/1"
        served = {site: tab.goto(url) and tab.inner_text("body") for site, url in links.items()}
    assert price(3) in served["shop"] and FRENCH in served["ecole"] and CZECH in served["knihovna"]
    assert RUSSIAN in served["library"] and RUSSIAN in served["later"]
    assert HEBREW.encode("cp1255").decode("cp1252") in served["sifria"]


def test_it_shows_each_doubt_as_text_and_loads_nothing(review, tab):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    assert "1 doubtful capture whose URL no rule can name" in review().stderr
    sites = [it.removesuffix(".example") for it in tab.locator("h2").all_inner_texts()]
    assert sites[:2] == ["shop", "library"]
    assert sorted(sites[2:]) == ["ecole", "hostile", "knihovna", "lost", "sifria", "wide"]
    assert "lost" in card(tab, "lost").locator("h3").inner_text()
    assert "No fix" in card(tab, "wide").locator("h3").inner_text()
    line = reading(tab, "sifria", "windows-1255").locator("p")
    assert [line.get_attribute(it) for it in ("lang", "dir")] == ["he", "rtl"]
    assert FRENCH in reading(tab, "ecole", "After").inner_text()
    assert reading(tab, "ecole", "Before").locator("mark").first.inner_text() == "bibliothÃ¨que"

    shown = card(tab, "hostile").inner_text()
    assert "<script>alert(2)</script>" in shown and "<img src=x onerror=alert(1)> ⟨202E⟩" in shown
    assert "\u202e" not in tab.inner_text("body")
    assert tab.locator("img, main script").count() == 0 and requests == [tab.url]
    tab.set_viewport_size({"width": 340, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_keyboard_is_enough_and_choices_last(review, warcset, tab):
    review()
    for key in "j", "s", "1":
        tab.keyboard.press(key)
    assert state(tab, "shop") == "5 of 6 captures left"
    for key in "u", "s", "0", "1":
        tab.keyboard.press(key)
    settled = ["Settled: Leave as it is · 6 captures", "Settled: windows-1251 · 4 captures"]
    tab.reload()
    assert [state(tab, "shop"), state(tab, "library")] == settled
    assert tab.locator("#left").inner_text().startswith("6 of 8 questions left")
    tab.keyboard.press("u")
    assert state(tab, "library") == "4 captures"
    tab.keyboard.press("/")
    tab.keyboard.type("ЧИТАЛЬНЫЙ news")
    assert tab.locator("h2").all_inner_texts() == ["library.example"]

    # Another collection, though its page has the same path.
    warcset("merge", "out", "-o", "other")
    review(tables="other")
    assert state(tab, "shop") == "6 captures"
    review("--site", "SHOP.example")
    assert tab.locator("article").count() == 1 and state(tab, "shop") == settled[0]


def test_a_wide_rule_asks_first_and_earlier_rules_are_carried_on(review, warcset, tab, tmp_path):
    (tmp_path / "old.csv").write_text(
        "URL;Charset;From;To;Note\nhttp://shop.example/*;windows-1252;;;=seen\n"
        "gone.example/a;KOI8-R;2001;2002-06;\n"
    )
    warcset("merge", "out", "-o", "merged", "--overrides", "old.csv")
    review()
    asked = []
    tab.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    card(tab, "library").get_by_label("Choose for").select_option("the whole site library.example")
    reading(tab, "library", "windows-1251").get_by_role("button").click()
    assert "1 other capture" in asked[0] and state(tab, "library") == "4 captures"
    assert [list(row.values()) for row in download(tab, tmp_path)] == [
        ["http://shop.example/*", "windows-1252", "", "", "'=seen"],
        ["gone.example/a", "KOI8-R", "2001", "2002-06", ""],
    ]

    # A new rule takes the place of one that it contradicts.
    card(tab, "shop").get_by_label("Choose for").select_option("the whole site shop.example")
    card(tab, "shop").get_by_role("button", name="Leave as it is").click()
    reading(tab, "hostile", "UTF-8").get_by_role("button").click()
    assert [row["charset"] for row in download(tab, tmp_path)] == ["keep", "KOI8-R", "UTF-8"]
    warcset("merge", "out", "-o", "merged", "--overrides", "overrides.csv")
    review()
    assert state(tab, "hostile") == "Settled: UTF-8 · 1 capture"


def test_a_sample_is_blind_and_gives_labels_for_eval(review, warcset, tab, tmp_path):
    review("--sample", "5")
    drawn = tab.locator(".url").all_inner_texts()
    review("--sample", "5", tables="out")
    assert tab.locator(".url").all_inner_texts() == drawn and len(drawn) == 5
    review("--sample", "5", "--seed", "1")
    assert tab.locator(".url").all_inner_texts() != drawn

    review("--sample", "100")
    data = json.loads(tab.locator("#data").text_content())
    told = json.dumps(data["groups"])
    assert not any(
        word in told for word in ("chardetng", "Confidence", "browser shows", '"charset": "')
    )
    for one in card(tab, "library").all():
        one.get_by_role("group").filter(has_text=RUSSIAN).get_by_role("button").click()
    card(tab, "lost").get_by_role("button", name="I can’t tell").click()
    reading(tab, "sifria", "windows-1252").get_by_role("button").click()
    assert len(download(tab, tmp_path)) == 6
    run = warcset("eval", "crawl.warc.gz", "--labels", "labels.csv", "--json")
    scores = json.loads(run.stdout)["detectors"]["warcset"]
    assert scores["accuracy"] == pytest.approx(5 / 6)


def test_groups_without_room_are_counted_and_reached(review, warcset, tab, tmp_path):
    body = page(RUSSIAN, "cp1251")
    many = (record(f"http://site{n}.example/", LATIN, body) for n in range(1030))
    (tmp_path / "many.warc.gz").write_bytes(b"".join(many))
    warcset("scan", "many.warc.gz", "-o", "many")
    summary = json.loads(review("--json", tables="many").stdout)
    assert (summary["questions"], summary["questions_left_out"]) == (1000, 30)
    site = summary["sites_left_out"][0]
    assert "30 open" in tab.inner_text("#left-out") and site in tab.inner_text("#left-out")
    review("--site", site, tables="many")
    assert tab.locator("h2").all_inner_texts() == [site]


@pytest.mark.skipif("PICTURES" not in os.environ, reason="only draws")
def test_pictures(review, tab):
    def draw(name, **options):
        tab.screenshot(path=Path(os.environ["PICTURES"]) / f"{name}.png", **options)

    review("--replay-prefix", "http://127.0.0.1:8080/all")
    reading(tab, "library", "windows-1251").get_by_role("button").click()
    draw("light", clip={"x": 0, "y": 0, "width": 1100, "height": 878})
    tab.emulate_media(color_scheme="dark")
    card(tab, "ecole").locator("summary").click()
    tab.evaluate("scrollTo(0, 0)")
    draw("dark", full_page=True)
    tab.emulate_media(color_scheme="light")
    tab.set_viewport_size({"width": 375, "height": 1300})
    draw("phone")
    tab.set_viewport_size({"width": 1100, "height": 900})
    review("--sample", "5")
    draw("sample")

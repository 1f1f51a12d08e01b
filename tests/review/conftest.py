import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from review_crawl import crawl

WARCSET = Path(os.environ.get("WARCSET", Path(__file__).parents[2] / "target/release/warcset"))


@pytest.fixture(scope="session")
def browser():
    """It can resolve no name, so it reaches loopback alone."""
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def tab(browser):
    """Any error of the script, and any breach of its policy, fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1100, "height": 900}) as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        tab.on("console", lambda it: tab.url.startswith("file:") and errors.append(it.text))
        yield tab
    assert errors == []


@pytest.fixture
def warcset(tmp_path):
    """Runs it in a folder that has the made crawl, its scan `out` and its merge `merged`."""

    def run(*arguments):
        command = [WARCSET.resolve(), *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done

    (tmp_path / "crawl.warc.gz").write_bytes(crawl())
    run("scan", "crawl.warc.gz", "-o", "out")
    run("merge", "out", "-o", "merged")
    return run


@pytest.fixture
def review(warcset, tab, tmp_path):
    def open_page(*flags, tables="merged"):
        done = warcset("review", tables, "-o", "review.html", *flags)
        tab.goto((tmp_path / "review.html").as_uri())
        return done

    return open_page

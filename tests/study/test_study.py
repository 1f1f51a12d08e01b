"""Checks exports, reports and scores with other people's programs."""

import base64
import csv
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import uuid
from pathlib import Path
from urllib.parse import unquote

import chardet
import pyarrow.parquet
from fastwarc.warc import ArchiveIterator as FastIterator
from warcio.archiveiterator import ArchiveIterator

ROOT = Path(__file__).resolve().parents[2]
WARCSET = Path(os.environ.get("WARCSET", ROOT / "target/debug/warcset")).resolve()
SAMPLE = ROOT / "datasets/sample.warc.gz"
LABELS = ROOT / "datasets/sample-labels.tsv"


def warcset(*arguments, code=0):
    run = subprocess.run([WARCSET, *arguments], capture_output=True, text=True)
    assert run.returncode == code, run.stderr
    return run.stdout


def read(path, kind):
    """Each record's WARC header and payload, with its digests checked."""
    with path.open("rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        return [
            (it.rec_headers, it.content_stream().read()) for it in records if it.rec_type == kind
        ]


def labelled():
    """The sample's responses whose encoding Python can decode, with that encoding."""
    with LABELS.open() as file:
        labels = {row["url"]: row["encoding"] for row in csv.DictReader(file, delimiter="\t")}
    for header, body in read(SAMPLE, "response"):
        encoding = labels.get(header["WARC-Target-URI"], "")
        if re.match("UTF-8|ISO-|KOI8|EUC|IBM|Big5|GBK|Shift|windows-125", encoding):
            yield header, body, encoding


def test_warcio_reads_each_conversion_as_its_originals_text(tmp_path):
    warcset("export", SAMPLE, "-o", tmp_path / "a.warc.gz")
    converted = {it[0]["WARC-Refers-To"]: it for it in read(tmp_path / "a.warc.gz", "conversion")}
    declaration = re.compile(r"""(charset=["']?|encoding=["']|@charset ")([\w-]+)""", re.I)
    originals = list(labelled())
    assert len(originals) > 90
    for original, body, encoding in originals:
        header, block = converted[original["WARC-Record-ID"]]
        expected = body.decode(encoding).removeprefix("\ufeff")
        assert declaration.sub("", block.decode()) == declaration.sub("", expected)
        assert {it[1].lower() for it in declaration.findall(block.decode())} <= {"utf-8"}
        assert header["WARC-Date"] == original["WARC-Date"]
        assert uuid.UUID(header["WARC-Record-ID"].strip("<>")).version == 5


def test_fastwarc_can_seek_to_each_conversion(tmp_path):
    path = tmp_path / "a.warc.gz"
    count = json.loads(warcset("export", SAMPLE, "-o", path, "--json"))["exported"]
    with path.open("rb") as file:
        places = [(it.stream_pos, it.headers["WARC-Block-Digest"]) for it in FastIterator(file)]
    assert len(places) == count > 100
    for offset, digest in places:
        with path.open("rb") as file:
            file.seek(offset)
            block = next(FastIterator(file)).reader.read()
        assert digest == "sha1:" + base64.b32encode(hashlib.sha1(block).digest()).decode()


def test_pyarrow_reads_the_texts(tmp_path):
    warcset("export", SAMPLE, "-o", tmp_path / "a.parquet")
    rows = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    texts = {row["url"]: row["text"] for row in rows}
    for header, body, encoding in labelled():
        assert texts[header["WARC-Target-URI"]] == body.decode(encoding).removeprefix("\ufeff")


def test_chardet_is_scored_as_python_would_score_it(tmp_path):
    script = "import chardet, sys; print(chardet.detect(sys.stdin.buffer.read())['encoding'])"
    command = shlex.join([sys.executable, "-c", script])
    warcset("eval", SAMPLE, "--labels", LABELS, f"--detector=chardet={command}", "-o", tmp_path)
    rows = pyarrow.parquet.read_table(tmp_path / "results.parquet").to_pylist()
    scored = {row["url"]: row["is_right"] for row in rows if row["detector"] == "chardet"}
    for header, body, encoding in labelled():
        texts = [body.decode(it, "replace") for it in (chardet.detect(body)["encoding"], encoding)]
        is_right = texts[0].removeprefix("\ufeff") == texts[1].removeprefix("\ufeff")
        assert scored[header["WARC-Target-URI"]] == is_right


def browse(page, folder):
    """What a script finds once Chromium has laid the page out in a frame."""
    probe = """
        const page = frame.contentDocument, all = (query) => [...page.querySelectorAll(query)];
        const box = (element) => element.getBoundingClientRect();
        const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1;
        document.body.textContent = encodeURIComponent(JSON.stringify({
            text: page.body.innerText,
            tags: [...new Set(all('*').map((element) => element.localName))],
            charts: all('svg').map((svg) => box(svg).width),
            bars: all('#years rect').filter((bar) => box(bar).width > 1).length,
            clipped: all('text').filter((it) => !inside(box(it), box(it.closest('svg')))).length,
            overflows: page.documentElement.scrollWidth > frame.clientWidth,
            loaded: frame.contentWindow.performance.getEntriesByType('resource').length,
        }));"""
    frame = f'<iframe id="frame" width="1200" src="{page.as_uri()}" onload="probe()"></iframe>'
    (folder / "probe.html").write_text(f"<script>function probe() {{{probe}}}</script>{frame}")
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    assert browser, "this test needs Chromium"
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
        --disable-background-networking --disable-component-update --allow-file-access-from-files"""
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    command = [browser, *flags.split(), *as_root, f"--user-data-dir={folder / 'profile'}"]
    dom = subprocess.check_output([*command, (folder / "probe.html").as_uri()], text=True)
    return json.loads(unquote(re.search("<body>(.*)</body>", dom)[1]))


def test_a_browser_draws_the_report(tmp_path):
    warcset("scan", SAMPLE, "-o", tmp_path / "out")
    warcset("report", tmp_path / "out", "-o", tmp_path / "report.html")
    page = browse(tmp_path / "report.html", tmp_path)
    assert len(page["charts"]) == 6 and min(page["charts"]) > 400 and page["bars"] > 20
    assert (page["clipped"], page["overflows"], page["loaded"]) == (0, False, 0)
    assert "invented-muehle.at" in page["text"]


def test_archived_text_stays_text_in_the_report(tmp_path):
    body = (
        b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=latin1\r\n\r\n" + "éàüéàüé".encode()
    )
    head = "WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: http://a.b&lt;\"c'/\r\n"
    record = f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body + b"\r\n\r\n"
    (tmp_path / "a.warc").write_bytes(record)
    (tmp_path / "<img src=x><script>a()<script>.warc").write_text("no archive")
    warcset("scan", tmp_path, "-o", tmp_path / "<b>out", code=3)
    warcset("report", tmp_path / "<b>out", "-o", tmp_path / "report.html")
    page = browse(tmp_path / "report.html", tmp_path)
    assert not {"img", "script", "b"} & set(page["tags"])
    for text in ("<img src=x><script>a()", "<b>out", "a.b&lt;\"c'", "\n.b&lt;\"c'"):
        assert text in page["text"]

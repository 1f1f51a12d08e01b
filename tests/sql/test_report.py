"""The report and the queries count the same things, in a scan's output and in a merge's."""

import html
import re
import subprocess
from collections import Counter

import pytest
from test_sql import DATASETS, RUSSIAN, WARCSET, merge, query, record, recrawl, scan

MOST_ROWS = 14


@pytest.fixture(scope="module", params=["out", "merged"])
def both(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("both")
    recrawl(folder)
    head = "HTTP/1.1 200 OK\r\nContent-Type: {}; charset=latin1\r\n\r\n"
    code = [
        record("response", "http://code.ru/", 2001, head.format(it).encode() + RUSSIAN.encode())
        for it in ("text/css", "text/javascript", "application/json")
    ]
    (folder / "c.warc").write_bytes(b"".join(code))
    (folder / "d.warc.gz").write_bytes((DATASETS / "sample.warc.gz").read_bytes())
    database = scan(folder / "out", *sorted(folder.glob("*.warc*")))
    if request.param == "merged":
        database = merge(folder / "out", folder / "merged")
    report = folder / "report.html"
    subprocess.run([WARCSET, "report", folder / request.param, "-o", report], check=True)
    return database, report.read_text()


def table(page, name):
    section = re.search(f'<section id="{name}".*?</section>', page, re.S)[0]
    lines = (re.findall("<td.*?>(.*?)</td>", line) for line in section.split("<tr>"))
    return [
        tuple(int(it) if it.isdigit() else html.unescape(it) for it in line)
        for line in lines
        if line
    ]


def test_pages(both):
    database, page = both
    by_year = {
        (year or "unknown", *rest[:2]) for year, *rest in query(database, "encodings_by_year")
    }
    assert set(table(page, "years")) == by_year
    [(pages,)] = database.execute("SELECT count(*) FROM texts").fetchall()
    assert f"Pages of text</dt><dd>{pages}<" in page and sum(row[2] for row in by_year) == pages


def test_code_is_counted_apart(both):
    database, page = both
    assert "code.ru" not in page + str(query(database, "worst_sites"))
    kinds = "SELECT content_kind FROM records WHERE role = 'page' AND charset NOT NULL"
    counts = Counter(kind for (kind,) in database.execute(kinds).fetchall())
    assert {(kind, counts[kind]) for kind in ("css", "js", "json")} <= set(table(page, "roles"))


def test_revisits(both):
    database, page = both
    _, every, resolved, mojibake, _ = map(
        sum, zip(*query(database, "revisits_by_year"), strict=True)
    )
    assert [row[1] for row in table(page, "revisits")] == [resolved, mojibake, every - resolved]


@pytest.mark.parametrize(
    ("section", "name", "columns", "count"),
    [
        ("mojibake", "mojibake", (0, 1, 2, 5, 3), MOST_ROWS),
        ("labels", "declared_against_actual", (0, 1, 2), MOST_ROWS // 2),
        ("sites", "worst_sites", (0, 1), MOST_ROWS),
        ("repairs", "repairs", (0, 1), MOST_ROWS),
        ("findings", "findings", (0, 1), None),
    ],
)
def test_the_largest_rows(both, section, name, columns, count):
    database, page = both
    shown = [row[: len(columns)] for row in table(page, section)]
    queried = [tuple(row[column] for column in columns) for row in query(database, name)]
    assert shown and set(shown) <= set(queried)
    assert [row[-1] for row in shown] == [row[-1] for row in queried[:count]]


def test_tld_modes(both):
    database, page = both
    assert set(table(page, "modes")) == {row for row in query(database, "tld_modes") if row[2]}

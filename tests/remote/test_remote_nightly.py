"""The nightly job, started as cron and systemd would start it, with its paths moved."""

import json
import re
import subprocess

import pytest
from remote_support import ROOT, SAMPLE, WARCSET, record, rows


@pytest.fixture
def moved(tmp_path):
    def moved(name):
        text = (ROOT / "pipelines/nightly" / name).read_text()
        return re.sub(r"/(srv|etc|var/tmp|usr/local/bin)\b", rf"{tmp_path}/\1", text)

    for folder in ("srv/crawls", "srv/warcset", "etc", "var/tmp", "usr/local/bin"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "etc/warcset.toml").write_text(moved("warcset.toml"))
    (tmp_path / "usr/local/bin/warcset").symlink_to(WARCSET)
    (tmp_path / "usr/local/bin/warcset-nightly").write_text(moved("warcset-nightly"))
    (tmp_path / "usr/local/bin/warcset-nightly").chmod(0o755)
    return moved


def test_cron_scans_merges_and_reports_despite_damage(moved, tmp_path):
    crontab, crawls, home = moved("crontab"), tmp_path / "srv/crawls", tmp_path / "srv/warcset"
    variables = dict(re.findall(r"^(\w+)=(.*)$", crontab, re.MULTILINE))
    assert variables["MAILTO"] != "warcset"

    def night():
        command = crontab.splitlines()[-1].split(maxsplit=6)[6]
        done = subprocess.run(
            command, shell=True, env=variables, cwd=variables["HOME"], capture_output=True
        )
        scan, merge, patch = map(json.loads, (home / "runs.jsonl").read_text().splitlines()[-3:])
        assert patch["written"] and patch["headers"]
        return done.returncode, scan["skipped"], merge["up_to_date"], bool(done.stderr)

    (crawls / "a.warc.gz").write_bytes(SAMPLE)
    (crawls / "cut.warc").write_bytes(record(0, b"x" * 99)[:-50])
    assert night() == (3, 0, False, True)
    first = (home / "report.html").read_text()
    assert night() == (0, 2, True, False)
    (crawls / "b.warc").write_bytes(record(1, b"x"))
    assert night() == (0, 2, False, False)
    assert len(rows(home / "merged")) == len(rows(home / "scan"))
    assert {"a.warc.gz", "b.warc"} <= {row["warc_filename"] for row in rows(home / "merged")}
    assert (home / "report.html").read_text() != first


def test_the_replay_gets_an_index_that_points_to_the_patch(moved, tmp_path):
    crawls, replay = tmp_path / "srv/crawls", tmp_path / "srv/warcset/replay"
    (crawls / "a.warc.gz").write_bytes(SAMPLE)

    def night():
        variables = {"PATH": f"{tmp_path}/usr/local/bin"}
        subprocess.run("warcset-nightly", env=variables, check=True, capture_output=True)

    night()
    page = next(row for row in rows(replay.with_name("merged")) if "knigi" in row["url"])
    place = {"url": page["url"], "offset": page["warc_record_offset"], "filename": "a.warc.gz"}
    line = f"key {page['fetch_time']:%Y%m%d%H%M%S} {json.dumps(place)}\n"
    (crawls / "index.cdxj").write_text(line)
    night()
    assert '"filename": "fixes.warc.gz"' in (replay / "index.cdxj").read_text()
    assert (crawls / "index.cdxj").read_text() == line


def test_the_service_stops_at_a_step_that_cannot_go_on(moved, tmp_path):
    unit = dict(re.findall(r"^(\w+)=(.*)$", moved("warcset.service"), re.MULTILINE))
    variables = dict([unit["Environment"].split("=")], PATH=f"{tmp_path}/usr/local/bin")
    page = tmp_path / "srv/warcset/report.html"
    assert subprocess.run(unit["ExecStart"], env=variables).returncode == 2 and not page.exists()
    (tmp_path / "srv/crawls/a.warc").write_bytes(record(0, b"x"))
    assert subprocess.run(unit["ExecStart"], env=variables).returncode == 0 and page.exists()
    assert page.is_relative_to(unit["ReadWritePaths"])

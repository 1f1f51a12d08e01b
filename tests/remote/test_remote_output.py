"""An output on S3: upgrades, lost tables and text."""

import pyarrow.parquet
from pyarrow.fs import FileSelector
from remote_support import ROOT, record, rows, scan, warcset

RELEASED = ROOT / "crates/warcset/tests/released/0.1.0/out"


def keys(s3, folder):
    return sorted(
        file.path for file in s3.get_file_info(FileSelector(folder, allow_not_found=True))
    )


def write(s3, key, data):
    with s3.open_output_stream(key, compression=None) as stream:
        stream.write(data)


def test_a_releases_tables_get_todays_columns(s3, bucket, tmp_path):
    for file in RELEASED.glob("*/*.parquet"):
        write(s3, f"{bucket}/{file.relative_to(RELEASED)}", file.read_bytes())
    (tmp_path / "a.warc").write_bytes(record(0, b"new"))
    flags = [tmp_path, "--base", tmp_path, "-o", f"s3://{bucket}"]
    assert [scan(*flags)["upgraded"] for _ in range(2)] == [2, 0]
    for table in ("records", "stats"):
        files = keys(s3, f"{bucket}/{table}")
        schemas = [pyarrow.parquet.read_schema(key, filesystem=s3) for key in files]
        assert schemas == [schemas[0]] * 3
    old = rows(RELEASED)
    new = rows(bucket, filesystem=s3)[1:]
    assert [{column: row[column] for column in old[0]} for row in new] == old


def test_lost_tables_are_redone_and_good_ones_kept(s3, bucket, tmp_path):
    archive = tmp_path / "a.warc"
    archive.write_bytes(record(0, b"<p>one"))
    flags = [archive, "-o", f"s3://{bucket}"]
    scan(*flags, "--text=visible")
    for table in ("stats", "text"):
        [key] = keys(s3, f"{bucket}/{table}")
        for harm in (s3.delete_file, lambda key: write(s3, key, b"PAR1")):
            harm(key)
            assert [scan(*flags, "--text=visible")["complete"] for _ in range(2)] == [1, 0]
    assert [row["text"].strip() for row in rows(bucket, "text", s3)] == ["one"]

    archive.write_bytes(b"<Error/>")
    assert "earlier tables are kept" in scan(*flags, "--force", code=3)["troubled"][0]["message"]
    assert len(rows(bucket, filesystem=s3)) == 1
    warcset("report", f"s3://{bucket}", "-o", tmp_path / "report.html")

    archive.write_bytes(record(0, b"<p>one") + record(1, b"<p>two"))
    assert [scan(*flags, "--text=none")["complete"] for _ in range(2)] == [1, 0]
    assert len(rows(bucket, filesystem=s3)) == 2
    assert keys(s3, f"{bucket}/text") == keys(s3, f"{bucket}/.retry") == []

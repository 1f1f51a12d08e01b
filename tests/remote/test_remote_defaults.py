"""Outputs on S3 keep their settings, their checksums and their merges whole."""

from pyarrow.fs import FileSelector
from remote_support import record, rows, scan, warcset


def keys(s3, folder):
    found = s3.get_file_info(FileSelector(folder, allow_not_found=True, recursive=True))
    return sorted(file.path for file in found if file.is_file)


def test_settings_are_kept_and_a_changed_bit_is_mended(s3, bucket, tmp_path):
    out = f"s3://{bucket}"
    (tmp_path / "a.warc").write_bytes(record(0, b"one"))
    scan(tmp_path, "--base", tmp_path, "--text", "-o", out)
    (tmp_path / "b.warc").write_bytes(record(1, b"two"))
    assert scan(tmp_path, "-o", out)["kept_settings"] == [f"--base={tmp_path}", "--text=full"]
    assert [row["warc_filename"] for row in rows(bucket, "text", s3)] == ["a.warc", "b.warc"]

    key = keys(s3, f"{bucket}/records")[0]
    data = bytearray(s3.open_input_file(key).read())
    data[30] ^= 1
    with s3.open_output_stream(key, compression=None) as stream:
        stream.write(data)
    warcset("verify", out, code=3)
    assert scan(tmp_path, "-o", out, "--verify-tables")["complete"] == 1
    warcset("verify", out)


def test_a_merge_stays_whole_and_loses_only_what_is_pruned(s3, bucket, tmp_path):
    out, merged = f"s3://{bucket}/out", f"s3://{bucket}/merged"
    for number in range(2):
        (tmp_path / f"{number}.warc").write_bytes(record(number, b"\xe0\xe1"))
    (tmp_path / "rules.csv").write_text("url,charset\nhttp://example.org/0,IBM866\n")
    scan(tmp_path, "--base", tmp_path, "--text", "-o", out)
    warcset("merge", out, "-o", merged, "--overrides", tmp_path / "rules.csv")
    whole = rows(f"{bucket}/merged", filesystem=s3)
    assert whole[0]["charset"] == "IBM866"
    for shard, files in (("0/2", 1), ("1/2", 2)):
        warcset("merge", out, "-o", merged, "--shard", shard)
        assert len(keys(s3, f"{bucket}/merged/records")) == files
        assert rows(f"{bucket}/merged", filesystem=s3) == whole
        warcset("verify", merged)
    assert keys(s3, f"{bucket}/merged/.next") == []

    scan(tmp_path / "0.warc", "--base", tmp_path, "--text", "-o", f"s3://{bucket}/part")
    warcset("merge", f"s3://{bucket}/part", "-o", merged, code=2)
    warcset("prune", out, "--input", "1.warc", "--yes")
    warcset("merge", out, "-o", merged)
    assert len(rows(f"{bucket}/merged", filesystem=s3)) == 1


def test_an_export_refuses_another_archive_of_one_name(s3, bucket, tmp_path):
    for number, code in ((0, 0), (0, 0), (1, 2)):
        (folder := tmp_path / str(number)).mkdir(exist_ok=True)
        (folder / "a.warc").write_bytes(record(number, b"text"))
        warcset("export", folder, "--base", folder, "-o", f"s3://{bucket}/texts/", code=code)
    assert len(keys(s3, f"{bucket}/texts")) == 1

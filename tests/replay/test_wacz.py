"""A WACZ that is patched again, is signed, or has a plain index."""

import gzip
import json
import zipfile


def members(path):
    with zipfile.ZipFile(path) as file:
        assert file.testzip() is None
        return {name: file.read(name) for name in file.namelist()}


def patch(run, name):
    run(f"warcset scan {name}.wacz -o {name}-out")
    run(f"warcset merge {name}-out -o {name}-merged")
    return run(f"warcset patch {name}-merged --wacz {name}.wacz -o {name}-again.wacz")


def test_a_second_patch_replaces_the_first(folder, run):
    done = patch(run, "patched")
    first, second = members(folder / "patched.wacz"), members(folder / "patched-again.wacz")
    assert set(first) == set(second) and "no line" not in done.stderr
    assert index_lines(second).count(b"\n") == index_lines(first).count(b"\n")
    assert index_lines(second).count(b"warcset-fixes") == index_lines(first).count(b"warcset-fixes")


def index_lines(package):
    return gzip.decompress(package["indexes/index.cdx.gz"])


def test_a_signature_goes_and_a_plain_index_stays_plain(folder, run):
    package = members(folder / "unpatched.wacz")
    digest = json.loads(package["datapackage-digest.json"]) | {"signedData": {"signature": "a"}}
    package["datapackage-digest.json"] = json.dumps(digest)
    package["indexes/index.cdx"] = index_lines(package)
    del package["indexes/index.cdx.gz"], package["indexes/index.idx"]
    with zipfile.ZipFile(folder / "signed.wacz", "w") as file:
        for name, data in package.items():
            file.writestr(name, data)
    assert "signature" in patch(run, "signed").stderr
    copy = members(folder / "signed-again.wacz")
    assert b"signedData" not in copy["datapackage-digest.json"]
    assert b"warcset-fixes.warc.gz" in copy["indexes/index.cdx"]

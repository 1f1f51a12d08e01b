"""What AWS does and SeaweedFS does not, played by loopback servers."""

import json
import random
import zlib

import pytest
from faulty_server import Reply
from remote_support import KEY, SECRET, record, rows, scan, warcset

ARCHIVE = record(0, b"x")
FAR = "2999-01-01T00:00:00Z"


@pytest.fixture
def keys(monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    monkeypatch.setenv("AWS_SESSION_TOKEN", "HUSH")


@pytest.fixture(autouse=True)
def objects(server):
    server.files = {"east/a.warc": ARCHIVE, "west/a.warc": ARCHIVE}


def error(status, code):
    return Reply(status, body=f"<Error><Code>{code}</Code><Token-0>HUSH</Token-0></Error>")


def listing(*keys):
    entry = (
        "<Contents><Key>{}</Key><LastModified>2020-01-01T00:00:00.000Z</LastModified>"
        f"<ETag>&quot;{zlib.crc32(ARCHIVE)}&quot;</ETag><Size>{len(ARCHIVE)}</Size></Contents>"
    )
    return Reply(
        200, body=f"<ListBucketResult>{''.join(map(entry.format, keys))}</ListBucketResult>"
    )


def signer(request):
    """The key's id and the region."""
    scope = request.headers["Authorization"].partition("Credential=")[2].split("/")
    return scope[0], scope[2]


@pytest.mark.parametrize("west", ["s3://west/a.warc", "s3://west/"])
def test_buckets_in_two_regions(server, keys, tmp_path, west):
    def aws(request):
        region = "eu-west-1" if request.path.startswith("/west") else "us-east-1"
        if signer(request)[1] != region:
            return Reply(301, {"x-amz-bucket-region": region})
        return listing("a.warc") if "list-type" in request.path else None

    server.fault = aws
    assert scan("s3://east/a.warc", west, "-o", tmp_path)["complete"] == 2
    regions = [signer(r)[1] for r in server.requests if r.path.startswith("/west")]
    assert regions.count("us-east-1") == 1


def test_keys_with_empty_parts_are_listed_and_read(server, keys, tmp_path):
    names = ["/first.warc", "a.warc", "x//a b+é.warc"]
    server.files = {f"east/{name}": ARCHIVE for name in names}
    page = listing("logs//x.log", "folder.warc/", "x/../y.warc", *names)
    page = page._replace(body=page.body.replace("é", "&#233;"))
    server.fault = lambda request: page if "list-type" in request.path else None
    assert scan("s3://east", "--base", "s3://east", "-o", tmp_path)["complete"] == 3
    for row in rows(tmp_path):
        assert warcset("cat", row["warc_filename"], "--base=s3://east", "--index=0").stdout == "x"
    assert "No input has vanished" in warcset("prune", tmp_path).stdout


def test_throttling_is_retried_whatever_its_status(server, keys, tmp_path):
    # A HEAD, which has no body, and then the GET that tells the code.
    server.fault = lambda request: error(400, "Throttling") if request.number <= 2 else None
    assert scan("s3://east/a.warc", "-o", tmp_path)["complete"] == 1
    assert server.requests[2].at - server.requests[1].at >= 1


def test_an_expired_token_is_named(server, keys, tmp_path):
    server.fault = lambda _: error(400, "ExpiredToken")
    message = warcset("scan", "s3://east/a.warc", "-o", tmp_path, code=3).stderr
    assert "ExpiredToken" in message and "renew" in message and "HUSH" not in message


def test_a_redirect_to_another_host_carries_no_token(server, other, keys, tmp_path):
    other.files = server.files
    server.fault = lambda request: Reply(307, {"Location": other.url + request.path})
    assert scan("s3://east/a.warc", "-o", tmp_path)["complete"] == 1
    for request in other.requests:
        assert "HUSH" not in str(request.headers) and "Authorization" not in request.headers


@pytest.mark.parametrize("code", ["Throttling", "IDPCommunicationError"])
def test_sts_is_retried(server, other, tmp_path, monkeypatch, code):
    answer = (
        "<R><AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>role</AccessKeyId>"
        "<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>"
        f"<Expiration>{FAR}</Expiration></Credentials></AssumeRoleWithWebIdentityResult></R>"
    )
    refusal = Reply(400, body=f"<ErrorResponse>{error(400, code).body}</ErrorResponse>")
    other.fault = lambda request: refusal if request.number == 1 else Reply(200, body=answer)
    (tmp_path / "token").write_text("HUSH")
    monkeypatch.setenv("AWS_ENDPOINT_URL_STS", other.url)
    monkeypatch.setenv("AWS_WEB_IDENTITY_TOKEN_FILE", str(tmp_path / "token"))
    monkeypatch.setenv("AWS_ROLE_ARN", "arn:aws:iam::1:role/a")
    assert scan("s3://east/a.warc", "-o", tmp_path / "out")["complete"] == 1
    assert len(other.requests) == 2 and signer(server.requests[0])[0] == "role"


@pytest.mark.parametrize("token", [None, "variable", "file"])
def test_container_credentials(server, other, tmp_path, monkeypatch, token):
    answer = {"AccessKeyId": "pod", "SecretAccessKey": "s", "Token": "t", "Expiration": FAR}
    other.fault = lambda _: Reply(200, body=json.dumps(answer))
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", f"{other.url}/credentials")
    if token:
        monkeypatch.setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN", "variable")
    if token == "file":
        (tmp_path / "token").write_text("file\n")
        monkeypatch.setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", str(tmp_path / "token"))
    assert scan("s3://east/a.warc", "-o", tmp_path / "out")["complete"] == 1
    assert [request.headers["Authorization"] for request in other.requests] == [token]
    assert {signer(request)[0] for request in server.requests} == {"pod"}


def test_container_credentials_are_renewed(server, other, tmp_path, monkeypatch):
    def endpoint(request):
        keys = {"AccessKeyId": f"key{request.number}", "SecretAccessKey": "s"}
        return Reply(200, body=json.dumps(keys | {"Expiration": "2001-01-01T00:00:00Z"}))

    other.fault = endpoint
    server.fault = lambda request: 503 if request.number == 1 else None
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", other.url)
    scan("s3://east/a.warc", "-o", tmp_path)
    assert [signer(request)[0] for request in server.requests[:2]] == ["key1", "key2"]


def test_a_credentials_endpoints_404_is_no_vanished_input(other, keys, tmp_path, monkeypatch):
    scan("s3://east/a.warc", "-o", tmp_path)
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", other.url)
    assert "cannot get credentials" in warcset("prune", tmp_path, "--yes", code=3).stderr
    assert len(rows(tmp_path)) == 1


def test_a_fault_in_a_200_answer_is_retried(server, keys, tmp_path):
    def aws(request):
        if "uploads" in request.path:
            return Reply(200, body="<R><UploadId>1</UploadId></R>")
        if request.method == "POST":
            completions.append(request)
            done = Reply(200, body="<R><ETag>e</ETag></R>")
            return error(200, "InternalError") if len(completions) == 1 else done
        return Reply(200, {"ETag": "e"}) if request.method == "PUT" else 404

    completions, server.fault = [], aws
    text = random.Random(1).randbytes(9 << 20).hex().encode()
    (tmp_path / "a.warc").write_bytes(record(0, text, "text/plain"))
    warcset("export", tmp_path / "a.warc", "-o", "s3://east/text.warc.gz")
    assert len(completions) == 2


@pytest.mark.parametrize("is_there", [True, False])
def test_an_upload_that_the_server_has_finished_and_forgotten(server, keys, tmp_path, is_there):
    """MinIO says NoSuchUpload to a CompleteMultipartUpload that is repeated."""
    archive = tmp_path / "a.warc"
    archive.write_bytes(record(0, b"plain text\n" * 900_000, "text/plain"))
    head = {"ETag": '"a"', "Last-Modified": "Wed, 01 Jan 2020 00:00:00 GMT", "Content-Length": 0}
    completions = []

    def minio(request):
        if request.path.endswith(("?uploads", "?uploads=")):
            head["x-amz-meta-warcset"] = request.headers["x-amz-meta-warcset"]
            return Reply(200, body="<R><UploadId>1</UploadId></R>")
        if "partNumber" in request.path:
            head["Content-Length"] += int(request.headers["Content-Length"])
            return Reply(200, {"ETag": '"p"'})
        if request.method == "POST":
            completions.append(request)
            return error(404, "NoSuchUpload")
        return Reply(200, head) if completions and is_there else error(404, "NoSuchKey")

    server.fault = minio
    warcset("export", archive, "-o", "s3://east/a.jsonl", code=0 if is_there else 1)
    assert len(completions) == 1

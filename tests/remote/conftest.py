"""The servers, all on loopback."""

import contextlib
import json
import os
import socket
import subprocess
import time
import uuid

import pytest
from faulty_server import FaultyServer
from pyarrow.fs import S3FileSystem
from remote_support import KEY, SECRET


@pytest.fixture
def server():
    with FaultyServer() as server:
        yield server


@pytest.fixture
def other():
    """A second host."""
    with FaultyServer() as server:
        yield server


@pytest.fixture(autouse=True)
def environment(monkeypatch, server):
    """No test has the developer's credentials, or can reach AWS or a real metadata service."""
    for name in list(os.environ):
        if name.startswith(("AWS_", "SSL_CERT_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
    monkeypatch.setenv("AWS_ENDPOINT_URL_STS", server.url)
    monkeypatch.setenv("AWS_METADATA_ENDPOINT", server.url)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [held.getsockname()[1] for held in sockets]


@pytest.fixture(scope="session")
def seaweed(tmp_path_factory):
    if "WEED" not in os.environ:
        pytest.skip("needs SeaweedFS; run scripts/test/remote")
    folder = tmp_path_factory.mktemp("weed")
    keys = [{"accessKey": KEY, "secretKey": SECRET}]
    identities = [
        {"name": "test", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]},
        {"name": "anonymous", "actions": ["Read:public", "List:public"]},
    ]
    (folder / "keys.json").write_text(json.dumps({"identities": identities}))
    parts = ("s3", "master", "volume", "filer")
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    flags = "-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3"
    flags += " -s3.port.iceberg=0 -s3.config=keys.json -master.volumeSizeLimitMB=64 -volume.max=200"
    command = [os.environ["WEED"], "server", *flags.split()]
    command += [f"-{name}={port}" for name, port in ports.items()]
    with open(folder / "log", "w") as log:
        weed = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while True:
            assert weed.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()
            with (
                contextlib.suppress(OSError),
                socket.create_connection(("127.0.0.1", ports["s3.port"])),
            ):
                break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{ports['s3.port']}"
    finally:
        weed.kill()
        weed.wait()


@pytest.fixture
def s3(seaweed, environment, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", seaweed)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    return S3FileSystem(
        access_key=KEY,
        secret_key=SECRET,
        region="us-east-1",
        endpoint_override=seaweed,
        allow_bucket_creation=True,
    )


@pytest.fixture
def bucket(s3):
    name = uuid.uuid4().hex
    s3.create_dir(name)
    return name

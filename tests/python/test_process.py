"""Threads, signals and forks."""

import multiprocessing
import signal
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import warcset
from conftest import COMMAND, SAMPLE

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def texts(path):
    return [capture.text for capture in warcset.read(path)]


def test_a_forked_child_works_while_its_parent_has_a_reader_open():
    captures = warcset.read(SAMPLE)
    first = next(captures)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        from_children = pool.map_async(texts, [SAMPLE] * 2).get(timeout=120)
    assert from_children == [[first.text, *(capture.text for capture in captures)]] * 2


def test_a_reader_from_before_the_fork_refuses_and_does_not_hang():
    captures = warcset.read(SAMPLE)

    def child():
        with pytest.raises(RuntimeError, match="fork"):
            next(captures)

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(timeout=120)
    assert process.exitcode == 0


def test_the_gil_is_free_for_a_server_in_the_same_process(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=SAMPLE.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{SAMPLE.name}"
        assert texts(url) == texts(SAMPLE)
        assert warcset.scan(url, tmp_path)["captures"] == 137
        with pytest.raises(FileNotFoundError):
            texts(url + ".warc")
        server.shutdown()


def script(call):
    return [sys.executable, "-c", f"import sys, warcset, pyarrow; url = sys.argv[1]; {call}"]


@pytest.mark.parametrize(
    "command",
    [
        script("list(warcset.read(url))"),
        script("pyarrow.table(warcset.batches(url))"),
        script("warcset.scan(url, 'out')"),
        [COMMAND, "scan", "-o", "out"],
    ],
    ids=["read", "batches", "scan", "command"],
)
def test_ctrl_c_ends_a_wait_for_a_silent_server(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.warc.gz"
        # A shell's background job inherits an ignored SIGINT.
        listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        process = subprocess.Popen(
            [*command, url], cwd=tmp_path, preexec_fn=listen, stderr=subprocess.PIPE
        )
        try:
            with server.accept()[0]:
                process.send_signal(signal.SIGINT)
                said = process.communicate(timeout=120)[1]
                assert process.returncode == -signal.SIGINT or b"KeyboardInterrupt" in said
        finally:
            process.kill()

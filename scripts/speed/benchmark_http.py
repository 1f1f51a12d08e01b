"""Prints the speed of a scan over loopback HTTP as a share of the speed from a disk.

Example:
  python3 scripts/speed/benchmark_http.py target/release/warcset crawl.warc.gz --threads 1
"""

import argparse
import contextlib
import json
import os
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def serve(archive: Path) -> ThreadingHTTPServer:
    """Serves ranges by sendfile, so that the server takes little CPU from the scan."""
    size = archive.stat().st_size

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def log_message(self, format: str, *args: object) -> None:
            pass

        def do_GET(self) -> None:
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            self.send_response(206)
            self.send_header("Content-Range", f"bytes {first}-{last}/{size}")
            self.send_header("Content-Length", str(last - first + 1))
            self.end_headers()
            with archive.open("rb") as file:
                self.connection.sendfile(file, first, last - first + 1)

        def handle(self) -> None:
            # A scan hangs up on a stream that it no longer needs.
            with contextlib.suppress(ConnectionError):
                super().handle()

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    cpu_seconds: float
    captures: int
    output_bytes: int


def scan(binary: str, source: str, threads: int) -> Run:
    with tempfile.TemporaryDirectory() as output:
        command = [binary, "scan", source, "-o", output, "--json", f"--threads={threads}"]
        before, started = os.times(), time.perf_counter()
        summary = json.loads(subprocess.check_output(command))
        seconds, after = time.perf_counter() - started, os.times()
        cpu = after.children_user + after.children_system
        cpu -= before.children_user + before.children_system
        written = sum(file.stat().st_size for file in Path(output).glob("*/*.parquet"))
    return Run(seconds, cpu, summary["captures"], written)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("archive", type=Path)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=5, help="the fastest counts [default: 5]")
    arguments = parser.parse_args()
    os.environ["NO_PROXY"] = "127.0.0.1"
    url = f"http://127.0.0.1:{serve(arguments.archive).server_port}/archive"
    # In turns, so that other load falls on both alike.
    rounds = [
        [scan(arguments.binary, at, arguments.threads) for at in (str(arguments.archive), url)]
        for _ in range(arguments.rounds)
    ]
    local, http = (min(runs) for runs in zip(*rounds, strict=True))
    if local.captures != http.captures:
        raise SystemExit(f"{local.captures} captures from the disk, but {http.captures} over HTTP")
    megabytes = arguments.archive.stat().st_size / 1e6
    for name, run in (("local", local), ("http", http)):
        print(
            f"{name:5} {run.seconds:7.2f} s {megabytes / run.seconds:7.1f} stored MB/s"
            f" {megabytes / max(run.cpu_seconds, 0.01):7.1f} stored MB per CPU second"
        )
    print(f"output: {local.output_bytes / max(local.captures, 1):.0f} bytes per capture")
    print(f"HTTP speed as a share of local: {local.seconds / http.seconds:.2f}")


if __name__ == "__main__":
    main()

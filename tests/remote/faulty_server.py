"""An HTTP server on loopback that serves `files` and misbehaves as `fault` says."""

import contextlib
import socket
import ssl
import threading
import time
import zlib
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import unquote

PIECE = 1 << 16


class Request(NamedTuple):
    number: int
    at: float
    method: str
    path: str
    headers: Message
    # The range that it asks for. A HEAD asks for the first byte.
    start: int
    end: int | None

    @property
    def is_probe(self):
        return self.end == 1


class Reply(NamedTuple):
    status: int
    headers: dict | None = None
    body: str = ""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def setup(self):
        # Keeps `sent` near to what a client that hangs up has really taken.
        self.request.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2 * PIECE)
        super().setup()

    def handle(self):
        with contextlib.suppress(ConnectionError, ssl.SSLError):
            super().handle()

    def do_GET(self):
        server = self.server
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        first, _, last = self.headers.get("Range", "bytes=0-")[6:].partition("-")
        end = 1 if self.command == "HEAD" else int(last) + 1 if last else None
        with server.lock:
            number, now = len(server.requests) + 1, time.monotonic()
            request = Request(number, now, self.command, self.path, self.headers, int(first), end)
            server.requests.append(request)
            fault = server.fault(request)
        data = server.files.get(unquote(self.path.partition("?")[0][1:]))
        if fault == "stall":
            server.closing.wait()
        elif isinstance(fault, Reply):
            self.reply(fault)
        elif isinstance(fault, int) or data is None:
            self.reply(Reply(fault if isinstance(fault, int) else 404, body=self.path))
        else:
            self.serve(request, memoryview(data), fault)

    do_HEAD = do_PUT = do_POST = do_DELETE = do_GET

    def reply(self, reply):
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **(reply.headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body.encode())

    def serve(self, request, data, fault):
        is_range = "Range" in self.headers and fault not in ("no ranges", "no length")
        if is_range and request.start >= len(data):
            return self.reply(Reply(416))
        start, end = (request.start, request.end) if is_range else (0, None)
        body = data[start:end]
        self.send_response(206 if is_range else 200)
        if is_range:
            self.send_header("Content-Range", f"bytes {start}-{start + len(body) - 1}/{len(data)}")
        if fault != "no length":
            self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"other"' if fault == "change" else f'"{zlib.crc32(data[:999])}"')
        self.send_header("Last-Modified", "Wed, 01 Jan 2020 00:00:00 GMT")
        self.end_headers()
        self.close_connection = fault in ("drop", "no length")
        if fault == "drop":
            body = body[: max(len(body) // 2, PIECE)]
        for at in range(0, 0 if self.command == "HEAD" else len(body), PIECE):
            self.wfile.write(body[at : at + PIECE])
            with self.server.lock:
                self.server.sent += len(body[at : at + PIECE])


class FaultyServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.files, self.requests, self.sent = {}, [], 0
        # Given a Request, it gives None, a status, a Reply, or one of the words above.
        self.fault = lambda request: None
        self.lock, self.closing = threading.Lock(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def urls(self, count):
        return [f"{self.url}/{number:03}.warc" for number in range(count)]

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

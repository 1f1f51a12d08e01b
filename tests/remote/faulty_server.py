"""An HTTP server on loopback that serves `files` and misbehaves as `fault` says."""

import contextlib
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_PUT(self):
        self.do_GET()

    def do_GET(self):
        server = self.server
        first, _, last = self.headers.get("Range", "bytes=0-")[6:].partition("-")
        with server.lock:
            server.requests.append((self.path, int(first)))
            fault = server.fault(len(server.requests), int(first))
        data = server.files.get(self.path.partition("?")[0][1:])
        if fault == "stall":
            server.closing.wait()
            return
        if isinstance(fault, int) or data is None:
            return self.send_error(fault if isinstance(fault, int) else 404, explain=self.path)
        is_range = "Range" in self.headers and fault not in ("no ranges", "no length")
        if is_range and int(first) >= len(data):
            return self.send_error(416)
        body = memoryview(data)[int(first) : int(last) + 1] if is_range else data
        self.send_response(206 if is_range else 200)
        if is_range:
            end = int(first) + len(body) - 1
            self.send_header("Content-Range", f"bytes {first}-{end}/{len(data)}")
        if fault != "no length":
            self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"other"' if fault == "change" else f'"{zlib.crc32(data[:999])}"')
        self.end_headers()
        body = body[: len(body) // 2 + 1] if fault == "drop" else body
        with server.lock:
            server.sent += len(body)
        self.wfile.write(body)
        self.close_connection = fault in ("drop", "no length")


class FaultyServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.requests, self.sent = {}, [], 0
        # Given a request's number and first offset.
        self.fault = lambda number, offset: None
        self.lock, self.closing = threading.Lock(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

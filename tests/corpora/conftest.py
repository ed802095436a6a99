import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zlib import crc32

import pytest

from viscon.corpora.read import read_captions, read_corpus
from viscon.corpora.records import Options
from viscon.plan.catalogue import known_format
from viscon.plan.paths import CORPUS_PARTS


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Write a file and read it as a corpus. Gives the kept and the dropped rows."""
    folder = tmp_path_factory.mktemp("files")

    def read(content, name="mine.csv", format="table", collection="mine", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_captions(
            "mine", known_format("captions", format, "mine"), [folder / name], Options(collection, **options)
        )

    return read


@pytest.fixture
def stored(tmp_path):
    """Write an English table and run its reading step. Gives the stored parts."""

    def stored(content, corpus="mine", **options):
        source = tmp_path / f"{corpus}.csv"
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        out = {part: tmp_path / f"{corpus}-{part}.parquet" for part in CORPUS_PARTS}
        layout = vars(known_format("captions", "table", corpus))
        read_corpus([source], out, corpus, "mine", layout, {"languages": ["en"], **options})
        return out

    return stored


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files` with ranges. Each GET of a path first uses up one of its `server.faults`."""

    def do_HEAD(self):
        self.send_response(200 if self.path in self.server.files else 404)
        self.end_headers()

    def do_GET(self):
        faults = self.server.faults.get(self.path)
        fault = faults.pop(0) if faults else None
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.requests.append((self.path, start))
        if isinstance(fault, int) or self.path not in self.server.files:
            return self.send_error(fault or 404)
        body = self.server.files[self.path]
        tag = f'"{crc32(body)}"'
        if fault == "no ranges" or self.headers.get("If-Range", tag) != tag:
            start = 0
        self.send_response(416 if start >= len(body) else 206 if start else 200)
        if start:
            span = "*" if start >= len(body) else f"{start}-{len(body) - 1}"
            self.send_header("Content-Range", f"bytes {span}/{len(body)}")
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(body[start:])))
        self.end_headers()
        self.wfile.write(body[start : (start + len(body)) // 2] if fault == "cut" else body[start:])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.requests = {}, {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_url():
    """An address that refuses connections: the port is ours, and nothing listens on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"

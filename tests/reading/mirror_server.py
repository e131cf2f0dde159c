"""A Project Gutenberg mirror on loopback."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.lstrip("/")
        self.server.requests.append(path)
        fault = self.server.faults.pop(0) if self.server.faults else None
        body = self.server.files.get(path)
        if body is None or isinstance(fault, int):
            self.send_error(fault or 404)
            return
        self.send_response(200)
        if fault != "cut without length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) * 2 // 3] if fault else body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serve(files, faults=()):
    """Serve `files` by path. The first requests meet `faults`: a status, "cut" or "cut without length"."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {path.lstrip("/"): body for path, body in files.items()}
        server.faults, server.requests = list(faults), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

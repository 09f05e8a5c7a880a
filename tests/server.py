"""A web server on loopback, for the tests of downloads."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def serving(answer):
    """`answer(request)` gives a status and a body, and may add the length to announce."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, *length = answer(self)
            self.send_response(status)
            self.send_header("Content-Length", str(length[0] if length else len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    return on_loopback(Handler)


@contextmanager
def on_loopback(handler):
    """Gives the address of a server with this class of handler."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

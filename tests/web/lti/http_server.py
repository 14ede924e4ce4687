"""A WSGI application on the loopback interface, in a thread of this process."""

from threading import Thread

from werkzeug.serving import WSGIRequestHandler, make_server


class QuietHandler(WSGIRequestHandler):
    def log(self, *_):
        pass


class HttpServer:
    """Its host name is `localhost`, which is another site than the tool's `127.0.0.1`."""

    def __init__(self, app):
        self._server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=QuietHandler)
        self.url = f"http://localhost:{self._server.port}"
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

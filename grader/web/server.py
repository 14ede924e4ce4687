"""The listening socket, the server's addresses, and the WSGI server."""

import logging
import socket
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit
lazy import resource

from flask import Flask
from waitress import wasyncore
from waitress.server import create_server

from grader.storage.files import MAX_ANSWER_FILE_BYTES
from grader.web.security import LOOPBACK_HOSTS, WILDCARD_HOSTS

MAX_CONNECTIONS = 500
"""`select` on Windows takes at most 512 sockets."""
_RESERVED_FILE_COUNT = 128
"""For the database, the workers' pipes, and files that are being read."""
_FILES_PER_CONNECTION = 2
"""Its socket, and a static file or the temporary file of a large body."""
_PAUSE_SECONDS_PER_QUEUED_REQUEST = 50e-6
"""Far below the time of a request, since each pass accepts only one connection."""
_IDLE_TIMEOUT_SECONDS = 10
"""Browsers hold several connections each, so idle ones are closed soon."""
_PROXY_IDLE_TIMEOUT_SECONDS = 150
"""A proxy must close an idle connection first, or a POST on it fails. Caddy does so after 120 seconds."""


@dataclass(frozen=True)
class ServerAddress:
    """Where the server listens. `proxy_url` is where a proxy on this machine publishes it."""

    host: str
    port: int
    proxy_url: str | None = None

    @property
    def local_url(self) -> str:
        host = socket.gethostname() if self.host in WILDCARD_HOSTS else self.host
        return f"http://[{host}]:{self.port}/" if ":" in host else f"http://{host}:{self.port}/"

    @property
    def public_url(self) -> str:
        return f"{self.proxy_url.rstrip('/')}/" if self.proxy_url else self.local_url

    @property
    def allowed_hosts(self) -> set[str]:
        hostnames = (urlsplit(url).hostname or "" for url in (self.local_url, self.public_url))
        return {*LOOPBACK_HOSTS, self.host, *hostnames}


def create_listener(host: str, port: int) -> socket.socket:
    """Return a socket that listens on the IPv4 or IPv6 `host`."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family)


def build_server_options(address: ServerAddress) -> dict[str, Any]:
    """Return the options of waitress, after raising this process's limit of open files to fit them."""
    options: dict[str, Any] = {
        "ident": None,
        # Threads only wait for workers, and one address may hold up to 32 of them.
        "threads": 64,
        "connection_limit": _reserve_connections(),
        "recv_bytes": 1 << 16,
        "channel_timeout": _IDLE_TIMEOUT_SECONDS,
        "cleanup_interval": 2,
        "max_request_body_size": MAX_ANSWER_FILE_BYTES + 1,
        "max_request_header_size": 32 * 1024,
    }
    if address.proxy_url:
        options |= {
            "trusted_proxy": "127.0.0.1",
            "trusted_proxy_headers": "x-forwarded-for",
            "channel_timeout": _PROXY_IDLE_TIMEOUT_SECONDS,
        }
    return options


def run_server(app: Flask, listener: socket.socket, address: ServerAddress) -> None:
    """Serve `app` until Ctrl-C, or until a signal handler raises `SystemExit`."""
    # Requests queue before every deadline, and waitress would log a warning for each.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    channels: dict[int, Any] = {}
    server: Any = create_server(app, channels, sockets=[listener], **build_server_options(address))
    # The main loop sends a response once it is complete. While a thread sends its own, that loop spins and
    # holds the GIL, which makes a backlog six times slower. As an argument this option is deprecated.
    server.adj.send_bytes = MAX_ANSWER_FILE_BYTES
    with suppress(SystemExit, KeyboardInterrupt):
        while True:
            # `select` rejects a file descriptor above 1023.
            wasyncore.loop(timeout=1, use_poll=True, map=channels, count=1)
            # Each pass visits every connection, so it handles more events at once while all threads are busy.
            if queued_count := len(server.task_dispatcher.queue):
                time.sleep(queued_count * _PAUSE_SECONDS_PER_QUEUED_REQUEST)
    server.task_dispatcher.shutdown()


def _reserve_connections() -> int:
    """Return how many connections the limit of open files allows. Further ones wait in the backlog."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS
    file_count = _RESERVED_FILE_COUNT + _FILES_PER_CONNECTION * MAX_CONNECTIONS
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft_limit == resource.RLIM_INFINITY or soft_limit >= file_count:
        return MAX_CONNECTIONS
    if hard_limit != resource.RLIM_INFINITY:
        file_count = min(file_count, hard_limit)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (file_count, hard_limit))
        soft_limit = file_count
    return max(8, (soft_limit - _RESERVED_FILE_COUNT) // _FILES_PER_CONNECTION)

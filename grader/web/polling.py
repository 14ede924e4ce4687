"""The server's background threads."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

_RETRY_DELAY_SECONDS = 60
_STOP_TIMEOUT_SECONDS = 2
"""A request or a plugin that hangs must not delay the shutdown."""
_logger = logging.getLogger(__name__)


@contextmanager
def poll_in_background(
    poll: Callable[[], Iterable[object] | None], interval_seconds: float
) -> Iterator[None]:
    """Call `poll` repeatedly until the context is left. An exception is logged, and delays the next call.

    A long task is a generator, so that it can be stopped at each `yield`.
    """
    stopped = Event()

    def poll_until_stopped() -> None:
        while not stopped.is_set():
            try:
                for _ in poll() or ():
                    if stopped.is_set():
                        return
            except Exception:
                if not stopped.is_set():
                    _logger.exception("A background task failed, and is repeated in a minute.")
                stopped.wait(_RETRY_DELAY_SECONDS)
            stopped.wait(interval_seconds)

    thread = Thread(target=poll_until_stopped, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(_STOP_TIMEOUT_SECONDS)

"""Limits each client's request rate and concurrency, so that none can starve the others."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock, Semaphore
from time import monotonic

from werkzeug.exceptions import TooManyRequests

from grader.web import messages

_MAX_TRACKED_CLIENTS = 10_000


@dataclass
class _TokenBucket:
    token_count: float
    refill_time: float
    semaphore: Semaphore
    active_request_count: int = 0


class RateLimiter:
    """Allows a client `rate` requests a second after `burst`. `max_running` run, and `max_waiting` queue."""

    def __init__(
        self,
        *,
        rate: float,
        burst: int,
        max_running: int,
        max_waiting: int,
        timer: Callable[[], float] = monotonic,
    ) -> None:
        self._rate, self._burst, self._timer = rate, burst, timer
        self._max_running, self._max_active = max_running, max_running + max_waiting
        self._buckets: dict[str, _TokenBucket] = {}
        self._lock = Lock()

    @contextmanager
    def acquire(self, client: str, cost: int = 1) -> Iterator[None]:
        """Wait until a request of `client` may run, or raise `TooManyRequests`."""
        with self._lock:
            bucket = self._refill_bucket(client)
            if bucket.token_count < cost or bucket.active_request_count >= self._max_active:
                raise TooManyRequests(messages.TOO_MANY_REQUESTS, retry_after=1)
            bucket.token_count -= cost
            bucket.active_request_count += 1
        try:
            with bucket.semaphore:
                yield
        finally:
            with self._lock:
                bucket.active_request_count -= 1

    def _refill_bucket(self, client: str) -> _TokenBucket:
        if len(self._buckets) > _MAX_TRACKED_CLIENTS:
            self._buckets = {
                key: bucket for key, bucket in self._buckets.items() if bucket.active_request_count
            }
        now = self._timer()
        if client not in self._buckets:
            self._buckets[client] = _TokenBucket(self._burst, now, Semaphore(self._max_running))
        bucket = self._buckets[client]
        bucket.token_count = min(self._burst, bucket.token_count + (now - bucket.refill_time) * self._rate)
        bucket.refill_time = now
        return bucket

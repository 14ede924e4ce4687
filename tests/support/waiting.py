"""Polling, for tests that depend on another process."""

import time

import pytest


def wait_until(condition, description, timeout_seconds=60, poll_interval_seconds=0.01):
    """Poll `condition` and return its first true value. Fail the test after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Timed out after {timeout_seconds} seconds waiting until {description}")
        time.sleep(poll_interval_seconds)
    return value

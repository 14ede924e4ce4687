"""The entry point of the `grader` command."""

import atexit
import gc
import os
import sys

lazy from grader.cli import main


def run() -> None:
    """Configure the interpreter, and run the command line."""
    # Grading allocates many small objects and few cycles. With the default thresholds the collector takes a
    # quarter of the time for a class, and its final pass frees memory that the exit releases anyway.
    gc.set_threshold(700_000)
    atexit.register(gc.freeze)
    # Python lists a zip archive that it rarely has. Searching that for plugins would import `zipfile`.
    sys.path[:] = [entry for entry in sys.path if os.path.exists(entry or os.curdir)]
    main(prog_name="grader")


if __name__ == "__main__":
    run()

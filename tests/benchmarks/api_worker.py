"""Times the documented Python API. It imports nothing else of the project, so it runs on any revision.

As a script it reads a JSON line `[sheet, answers]`, prints the measurement as a JSON line, and repeats.
"""

import gc
import json
import sys
import time

import grader


def time_api(sheet_path, answers_path):
    """Return the seconds of `load_sheet` and of the first `check`, and the status of the first exercise."""
    gc.collect()
    start_time = time.perf_counter()
    sheet = grader.load_sheet(sheet_path)
    load_time = time.perf_counter()
    result = grader.check(sheet, answers_path)
    check_time = time.perf_counter()
    return load_time - start_time, check_time - load_time, result.exercises[0].status


if __name__ == "__main__":
    for line in sys.stdin:
        try:
            print(json.dumps(time_api(*json.loads(line))), flush=True)
        except grader.SheetError as error:
            print(json.dumps([0, 0, str(error)]), flush=True)

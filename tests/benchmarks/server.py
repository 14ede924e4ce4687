"""The server during the last ten seconds before a deadline, over the loopback interface."""

import asyncio
import json
import re
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

from grader.grading.answer_files import parse_answer_file
from grader.render.template import render_solutions
from grader.sheets.loading import load_sheet
from grader.web.forms.form_import import build_form_value
from tests.benchmarks.classes import write_class
from tests.benchmarks.timing import (
    EXERCISES_DIRECTORY,
    MeasurementError,
    format_milliseconds,
    measure_seconds,
    print_table,
)
from tests.web.api_client import ApiClient
from tests.web.course import read_attempts, read_tokens
from tests.web.server_process import ServerProcess

STUDENT_COUNT, DURATION_SECONDS = 400, 10
_GENERATED_KINDS = ("perceptron/weights", "perceptron/trace", "cnf/network", "lgg/terms", "lgg/clauses")


def benchmark_server(scratch, rng, baseline=None):
    """Print the latency of submissions under several loads."""
    tutorial = (EXERCISES_DIRECTORY / "tutorial.yaml").read_text("utf-8")
    variants = "id: v\nexercises:\n" + "".join(
        f"- {{id: q{index}, kind: {kind}, generate: {{}}}}\n" for index, kind in enumerate(_GENERATED_KINDS)
    )
    loads = [
        ("tutorial, one answer each", tutorial, 1, 0),
        ("variants, one answer each", variants, 1, 0),
        ("tutorial, three answers each", tutorial, 3, 0),
        ("tutorial, all nine answers each", tutorial, 9, 0),
        # A server that slows down under a backlog never recovers from this.
        ("the same, with the first 0.5 s at once", tutorial, 9, 0.5),
    ]
    rows = [
        (name, *measure_load(scratch / str(index), rng, *load)) for index, (name, *load) in enumerate(loads)
    ]
    headings = ["Sheet", "Posts", "Errors", "Stored", "Median", "95%", "Slowest"]
    print_table(
        f"{STUDENT_COUNT} students submit within {DURATION_SECONDS} s, ms until feedback", headings, rows
    )


def measure_one_check(sheet_path, answers_path):
    """Return the seconds that a running practice server takes for the first answer of a file."""
    sheet = load_sheet(sheet_path)
    answer = _list_form_values(sheet, None, answers_path.read_bytes())[0]
    responses = []
    with ServerProcess(sheet_path.parent, sheet_path.name) as server:
        seconds = measure_seconds(lambda: responses.append(ApiClient(server, sheet.name).submit(*answer)))
    if responses[0]["code"] != 200:
        raise RuntimeError(f"{sheet_path}: {responses[0]}")
    return seconds


def time_burst(command, tutorial, answers_directory):
    """Return the seconds until all answers to the tutorial are stored, which the students post at once."""
    sheet, paths = load_sheet(tutorial), sorted(answers_directory.iterdir())
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        shutil.copy(tutorial, directory / "sheet.yaml")
        (directory / "roster.csv").write_text("\n".join(["id", *(path.stem for path in paths)]), "utf-8")
        with ServerProcess(directory, "sheet.yaml", "--roster", "roster.csv", command=[command]) as server:
            tokens = read_tokens(directory)
            requests = [
                [
                    _encode_post(sheet, tokens[path.stem], *answer)
                    for answer in _list_form_values(sheet, None, path.read_bytes())
                ]
                for path in paths
            ]
            # The workers start after the address is printed.
            server.get_client(paths[0].stem, sheet.name).get_page()
            return measure_seconds(lambda: asyncio.run(_post_concurrently(server.port, requests)))


def _encode_post(sheet, token, exercise_id, answer):
    body, problem_id = json.dumps(answer), sheet.fixed_instances[exercise_id].problem_id
    return (
        f"POST /api/submit?sheet={sheet.name}&exercise={exercise_id}&problem={problem_id} HTTP/1.1\r\n"
        f"Host: localhost\r\nAuthorization: Bearer {token}\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


async def _post_concurrently(port, requests_by_student):
    """Use one connection for each student. An HTTP library would take much of the server's CPU time."""

    async def post_answers(requests):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for request in requests:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            if not head.startswith(b"HTTP/1.1 200"):
                raise MeasurementError(f"{head} {body}")
        writer.close()

    await asyncio.gather(*map(post_answers, requests_by_student))


def measure_load(directory, rng, sheet_text, answers_per_student, burst_seconds):
    """Return the cells of one row. The posts of the first `burst_seconds` are sent together."""
    students = [f"s{number:06}" for number in range(STUDENT_COUNT)]
    answers_directory = write_class(directory / "answers", STUDENT_COUNT, rng)
    (directory / "sheet.yaml").write_text(sheet_text, "utf-8")
    (directory / "roster.csv").write_text("\n".join(["id", *students]), "utf-8")
    with ServerProcess(directory, "sheet.yaml", "--roster", "roster.csv") as server:
        sheet, tokens, posts = load_sheet(directory / "sheet.yaml"), read_tokens(directory), []
        for student in students:
            if sheet.has_variants:
                data = render_solutions(sheet, sheet.get_instance(student)).encode()
            else:
                data = (answers_directory / f"{student}.yaml").read_bytes()
            client = ApiClient(server, sheet.name, tokens[student])
            posts += [
                (max(burst_seconds, rng.uniform(0, DURATION_SECONDS)), client, answer)
                for answer in rng.sample(_list_form_values(sheet, student, data), answers_per_student)
            ]
        latencies, codes = zip(*_send_posts(sorted(posts, key=lambda post: post[0])), strict=True)
    percentiles = quantiles(latencies, n=100)
    counts = (len(posts), sum(code != 200 for code in codes), len(read_attempts(directory)))
    return [*map(str, counts), *map(format_milliseconds, (percentiles[49], percentiles[94], max(latencies)))]


def _send_posts(posts):
    """Measure from when each post was scheduled, so that a slow server cannot slow the arrivals."""
    start = time.perf_counter()

    def send_post(offset_seconds, client, answer):
        try:
            code = client.submit(*answer)["code"]
        except OSError:
            code = None
        return time.perf_counter() - start - offset_seconds, code

    with ThreadPoolExecutor(100) as executor:
        futures = []
        for post in posts:
            time.sleep(max(0, start + post[0] - time.perf_counter()))
            futures.append(executor.submit(send_post, *post))
    return [future.result() for future in futures]


def _list_form_values(sheet, student, data):
    entries = parse_answer_file(data, sheet.exercise_ids).entries
    return [
        (instance.id, build_form_value(instance, entries[instance.id]))
        for instance in sheet.get_instance(student).exercises
        if instance.id in entries
    ]

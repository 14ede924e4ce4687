"""Prints the benchmarks as Markdown tables: `python -m tests.benchmarks [SECTION...]`."""

import argparse
import compileall
import random
import tempfile
from pathlib import Path

from tests.benchmarks import kinds, throughput
from tests.benchmarks.comparison import FULL_SIZE, QUICK_SIZE, compare_with_revision
from tests.benchmarks.console import benchmark_console
from tests.benchmarks.lti import benchmark_lti
from tests.benchmarks.page import benchmark_page
from tests.benchmarks.server import benchmark_server
from tests.benchmarks.timing import PROJECT_DIRECTORY

SECTIONS = {
    "classes": throughput.benchmark_classes,
    "variants": throughput.benchmark_variants,
    "papers": throughput.benchmark_papers,
    "scale": throughput.benchmark_scale,
    "cold": throughput.benchmark_cold_start,
    "server": benchmark_server,
    "page": benchmark_page,
    "lti": benchmark_lti,
    "console": benchmark_console,
    "api": kinds.benchmark_api,
    "interfaces": kinds.benchmark_interfaces,
}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="default: all")
    parser.add_argument("--baseline", type=Path, help="a script to compare with, run as `SCRIPT DIRECTORY`")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a random one")
    parser.add_argument("--revision", metavar="REV", help="compare the working tree with this git revision")
    parser.add_argument("--quick", action="store_true", help="with --revision: smaller classes, fewer rounds")
    options = parser.parse_args()
    if options.revision and (options.sections or options.baseline):
        parser.error("--revision cannot be combined with sections or --baseline")
    if options.quick and not options.revision:
        parser.error("--quick requires --revision")
    return options


def main():
    options = parse_options()
    print(f"Seed {options.seed}")
    if options.revision:
        size = QUICK_SIZE if options.quick else FULL_SIZE
        with tempfile.TemporaryDirectory() as scratch:
            compare_with_revision(options.revision, Path(scratch), random.Random(options.seed), size)
        return
    # pip compiles what it installs, but not an editable checkout.
    for package_directory in ("grader", "plugins"):
        compileall.compile_dir(PROJECT_DIRECTORY / package_directory, quiet=1)
    for section in options.sections or SECTIONS:
        with tempfile.TemporaryDirectory() as scratch:
            SECTIONS[section](Path(scratch), random.Random(options.seed), options.baseline)


if __name__ == "__main__":
    main()

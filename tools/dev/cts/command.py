"""The options of ./dev cts, and the choice of what to run and what to take from an earlier run."""

import argparse
import hashlib
import json
import os
import shlex
import shutil
import sys
from pathlib import Path

from building import build
from cts.case_list import read_case_list
from cts.report import Progress, print_failures, print_groups
from cts.results import Journal, Result
from cts.runner import Runner
from loader import driver_environment
from project import (
    BUILD,
    DevError,
    core_count,
    positive_integer,
    report_totals,
)

DEQP_OPTIONS = [
    "--deqp-log-images=disable",
    "--deqp-log-shader-sources=disable",
    "--deqp-log-decompiled-spirv=disable",
    "--deqp-shadercache=disable",
]

# The beginnings of the variables that choose or change a driver or a device.
SETUP_VARIABLES = (
    *("SCORIA_", "VK_", "LD_", "SHIM", "PEER_"),
    *("MESA_", "RADV_", "ACO_", "AMDGPU_", "NVK_", "NOUVEAU_"),
)
DEFAULT_TIMEOUT_S = 120

# Other commands keep copies of their own under the build folder, which a run does not use.
LIBRARIES = ["icd/libvulkan_scoria.so", "libscoria_model.so", "libscoria_model_preload.so"]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def deqp_command(program: str, prefix: str) -> list[str]:
    found = shutil.which(os.path.abspath(program)) or shutil.which(program)
    if not found:
        raise DevError(f"{program} is not a program; name the CTS's deqp-vk")

    try:
        prefix_words = shlex.split(prefix)
    except ValueError as error:
        raise DevError(f"--prefix {prefix}: {error}") from error

    deqp = Path(found).resolve()
    return [*prefix_words, str(deqp), f"--deqp-archive-dir={deqp.parent}", *DEQP_OPTIONS]


def describe_choices(command: list[str], environment: dict[str, str]) -> str:
    """Changes when the user asks for another deqp-vk, driver or device."""
    variables = sorted(item for item in environment.items() if item[0].startswith(SETUP_VARIABLES))
    return digest([command, variables])


def describe_programs(command: list[str], environment: dict[str, str]) -> str:
    """Changes when the driver, the model, deqp-vk or a prefix command is rebuilt."""
    named = [Path(word) for word in [*command, environment.get("SHIM", "")]]
    files = [*(BUILD / library for library in LIBRARIES), *named]
    states = [file.stat() for file in files if os.path.isfile(file)]
    return digest([(state.st_size, state.st_mtime_ns) for state in states])


def select_cases(cases: list[str], journal: Journal, only_failed: bool) -> list[str]:
    """The cases to report on; those that are not in `journal.current` have yet to run."""
    if not only_failed:
        return cases

    if not any(case in journal.latest for case in cases):
        raise DevError("--failed needs an earlier run of these cases with the same settings")

    failed = [case for case in cases if case in journal.latest and not journal.latest[case].passed]
    for case in failed:
        journal.current.pop(case, None)

    return failed


def run_missing(
    cases: list[str],
    journal: Journal,
    command: list[str],
    folder: Path,
    arguments: argparse.Namespace,
) -> None:
    earlier = [journal.current[case] for case in cases if case in journal.current]
    if earlier:
        print(f"Resuming: {len(earlier)} results are known; --fresh forgets them.", file=sys.stderr)

    progress = Progress(len(cases), earlier)

    def on_result(result: Result) -> None:
        journal.add(result)
        progress.add(result)

    runner = Runner(command, driver_environment(), arguments.timeout, folder, on_result)
    runner.run([case for case in cases if case not in journal.current], arguments.jobs)


def cts_command(arguments: argparse.Namespace) -> int:
    cases = read_case_list(arguments.list)
    command = deqp_command(arguments.deqp_vk, arguments.prefix)
    environment = driver_environment()
    if not arguments.no_build:
        build(quiet=True)

    choices = describe_choices(command, environment)
    programs = describe_programs(command, environment)
    folder = arguments.output or BUILD / "cts" / f"{arguments.list.stem}-{choices}"
    folder.mkdir(parents=True, exist_ok=True)

    with (folder / "results.jsonl").open("a+", encoding="utf-8") as file:
        journal = Journal(file, f"{choices}-{programs}")
        if arguments.fresh:
            journal.clear()

        cases = select_cases(cases, journal, arguments.failed)
        if not cases:
            print("No case failed in the earlier runs.")
            return 0

        run_missing(cases, journal, command, folder, arguments)

    results = [journal.current[case] for case in cases]
    print_failures(results, folder)
    print_groups(results)
    if programs != describe_programs(command, environment):
        raise DevError(
            "the driver or deqp-vk was rebuilt during the run, so these totals are mixed"
        )

    passed = sum(result.passed for result in results)
    return report_totals(passed, len(results) - passed)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("deqp_vk", metavar="DEQP_VK", help="the CTS's program")
    parser.add_argument("list", metavar="LIST", type=Path, help="a file with one case a line")
    parser.add_argument(
        "-j",
        "--jobs",
        type=positive_integer,
        default=core_count(),
        help="processes at a time (default: %(default)s)",
    )
    parser.add_argument(
        "--timeout",
        type=positive_integer,
        default=DEFAULT_TIMEOUT_S,
        metavar="SECONDS",
        help="the limit for one case (default: %(default)s)",
    )
    parser.add_argument(
        "--prefix", default="", metavar="COMMAND", help="start deqp-vk through this command"
    )
    parser.add_argument(
        "--output", type=Path, metavar="FOLDER", help="for results and logs (default: in build/cts)"
    )
    parser.add_argument("--no-build", action="store_true", help="use the build as it is")

    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--fresh", action="store_true", help="forget earlier results")
    earlier.add_argument("--failed", action="store_true", help="run only what failed last time")
    parser.set_defaults(command=cts_command)

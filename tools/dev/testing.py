"""./dev test and ./dev sanitize: run meson's test programs, and count the tests inside them."""

import argparse
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import packages
from building import build
from project import BUILD, ROOT, DevError, core_count, environment_without_settings, report_totals

SANITIZED_BUILD = ROOT / "build-sanitize"
SANITIZER_OPTIONS = [
    "-Db_sanitize=address,undefined",
    "-Db_lundef=false",
    "-Dc_args=-fno-sanitize-recover=all",
    "-Doptimization=1",
]

THREAD_BUILD = ROOT / "build-threads"
THREAD_OPTIONS = ["-Db_sanitize=thread", "-Db_lundef=false", "-Doptimization=1"]

# What the meson suite `threads` needs.
THREAD_TARGETS = [
    "icd/libvulkan_scoria.so",
    "libscoria_model.so",
    "tests/vulkan/process/test_threads",
]

SHOWN_LINES = 40


@dataclass
class Outcome:
    passed: int
    failures: list[str]


def read_tap(output: str, program_result: str) -> Outcome:
    """A skipped test fails, and so does a program that ends badly or runs no tests."""
    lines = re.findall(r"^(?:not )?ok\b.*", output, re.MULTILINE)
    failures = [line for line in lines if re.search(r"^not|#\s*(skip|todo)", line, re.IGNORECASE)]
    passed = len(lines) - len(failures)

    if not failures and (program_result != "OK" or not passed):
        failures.append(f"the program ended with {program_result} after {passed} tests")

    return Outcome(passed, failures)


def check_names(folder: Path, names: list[str]) -> None:
    """Meson passes over a name that matches nothing, so long as another matches."""
    listing = (folder / "meson-info" / "intro-tests.json").read_text(encoding="utf-8")
    known = sorted(test["name"] for test in json.loads(listing))
    for name in names:
        if name not in known:
            raise DevError(f"no test program is named '{name}'; there are: {', '.join(known)}")


def run_tests(folder: Path, names: list[str], options: list[str]) -> int:
    check_names(folder, names)
    log = folder / "meson-logs" / "testlog.json"
    log.unlink(missing_ok=True)

    environment = environment_without_settings()
    command = ["meson", "test", "-C", str(folder), "--no-rebuild", "--num-processes"]
    subprocess.call([*command, str(core_count()), *options, *names], env=environment)
    if not log.exists():
        raise DevError("meson ran no tests")

    passed = 0
    failed = 0
    for line in log.read_text(encoding="utf-8").splitlines():
        program = json.loads(line)
        outcome = read_tap(program["stdout"], program["result"])
        passed += outcome.passed
        failed += len(outcome.failures)

        if outcome.failures:
            remarks = re.findall(r"^#.*", program["stdout"], re.MULTILINE)
            errors = program.get("stderr", "").splitlines()
            print(f"\n{program['name']} failed:")
            print(*outcome.failures, *(remarks + errors)[:SHOWN_LINES], sep="\n")

    return report_totals(passed, failed)


def test_command(arguments: argparse.Namespace) -> int:
    packages.install(packages.TEST)
    build()
    return run_tests(BUILD, arguments.programs, [])


def sanitize_command(arguments: argparse.Namespace) -> int:
    packages.install(packages.TEST)
    if arguments.threads:
        build(THREAD_BUILD, THREAD_OPTIONS, targets=THREAD_TARGETS)
        return run_tests(THREAD_BUILD, arguments.programs, ["--suite", "threads"])

    build(SANITIZED_BUILD, SANITIZER_OPTIONS)
    return run_tests(SANITIZED_BUILD, arguments.programs, ["--no-suite", "unsanitized"])


def add_selection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("programs", nargs="*", metavar="NAME", help="only these test programs")


def configure_test(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    parser.set_defaults(command=test_command)


def configure_sanitize(parser: argparse.ArgumentParser) -> None:
    add_selection(parser)
    parser.add_argument(
        "--threads", action="store_true", help="run the tests of threads under ThreadSanitizer"
    )
    parser.set_defaults(command=sanitize_command)

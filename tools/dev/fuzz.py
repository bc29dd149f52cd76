"""./dev fuzz: builds the fuzzers of tests/fuzz, seeds them and runs them, one after another."""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import packages
from building import build
from project import (
    BUILD,
    ROOT,
    DevError,
    environment_without_settings,
    positive_integer,
    report_totals,
    run_quietly,
)
from testing import SANITIZER_OPTIONS

FOLDER = BUILD / "fuzz"
INSTRUMENTED = FOLDER / "build"
SOURCES = ROOT / "tests" / "fuzz"
DRIVER = "icd/libvulkan_scoria.so"

# The seeds and the model come from the ordinary build, which is faster.
SEEDING_TARGETS = [
    DRIVER,
    "libscoria_model.so",
    "layers/libVkLayer_scoria_capture.so",
    "tests/fuzz/cache_seeds",
    "tests/random/random-programs",
    "tests/vulkan/test_vulkan",
    "tools/scoria/scoria",
]

# With the pattern, a local variable that is read before it is set does harm every time.
COMPILER_FLAGS = "-fno-sanitize-recover=all -gline-tables-only -ftrivial-auto-var-init=pattern"

HANG_S = 60
MEMORY_MIB = 2048
ONE_ALLOCATION_MIB = 1024
SHOWN_LINES = 20


@dataclass(frozen=True)
class Fuzzer:
    max_input_bytes: int
    parser: str  # matches the files whose coverage is reported


FUZZERS = {
    "ir_text": Fuzzer(3000, r"compiler/ir/(parse|print|validate)\.c"),
    "cache": Fuzzer(8192, r"icd/vk/(binary|pipeline_cache)\.c|compiler/stored\.c"),
    "capture": Fuzzer(12000, r"from_json\.c|scoria/(adapt|bounds|capture|check|json_file)\.c"),
    "spirv": Fuzzer(24000, r"compiler/spirv/"),
}


@dataclass
class Record:
    """What a fuzzer has done since its last finding."""

    cpu_s: float = 0
    executions: int = 0


def prepare(names: list[str], seeds: Path) -> None:
    packages.install(packages.FUZZ)
    build(quiet=True, targets=SEEDING_TARGETS)

    os.environ["CC"] = "clang"
    options = [*SANITIZER_OPTIONS, "-Dfuzz=true", "-Ddebug=false"]
    options.append(f"-Dc_args={COMPILER_FLAGS}")
    build(INSTRUMENTED, options, targets=[DRIVER, *(f"tests/fuzz/{name}" for name in names)])

    path = os.pathsep.join(map(str, [Path(__file__).parent, ROOT / "tests"]))
    variables = {"BUILD_FOLDER": str(BUILD), "PYTHONPATH": path}
    run_quietly([sys.executable, "-B", SOURCES / "seeds.py", seeds, *names], os.environ | variables)


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    """This works until the process has been waited for."""
    fields = Path(f"/proc/{process.pid}/stat").read_text("utf-8").rpartition(")")[2].split()
    user, system = fields[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def stop_after(process: subprocess.Popen[bytes], limit_s: float) -> float:
    """Returns the CPU time that it had by then. The limit that libFuzzer offers is wall time."""
    used_s = 0.0
    try:
        while process.poll() is None and (used_s := cpu_seconds(process)) < limit_s:
            time.sleep(1)
    finally:
        process.send_signal(signal.SIGUSR1)
        process.wait()
    return used_s


def command_line(name: str, corpus: Path, seeds: Path, arguments: argparse.Namespace) -> list[str]:
    options = {
        "artifact_prefix": f"{FOLDER / name}/",
        "max_len": FUZZERS[name].max_input_bytes,
        "timeout": HANG_S,
        "report_slow_units": HANG_S,
        "rss_limit_mb": MEMORY_MIB,
        "malloc_limit_mb": ONE_ALLOCATION_MIB,
        "close_fd_mask": 3,  # the driver's messages; running the input again shows them
        "print_final_stats": 1,
        "print_coverage": 1,
        "print_funcs": 0,
        "entropic": 0,  # its bookkeeping would take a third of the time
        "seed": arguments.seed or 0,
        "runs": arguments.runs or -1,
    }
    folders = [corpus, seeds / name, SOURCES / "findings" / name]
    return [
        str(INSTRUMENTED / "tests" / "fuzz" / name),
        *(f"-{key}={value}" for key, value in options.items()),
        *(str(folder) for folder in folders if folder.exists()),
    ]


def coverage(log: str, pattern: str) -> str:
    """Edges have no useful total: each check of a sanitizer adds one that must not be taken."""
    functions = re.findall(r"^(?:UN)?COVERED_FUNC: .* edges: (\d+)/.* (\S+)$", log, re.MULTILINE)
    edges = [int(count) for count, file in functions if re.search(pattern, file)]
    everywhere = sum(int(count) for count, _ in functions)
    return (
        f"{sum(map(bool, edges))} of the parser's {len(edges)} functions, "
        f"{sum(edges)} edges in them and {everywhere} in all"
    )


def report(name: str, log: str, used_s: float, status: int) -> None:
    path = FOLDER / name / "record.json"
    if status != 0:
        path.unlink(missing_ok=True)
        after_progress = re.split(r"^(?:#\d|INFO: ).*\n", log, flags=re.MULTILINE)[-1]
        print(*after_progress.splitlines()[:SHOWN_LINES], sep="\n")
        print(f"{name}: FAILED after {used_s:.0f} s; the input and the log are in {path.parent}")
        return

    record = Record(**json.loads(path.read_bytes())) if path.exists() else Record()
    record.cpu_s += used_s
    record.executions += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", log)))
    path.write_text(json.dumps(asdict(record)), "utf-8")

    print(
        f"{name}: {record.cpu_s / 60:.1f} CPU-minutes and {record.executions} executions since",
        f"its last finding; {coverage(log, FUZZERS[name].parser)}",
        flush=True,
    )


def run(name: str, scratch: Path, arguments: argparse.Namespace) -> bool:
    """With a seed it starts from nothing but the tests, so that it can be repeated."""
    corpus = scratch / f"{name}-corpus" if arguments.seed else FOLDER / name / "corpus"
    log = FOLDER / name / "log"
    for folder in (corpus, log.parent):
        folder.mkdir(parents=True, exist_ok=True)

    environment = environment_without_settings() | {
        "FUZZ_CAPTURE": str(scratch / "subjects"),
        "LD_LIBRARY_PATH": str(BUILD),
        "SCORIA_MODEL_THREADS": "1",
        "TMPDIR": str(scratch),
        "UBSAN_OPTIONS": "print_stacktrace=1",
    }

    with log.open("wb") as output:
        command = command_line(name, corpus, scratch, arguments)
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        used_s = stop_after(process, float("inf") if arguments.runs else 60 * arguments.minutes)

    report(name, log.read_text("utf-8", "replace"), used_s, process.returncode)
    return process.returncode == 0


def fuzz_command(arguments: argparse.Namespace) -> int:
    names = list(dict.fromkeys(arguments.names or FUZZERS))
    for name in names:
        if name not in FUZZERS:
            raise DevError(f"no fuzzer is named '{name}'; there are: {', '.join(FUZZERS)}")

    with tempfile.TemporaryDirectory(prefix="scoria-fuzz-") as scratch:
        prepare(names, Path(scratch))
        passed = sum(run(name, Path(scratch), arguments) for name in names)
    return report_totals(passed, len(names) - passed)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(FUZZERS))
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=positive_integer, default=1, help="of CPU time for each")
    length.add_argument("--runs", type=positive_integer, help="so many inputs for each instead")
    parser.add_argument("--seed", type=positive_integer, help="fixes the inputs; keeps no corpus")
    parser.set_defaults(command=fuzz_command)

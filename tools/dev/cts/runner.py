"""Spreads cases over processes of deqp-vk, and starts a new one wherever one stops short."""

import contextlib
import hashlib
import math
import re
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock

from cts.process import Process
from cts.results import NOT_STARTED, Result
from project import DevError

# Neighbours in a sorted list share the groups that deqp-vk must build, so batches are long.
MAX_BATCH_CASES = 500
BATCHES_PER_JOB = 4

# If this many processes end before any case has run, deqp-vk or the driver does not work at all.
MAX_FAILED_STARTS = 3
MAX_FILE_STEM = 200
SHOWN_LINES = 20


def failure_log(folder: Path, case: str) -> Path:
    if len(case) > MAX_FILE_STEM:
        case = f"{case[:MAX_FILE_STEM]}-{hashlib.sha256(case.encode()).hexdigest()[:12]}"

    return folder / "failures" / f"{case}.txt"


def qpa_sections(log: Path) -> dict[str, str]:
    """The part of deqp-vk's own log that belongs to each case."""
    text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    parts = re.split(r"^#beginTestCaseResult (\S+)$", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@dataclass
class Runner:
    command: list[str]
    environment: dict[str, str]
    timeout_s: int
    folder: Path
    on_result: Callable[[Result], None]  # never called from two threads at once

    stop: Event = field(default_factory=Event)
    lock: Lock = field(default_factory=Lock)
    any_started: bool = False
    failed_starts: int = 0

    def record(self, result: Result, output: list[str]) -> None:
        log = failure_log(self.folder, result.case)
        if result.passed:
            log.unlink(missing_ok=True)
        else:
            lines = [f"{result.status}: {result.detail}", *output]
            log.write_text("\n".join(lines) + "\n", encoding="utf-8")

        with self.lock:
            self.on_result(result)

    def record_failed_start(self, case: str, process: Process) -> None:
        with self.lock:
            self.failed_starts += 1
            hopeless = not self.any_started and self.failed_starts >= MAX_FAILED_STARTS

        if hopeless:
            output = "\n".join(process.output[-SHOWN_LINES:])
            raise DevError(f"deqp-vk starts no case ({process.ending()}):\n{output}".rstrip())

        self.record(Result(case, NOT_STARTED, process.ending()), process.output)

    def run_process(self, cases: list[str], scratch: Path) -> list[str]:
        """Settles at least one case, and returns those that are left."""
        case_list = scratch / "cases.txt"
        log = scratch / "log.qpa"
        case_list.write_text("\n".join(cases) + "\n", encoding="utf-8")
        files = [f"--deqp-caselist-file={case_list}", f"--deqp-log-filename={log}"]

        results = {}
        process = Process([*self.command, *files], self.environment, self.timeout_s, self.stop)
        with contextlib.closing(process):
            for result, output in process.results():
                self.any_started = True
                if result.case in cases:
                    results[result.case] = result
                    self.record(result, output)

        for case, section in qpa_sections(log).items():
            if case in results and not results[case].passed:
                with failure_log(self.folder, case).open("a", encoding="utf-8") as file:
                    file.write(section)

        left = [case for case in cases if case not in results]
        if process.reached_list_end:
            for case in left:
                self.record(Result(case, "Missing", "this deqp-vk has no such case"), [])
            return []

        if not results:
            self.record_failed_start(left.pop(0), process)

        return left

    def run_batch(self, cases: list[str]) -> None:
        while cases and not self.stop.is_set():
            with tempfile.TemporaryDirectory(prefix="scoria-cts-") as scratch:
                cases = self.run_process(cases, Path(scratch))

    def run(self, cases: list[str], jobs: int) -> None:
        (self.folder / "failures").mkdir(exist_ok=True)
        batch_count = 1 if jobs == 1 else jobs * BATCHES_PER_JOB
        size = max(1, min(MAX_BATCH_CASES, math.ceil(len(cases) / batch_count)))
        batches = [cases[first : first + size] for first in range(0, len(cases), size)]

        with ThreadPoolExecutor(jobs) as pool:
            try:
                for future in as_completed([pool.submit(self.run_batch, each) for each in batches]):
                    future.result()
            finally:
                self.stop.set()

"""One process of deqp-vk: follows its output case by case until it ends, crashes or hangs."""

import contextlib
import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Iterator
from threading import Event

from cts.results import Result
from project import MODEL_FAULT, Command

CASE_START = re.compile(r"Test case '(.+)'\.\.$")
CASE_END = re.compile(
    r"  (Pass|Fail|QualityWarning|CompatibilityWarning|NotSupported|ResourceError|InternalError"
    r"|Crash|Timeout|Waiver|DeviceLost) \((.*?)\)?$"
)

# deqp-vk also says that it is done when it gives up, as after a lost device.
LIST_END = "DONE!"
GAVE_UP = "Test run was ABORTED!"

# Outside a case deqp-vk builds its tree of tests, which takes longer than most cases do.
TIMEOUTS_OUTSIDE_A_CASE = 5
POLL_S = 0.2
READ_SIZE_B = 1 << 16


class StoppedError(Exception):
    """The whole run is ending."""


class Process:
    def __init__(self, command: Command, environment: dict[str, str], timeout_s: int, stop: Event):
        self.timeout_s = timeout_s
        self.stop = stop
        self.deadline = time.monotonic() + timeout_s * TIMEOUTS_OUTSIDE_A_CASE
        self.timed_out = False
        self.reached_list_end = False

        self.case = ""
        self.verdict: Result | None = None
        self.output: list[str] = []  # since the case began

        self.child = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )

    def close(self) -> None:
        """Ends the process and whatever a prefix command started."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.child.pid, signal.SIGKILL)

        self.child.wait()
        if self.child.stdout:
            self.child.stdout.close()

    def lines(self) -> Iterator[str]:
        """Ends when the process does, or at the deadline."""
        assert self.child.stdout
        pipe = self.child.stdout.fileno()
        pending = b""

        while time.monotonic() < self.deadline:
            if self.stop.is_set():
                raise StoppedError

            if not select.select([pipe], [], [], POLL_S)[0]:
                continue

            if data := os.read(pipe, READ_SIZE_B):
                *lines, pending = (pending + data).split(b"\n")
                yield from (line.decode(errors="replace") for line in lines)
                continue

            with contextlib.suppress(subprocess.TimeoutExpired):
                self.child.wait(POLL_S)
                break
        else:
            self.timed_out = True

        yield pending.decode(errors="replace")

    def ending(self) -> str:
        if self.timed_out:
            return "stopped at the time limit"
        if self.child.returncode < 0:
            return signal.strsignal(-self.child.returncode) or "killed"

        return f"exit status {self.child.returncode}"

    def died(self) -> bool:
        """deqp-vk itself exits with 1 when a case has failed."""
        return self.child.returncode not in (0, 1)

    def result(self, is_last: bool) -> Result:
        """The verdict on the current case, given all that was written until the next one began."""
        fault = next((line for line in self.output if MODEL_FAULT in line), None)

        if not self.verdict or (is_last and self.died()):
            detail = self.ending() + (f" after {self.verdict.status}" if self.verdict else "")
            return Result(self.case, "Timeout" if self.timed_out else "Crash", fault or detail)

        return Result(self.case, "ModelFault", fault) if fault else self.verdict

    def results(self) -> Iterator[tuple[Result, list[str]]]:
        """Each case's result and output."""
        for line in self.lines():
            if start := CASE_START.search(line):
                if self.case:
                    result = self.result(is_last=False)
                    yield result, self.output

                    # The cases of a process share a device, which is now lost.
                    if result.status in ("ModelFault", "DeviceLost"):
                        return

                self.case, self.verdict, self.output = start[1], None, []
                self.deadline = time.monotonic() + self.timeout_s
            elif self.case and (end := CASE_END.search(line)):
                self.verdict = Result(self.case, end[1], end[2])
                self.deadline = time.monotonic() + self.timeout_s * TIMEOUTS_OUTSIDE_A_CASE

            if line in (LIST_END, GAVE_UP):
                self.reached_list_end = line == LIST_END

            self.output.append(line)

        if self.case:
            yield self.result(is_last=True), self.output

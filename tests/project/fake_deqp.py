#!/usr/bin/env python3
"""Stands in for deqp-vk. The last part of a case's name, up to a dash, says what the case does."""

import os
import signal
import sys
import time
from pathlib import Path

STATUSES = {
    "fail": "Fail",
    "lost": "DeviceLost",
    "warn": "QualityWarning",
    "unsupported": "NotSupported",
}


def main():
    options = dict(argument.split("=", 1) for argument in sys.argv[1:])
    cases = Path(options["--deqp-caselist-file"]).read_text().split()
    kinds = {case: case.rpartition(".")[2].partition("-")[0] for case in cases}
    log = Path(options["--deqp-log-filename"]).open("w", buffering=1)  # noqa: SIM115
    sys.stdout.reconfigure(line_buffering=True)
    device_lost = False

    if os.environ.get("FAKE_BROKEN"):
        sys.exit("FATAL ERROR: no Vulkan device")

    for case, kind in kinds.items():
        if kind == "absent":
            continue
        if kind == "unbuildable":
            os.kill(os.getpid(), signal.SIGKILL)

        print(f"\nTest case '{case}'..")
        log.write(f"#beginTestCaseResult {case}\n<Text>the log of {kind}</Text>\n")
        with Path(os.environ["FAKE_RUNS"]).open("a") as runs:
            runs.write(f"{case}\n")

        if kind == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if kind == "hang" and not os.environ.get("FAKE_FIXED"):
            time.sleep(600)
        if kind == "fault":
            print("scoria: model fault: unmapped-address", file=sys.stderr)

        status = "Fail" if device_lost else STATUSES.get(kind, "Pass")
        print(f"  {'Pass' if os.environ.get('FAKE_FIXED') else status} (its\ndescription)")
        device_lost |= kind == "fault"
        if kind == "lost":
            sys.exit("\nDONE!\nTest run was ABORTED!")

    print("\nDONE!")
    if "teardown" in kinds.values():
        os.kill(os.getpid(), signal.SIGKILL)


main()

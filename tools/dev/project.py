"""Where things are, and what every command needs: running programs and reporting totals."""

import argparse
import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
MODEL_PRELOAD = BUILD / "libscoria_model_preload.so"

# How the model's report of a fault begins.
MODEL_FAULT = "scoria: model fault"

Command = Sequence[str | Path]


class DevError(Exception):
    """Ends a command with one message and no traceback."""


def cache_folder() -> Path:
    """Holds what is slow to fetch or compute, and does not depend on the checkout."""
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("SCORIA_DEV_CACHE") or user_cache / "scoria-dev").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def core_count() -> int:
    return len(os.sched_getaffinity(0))


def environment_without_settings() -> dict[str, str]:
    """The user's choice of device or debugging switches must not change what is tested."""
    return {name: text for name, text in os.environ.items() if not name.startswith("SCORIA_")}


def capture(
    command: Command,
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
    text_in: str = "",
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        env=environment,
        cwd=folder,
        input=text_in,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def run_quietly(command: Command, environment: Mapping[str, str] | None = None) -> str:
    """Returns a program's standard output, and shows what it wrote only if it fails."""
    result = capture(command, environment)
    if result.returncode != 0:
        words = shlex.join(map(str, command))
        raise DevError(f"{words} failed:\n{result.stdout}{result.stderr}".rstrip())

    return result.stdout


def report_totals(passed: int, failed: int) -> int:
    """Prints a command's last line and returns its exit status. Checking nothing is no success."""
    print(f"{passed} passed, {failed} failed", flush=True)
    return 0 if passed and not failed else 1


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")

    return int(text)

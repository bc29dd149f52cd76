"""./dev run and ./dev demo."""

import argparse
import os
import signal
import sys
from typing import NoReturn

import packages
from building import build
from loader import driver_environment
from project import BUILD, DevError


def become(command: list[str]) -> NoReturn:
    """Replaces this process, so that output, signals and the exit status are the program's own."""
    # Python ignores these, and an ignored signal stays ignored in the new program.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    sys.stdout.flush()

    try:
        os.execvpe(command[0], command, driver_environment())
    except OSError as error:
        raise DevError(f"cannot run {command[0]}: {error.strerror}") from error


def run_command(arguments: argparse.Namespace) -> NoReturn:
    words = arguments.program[1:] if arguments.program[:1] == ["--"] else arguments.program
    if not words:
        raise DevError("name a program, as in: ./dev run vulkaninfo")

    build(quiet=True)
    become(words)


def demo_command(_: argparse.Namespace) -> NoReturn:
    packages.install(packages.DEMO)
    build()
    become([str(BUILD / "tools" / "demo" / "demo"), str(BUILD / "demo.png")])


def configure_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("program", nargs=argparse.REMAINDER, help="the program and its arguments")
    parser.set_defaults(command=run_command)


def configure_demo(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(command=demo_command)

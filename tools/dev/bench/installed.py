"""Checks the installed Scoria, as an ordinary user who cannot see the checkout.

Run it as root. An argument names the tool, if that is not on the path.
"""

import contextlib
import json
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import packages
from bench import llama, vkcube
from bench.drivers import Driver
from bench.reference import llama_prefix
from bench.x_server import x_server
from project import ROOT, DevError, report_totals

AS_NOBODY = ["setpriv", "--reuid", "nobody", "--regid", "nogroup", "--clear-groups"]


@contextlib.contextmanager
def hidden_checkout() -> Iterator[None]:
    mode = ROOT.stat().st_mode
    ROOT.chmod(stat.S_IRWXU)
    try:
        yield
    finally:
        ROOT.chmod(mode)


def ordinary_user(home: Path, tool: str, display: str) -> Driver:
    shutil.chown(home, "nobody")
    environment = {"PATH": os.defpath, "HOME": str(home), "DISPLAY": display}
    return Driver("the installed Scoria", [*AS_NOBODY, tool, "run"], environment, is_counted=False)


def check_vulkaninfo(user: Driver, home: Path) -> bool:
    return "(Scoria)" in user.run(["--gpu", "navi21", "vulkaninfo"], home).output


def has_both_outputs(home: Path, name: str, category: str) -> bool:
    events = json.loads((home / f"{name}.json").read_bytes())
    pipelines = list((home / name / "pipelines").glob("*.json"))
    return bool(pipelines) and any(event["cat"] == category for event in events)


def layer_options(name: str) -> list[str]:
    return ["--capture", name, "--trace", f"{name}.json"]


def check_vkcube(user: Driver, home: Path) -> bool:
    user.run(["--gpu", "navi21", *layer_options("cube"), *vkcube.COMMAND], home)
    return has_both_outputs(home, "cube", "render pass")


def check_llama(user: Driver, home: Path) -> bool:
    """The user gets copies of the program and its model, since root's cache is closed."""
    shutil.copytree(llama_prefix(), home / "llama", symlinks=True)
    model = llama.make_models()[0]
    copy = shutil.copytree(model.parent, home / "model") / model.name
    with_layers = Driver(
        user.name,
        [*user.prefix, "--gpu", "ga104", *layer_options(str(home / "llama-run"))],
        user.environment,
        is_counted=False,
    )

    run = llama.run_llama(copy, with_layers, home / "llama")
    return llama.is_right(model, user, run) and has_both_outputs(home, "llama-run", "dispatch")


def passes(check: Callable[[Driver, Path], bool], user: Driver, home: Path) -> bool:
    try:
        right = check(user, home)
    except (DevError, OSError) as error:
        print(error)
        right = False

    print(f"{check.__name__.removeprefix('check_')}: {'runs' if right else 'FAILED'}", flush=True)
    return right


def main() -> int:
    packages.install(vkcube.PACKAGES)

    with x_server() as server, tempfile.TemporaryDirectory() as folder, hidden_checkout():
        home = Path(folder)
        user = ordinary_user(home, sys.argv[1] if sys.argv[1:] else "scoria", server.display)
        checks = [check_vulkaninfo, check_vkcube, check_llama]
        verdicts = [passes(check, user, home) for check in checks]

    return report_totals(verdicts.count(True), verdicts.count(False))


if __name__ == "__main__":
    sys.exit(main())

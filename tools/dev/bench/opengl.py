"""Runs OpenGL through Zink: glmark2's checks beside the peer, and piglit's compute tests."""

import re
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import packages
from bench.devices import Device
from bench.drivers import Driver, Work, lavapipe, print_work, scoria_and_peer
from bench.x_server import x_server
from project import MODEL_FAULT, capture

PIGLIT = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), "piglit")
SHADER_RUNNER = PIGLIT / "bin" / "shader_runner"
COMPUTE_TESTS = PIGLIT / "tests" / "spec" / "arb_compute_shader" / "execution"
GLMARK2_PACKAGES = {
    "glmark2-x11": "glmark2",
    "libgl1-mesa-dri": str(PIGLIT.with_name("dri") / "zink_dri.so"),
}
PACKAGES = GLMARK2_PACKAGES | {"piglit": str(SHADER_RUNNER)}

ZINK = {
    "MESA_LOADER_DRIVER_OVERRIDE": "zink",
    "GALLIUM_DRIVER": "zink",
    "LIBGL_KOPPER_DRI2": "1",
    "MESA_SHADER_CACHE_DISABLE": "true",
}
# Zink takes a device of the CPU type if it is asked for software, and then no other.
SOFTWARE = {"LIBGL_ALWAYS_SOFTWARE": "1"}
LOWEST_VERSION = (4, 5)


@dataclass
class Validation:
    version: tuple[int, ...]  # of OpenGL
    passed: set[str]  # scenes
    work: Work


def run_glmark2(driver: Driver) -> Validation:
    """Draws the first frame of each scene, so the work does not depend on the clock."""
    finished = driver.run(["glmark2", "--validate", "--off-screen"])
    version = re.search(r"GL_VERSION: +(\d+)\.(\d+)", finished.output)
    passed = re.findall(r"^(.*): Validation: Success$", finished.output, re.MULTILINE)
    numbers = tuple(map(int, version.groups())) if version else ()
    return Validation(numbers, set(passed), finished.work)


def is_right(driver: Driver, run: Validation, expected: set[str]) -> bool:
    print(
        f"glmark2 on {driver.name}: OpenGL {'.'.join(map(str, run.version))}, "
        f"{len(run.passed & expected)} of the {len(expected)} scenes that lavapipe passes",
        flush=True,
    )
    for scene in sorted(expected - run.passed):
        print(f"FAILED: {scene}")

    return run.version >= LOWEST_VERSION and bool(expected) and expected <= run.passed


def check_glmark2(drivers: list[Driver], reference: Driver) -> list[bool]:
    expected = run_glmark2(reference).passed
    verdicts = []
    works = []

    for driver in drivers:
        run = run_glmark2(driver)
        verdicts.append(is_right(driver, run, expected))
        works.append(run.work)

    print_work("glmark2", drivers, works)
    return verdicts


def check_piglit(driver: Driver) -> bool:
    tests = sorted(COMPUTE_TESTS.glob("*.shader_test*"))
    failed = 0

    for test in tests:
        result = capture(driver.command([SHADER_RUNNER, test, "-auto", "-fbo"]), driver.environment)
        if '"result": "pass"' not in result.stdout or MODEL_FAULT in result.stderr:
            print(f"FAILED: {test.name}", flush=True)
            failed += 1

    print(f"piglit: {len(tests) - failed} of {len(tests)} compute tests pass", flush=True)
    return bool(tests) and not failed


def check_opengl(device: Device) -> list[bool]:
    packages.install(PACKAGES)

    with x_server() as server:
        variables = ZINK | {"DISPLAY": server.display}
        ours, *peers = [driver.with_variables(variables) for driver in scoria_and_peer(device)]
        ours = ours.with_variables(SOFTWARE)
        reference = lavapipe().with_variables(variables | SOFTWARE)
        return [*check_glmark2([ours, *peers], reference), check_piglit(ours)]

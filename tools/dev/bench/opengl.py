"""Runs OpenGL on Scoria through Zink: glmark2's checks, and piglit's compute tests."""

import re
import sysconfig
from pathlib import Path

import packages
from bench.devices import Device
from bench.drivers import Driver, lavapipe, scoria
from bench.x_server import x_server
from project import MODEL_FAULT, capture

PIGLIT = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), "piglit")
SHADER_RUNNER = PIGLIT / "bin" / "shader_runner"
COMPUTE_TESTS = PIGLIT / "tests" / "spec" / "arb_compute_shader" / "execution"
PACKAGES = {
    "glmark2-x11": "glmark2",
    "libgl1-mesa-dri": str(PIGLIT.with_name("dri") / "zink_dri.so"),
    "piglit": str(SHADER_RUNNER),
}

# Zink takes a device of the CPU type only when it is asked for software.
ZINK = {
    "MESA_LOADER_DRIVER_OVERRIDE": "zink",
    "GALLIUM_DRIVER": "zink",
    "LIBGL_ALWAYS_SOFTWARE": "1",
    "LIBGL_KOPPER_DRI2": "1",
    "MESA_SHADER_CACHE_DISABLE": "true",
}
LOWEST_VERSION = (4, 5)


def run_glmark2(driver: Driver) -> tuple[tuple[int, ...], set[str]]:
    """The version of OpenGL, and the scenes that pass."""
    output = driver.run(["glmark2", "--validate", "--off-screen"]).output
    version = re.search(r"GL_VERSION: +(\d+)\.(\d+)", output)
    passed = re.findall(r"^(.*): Validation: Success$", output, re.MULTILINE)
    return tuple(map(int, version.groups())) if version else (), set(passed)


def check_glmark2(driver: Driver, reference: Driver) -> list[bool]:
    _, expected = run_glmark2(reference)
    version, passed = run_glmark2(driver)

    print(f"Zink reports OpenGL {'.'.join(map(str, version))}")
    print(f"glmark2: {len(passed & expected)} of the {len(expected)} scenes that lavapipe passes")
    for scene in sorted(expected - passed):
        print(f"FAILED: {scene}")

    return [version >= LOWEST_VERSION, bool(expected) and expected <= passed]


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
        driver = scoria(device).with_variables(variables)
        return [*check_glmark2(driver, lavapipe().with_variables(variables)), check_piglit(driver)]

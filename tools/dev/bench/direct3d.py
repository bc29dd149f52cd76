"""Runs vkd3d's Direct3D 12 triangle, and compares its window with lavapipe's."""

import subprocess
import time

import packages
from bench.devices import Device
from bench.drivers import Driver, lavapipe, scoria
from bench.pictures import Picture, matches
from bench.x_server import x_server
from project import DevError

PACKAGES = {"vkd3d-demos": "vkd3d-triangle"}
TIME_LIMIT_S = 120
POLL_S = 0.3

# The triangle is a blend of three colours. An empty screen or window has one or two.
FEWEST_COLOURS = 100


def window_of_triangle(driver: Driver) -> Picture:
    """The program runs until it is stopped, so this waits for a picture that stays the same."""
    with x_server() as server:
        environment = driver.environment | {"DISPLAY": server.display}
        with subprocess.Popen(driver.command(["vkd3d-triangle"]), env=environment) as program:
            try:
                deadline = time.monotonic() + TIME_LIMIT_S
                picture = server.screenshot()

                while program.poll() is None and time.monotonic() < deadline:
                    time.sleep(POLL_S)
                    earlier, picture = picture, server.screenshot()
                    if picture == earlier and picture.colour_count() >= FEWEST_COLOURS:
                        return picture
            finally:
                program.terminate()

    raise DevError(f"vkd3d-triangle draws nothing on {driver.name}")


def check_direct3d(device: Device) -> list[bool]:
    packages.install(PACKAGES)
    expected = window_of_triangle(lavapipe())
    return [matches("vkd3d-triangle on Scoria", window_of_triangle(scoria(device)), expected)]

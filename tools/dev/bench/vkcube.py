"""Runs vkcube, and replays a capture of it beside lavapipe."""

import tempfile
from pathlib import Path

import packages
from bench.devices import Device
from bench.drivers import Driver, lavapipe, scoria_and_peer
from bench.pictures import Picture, matches
from bench.x_server import x_server

PACKAGES = {"vulkan-tools": "vkcube", "gfxreconstruct": "gfxrecon-replay"}
COMMAND = ["vkcube", "--c", "10"]
COMPARED_FRAME = 5


def record(driver: Driver, file: Path) -> None:
    layer = {
        "VK_INSTANCE_LAYERS": "VK_LAYER_LUNARG_gfxreconstruct",
        "GFXRECON_CAPTURE_FILE": str(file),
        "GFXRECON_CAPTURE_FILE_TIMESTAMP": "false",
    }
    driver.with_variables(layer).run(COMMAND)


def replay(driver: Driver, file: Path) -> Picture:
    with tempfile.TemporaryDirectory() as folder:
        options = ["-m", "rebind", "--screenshots", str(COMPARED_FRAME), "--screenshot-dir", folder]
        driver.run(["gfxrecon-replay", *options, file])
        return Picture.from_bitmap(Path(folder, f"screenshot_frame_{COMPARED_FRAME}.bmp"))


def check_vkcube(device: Device) -> list[bool]:
    packages.install(PACKAGES)
    verdicts = []

    with x_server() as server, tempfile.TemporaryDirectory() as folder:
        window = {"DISPLAY": server.display}
        file = Path(folder, "vkcube.gfxr")
        record(lavapipe().with_variables(window), file)
        expected = replay(lavapipe().with_variables(window), file)

        for driver in scoria_and_peer(device):
            driver.with_variables(window).run(COMMAND)
            picture = replay(driver.with_variables(window), file)
            verdicts.append(matches(f"The capture on {driver.name}", picture, expected))

    return verdicts

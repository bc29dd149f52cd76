"""Compile time and statistics of the pipelines that real programs create."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import ffmpeg, llama, opengl
from bench.devices import Device
from bench.drivers import Driver, scoria
from bench.reference import llama_prefix, with_peer
from bench.x_server import x_server
from project import BUILD, DevError, run_quietly

TOOL = BUILD / "tools" / "scoria" / "scoria"
ROUNDS = 3


def run_llama(driver: Driver) -> None:
    for model in llama.make_models():
        llama.run_llama(model, driver, llama_prefix())


def run_ffmpeg(driver: Driver) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ffmpeg.check_transpose(driver, Path(folder))
        ffmpeg.check_ffv1(driver, Path(folder))


def run_glmark2(driver: Driver) -> None:
    with x_server() as server:
        opengl.run_glmark2(driver.with_variables(opengl.ZINK | {"DISPLAY": server.display}))


PROGRAMS: dict[str, Callable[[Driver], None]] = {
    "llama.cpp": run_llama,
    "ffmpeg": run_ffmpeg,
    "glmark2": run_glmark2,
}


def replay(prefix: list[str], device: Device, capture: Path, output: Path) -> Path:
    command = [*prefix, str(TOOL), "replay", "--json", "--rounds", str(ROUNDS), str(capture)]
    output.write_text(run_quietly(command, device.environment()), encoding="utf-8")
    return output


def compare_replays(device: Device) -> list[bool]:
    peer = device.vendor.peer
    verdicts = []

    if not device.peer_chip:
        raise DevError(f"{peer.upper()} is no reference on {device.name}")

    for name, run in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as scratch:
            capture = Path(scratch, "capture")
            layer = {
                "VK_INSTANCE_LAYERS": "VK_LAYER_SCORIA_capture",
                "VK_SCORIA_CAPTURE_FOLDER": str(capture),
                "SCORIA_MODEL": "fast",
            }
            run(scoria(device).with_variables(layer))

            theirs = replay(with_peer(peer), device, capture, Path(scratch, "peer.json"))
            ours = replay([], device, capture, Path(scratch, "scoria.json"))
            print(f"{name}: old is {peer.upper()}, and new is Scoria", flush=True)
            verdicts.append(subprocess.call([TOOL, "compare", theirs, ours]) == 0)

    return verdicts

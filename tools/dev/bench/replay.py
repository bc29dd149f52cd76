"""Compile time and statistics of the pipelines that real programs create."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import packages
from bench import ffmpeg, llama, opengl
from bench.devices import Device
from bench.drivers import Driver, capturing, peer_without_model, scoria
from bench.reference import llama_prefix
from bench.x_server import x_server
from project import BUILD, run_quietly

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
    packages.install(opengl.GLMARK2_PACKAGES)

    with x_server() as server:
        variables = opengl.ZINK | opengl.SOFTWARE | {"DISPLAY": server.display}
        opengl.run_glmark2(driver.with_variables(variables))


PROGRAMS: dict[str, Callable[[Driver], None]] = {
    "llama.cpp": run_llama,
    "ffmpeg": run_ffmpeg,
    "glmark2": run_glmark2,
}


def replay(driver: Driver, capture: Path, output: Path) -> Path:
    command = driver.command([TOOL, "replay", "--json", "--rounds", str(ROUNDS), capture])
    output.write_text(run_quietly(command, driver.environment), encoding="utf-8")
    return output


def compare_replays(device: Device) -> list[bool]:
    peer = peer_without_model(device).with_variables({"RADV_DEBUG": "nonggc"})
    verdicts = []

    for name, run in PROGRAMS.items():
        with tempfile.TemporaryDirectory() as scratch:
            capture = Path(scratch, "capture")
            run(capturing(scoria(device), capture).with_variables({"SCORIA_MODEL": "fast"}))

            theirs = replay(peer, capture, Path(scratch, "peer.json"))
            ours = replay(scoria(device), capture, Path(scratch, "scoria.json"))
            print(f"{name}: old is {peer.name}, and new is Scoria", flush=True)
            verdicts.append(subprocess.call([TOOL, "compare", theirs, ours]) == 0)

    return verdicts

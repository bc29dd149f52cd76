"""What the benchmarks take from outside the project: the probe, the corpus, Mesa and llama.cpp."""

import os
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import packages
from bench.devices import Device
from project import ROOT, DevError, cache_folder, capture, run_quietly

LLAMA_PACKAGE = "llama.cpp=9222=cpu*"
CORPUS_LISTS = ["ggml.txt", "ggml-heavy.txt"]
SAMPLES_LIST = "samples.txt"


def shared_file(name: str) -> Path:
    folder = Path(os.environ.get("SCORIA_SHARED") or ROOT.parent / "shared").resolve()
    if not (folder / name).exists():
        raise DevError(
            f"the benchmarks need the probe and the corpus lists, but {folder / name} is missing; "
            "SCORIA_SHARED names the folder that has probe/ and corpus/"
        )

    return folder / name


def llama_prefix() -> Path:
    return packages.conda_prefix(LLAMA_PACKAGE, "llama-perplexity", "SCORIA_LLAMA_PREFIX")


def with_peer(driver: str) -> list[str]:
    return [str(shared_file("probe/with-peer")), driver]


@cache
def module_folder() -> Path:
    """llama.cpp's SPIR-V modules, which the corpus lists name."""
    extract = shared_file("probe/extract-ggml")
    library = llama_prefix() / "lib" / "libggml-vulkan.so"
    folder = cache_folder() / f"ggml-modules-{library.stat().st_size}"

    if not folder.exists():
        partial = folder.with_suffix(f".{os.getpid()}")
        run_quietly([extract, library, partial])
        partial.rename(folder)

    return folder


def samples_folder() -> Path | None:
    """The folder shaders/ of Sascha Willems's Vulkan samples, if the user has it."""
    named = os.environ.get("SCORIA_SAMPLES")
    if named and not Path(named, "glsl").is_dir():
        raise DevError(f"SCORIA_SAMPLES is {named}, which has no glsl/")

    return Path(named).resolve() if named else None


def corpus_modules(list_name: str) -> list[str]:
    return shared_file(f"corpus/{list_name}").read_text(encoding="utf-8").split()


@cache
def probe_program() -> str:
    return run_quietly([shared_file("probe/build")]).strip()


@dataclass
class Probed:
    figures: dict[str, dict[str, int]]  # by the figure's name, then by module
    failed: list[str]
    messages: str


def probe(device: Device, command: str, modules: list[str], debug: str = "") -> Probed:
    """Runs the probe's `compile` or `stats` on Scoria, and goes on after a module that crashes."""
    environment = device.environment() | {"SCORIA_DEBUG": debug}
    probed = Probed(defaultdict(dict), [], "")

    while modules:
        result = capture([probe_program(), command, *modules], environment, module_folder())
        probed.messages += result.stderr
        rows = [line.split("\t") for line in result.stdout.splitlines() if line.count("\t") == 2]

        for module, name, value in rows:
            if name == "error":
                probed.failed.append(module)
            else:
                probed.figures[name][module] = int(value)

        finished = modules.index(rows[-1][0]) + 1 if rows else 0
        if result.returncode > 0 and not rows:
            raise DevError(f"the probe does not run on Scoria:\n{result.stderr}".rstrip())

        probed.failed += modules[finished : finished + 1]
        modules = modules[finished + 1 :]

    return probed

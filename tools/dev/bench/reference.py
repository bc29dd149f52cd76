"""What the benchmarks take from outside the project: the probe's folder, Mesa and llama.cpp."""

import os
from functools import cache
from pathlib import Path

import packages
from project import ROOT, DevError, run_quietly

LLAMA_PACKAGE = "llama.cpp=9222=cpu*"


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


@cache
def peer_starter() -> Path:
    """Its first run unpacks Mesa, which fails if another does so at the same time."""
    starter = shared_file("probe/with-peer")
    run_quietly([starter, "lavapipe", "/bin/true"])
    return starter


def with_peer(driver: str) -> list[str]:
    return [str(peer_starter()), driver]

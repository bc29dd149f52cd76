"""Compile time and statistics: beside Mesa's driver, and with each named pass switched off."""

import subprocess
from statistics import geometric_mean

from bench.devices import Device
from bench.reference import (
    CORPUS_LISTS,
    SAMPLES_LIST,
    corpus_modules,
    module_folder,
    probe,
    samples_folder,
    shared_file,
)
from project import DevError

SWITCHES = [
    "no-access",
    "no-scratch",
    "no-scratch-to-var",
    "no-global-access",
    "no-preprocess",
    "no-postprocess",
]
TIMING_ROUNDS = 3

Figures = dict[str, dict[str, int]]


def compare_with_peer(device: Device) -> list[bool]:
    peer = device.vendor.peer
    verdicts = []

    if not device.peer_chip:
        raise DevError(f"{peer.upper()} is no reference on {device.name}")

    folders = dict.fromkeys(CORPUS_LISTS, module_folder())
    if samples := samples_folder():
        folders[SAMPLES_LIST] = samples
    else:
        print(f"{SAMPLES_LIST} is left out: SCORIA_SAMPLES does not name its folder")

    for list_name, folder in folders.items():
        print(f"{list_name}: Scoria / {peer.upper()}, as geometric means", flush=True)
        listing = shared_file(f"corpus/{list_name}")
        command = [shared_file("probe/compare"), peer, folder, listing]
        verdicts.append(subprocess.call(list(map(str, command)), env=device.environment()) == 0)

    return verdicts


def measure(device: Device, modules: list[str], switch: str) -> tuple[Figures, list[str]]:
    """Each module's statistics and best time, and the modules that do not compile."""
    probed = probe(device, "stats", modules, switch)
    times = probed.figures["microseconds"]

    for _ in range(TIMING_ROUNDS):
        for module, taken in (
            probe(device, "compile", modules, switch).figures["microseconds"].items()
        ):
            times[module] = min(taken, times.get(module, taken))

    return probed.figures, probed.failed


def ratio_text(changed: dict[str, int], usual: dict[str, int]) -> str:
    ratios = [
        value / usual[module] for module, value in changed.items() if value and usual.get(module)
    ]
    return f"{geometric_mean(ratios):.3f}" if ratios else "-"


def print_row(cells: list[str]) -> None:
    print(f"{cells[0]:18}" + "".join(f"{cell:>18}" for cell in cells[1:]), flush=True)


def measure_passes(device: Device) -> list[bool]:
    modules = [module for list_name in CORPUS_LISTS for module in corpus_modules(list_name)]
    compared = ["microseconds", device.vendor.instructions, "Code size", device.vendor.registers]
    usual, usual_failed = measure(device, modules, "")
    verdicts = []

    print(f"{len(modules)} modules: with the switch / without, as geometric means")
    print_row(["SCORIA_DEBUG", "Compile time", *compared[1:], "Scratch bytes", "Changed", "Failed"])

    for switch in ["", *SWITCHES]:
        figures, failed = measure(device, modules, switch) if switch else (usual, usual_failed)
        changed = sum(
            size != usual["Code size"].get(each) for each, size in figures["Code size"].items()
        )
        totals = [sum(figures[device.vendor.scratch].values()), changed, len(failed)]
        ratios = [ratio_text(figures[name], usual[name]) for name in compared]

        print_row([switch or "(none)", *ratios, *map(str, totals)])
        verdicts.append(not failed)

    return verdicts

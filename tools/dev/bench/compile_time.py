"""Compile time and statistics: beside RADV, and with each named pass switched off."""

import subprocess
from statistics import geometric_mean

from bench.reference import (
    CORPUS_LISTS,
    corpus_modules,
    model_environment,
    module_folder,
    probe,
    shared_file,
)

SWITCHES = [
    "no-access",
    "no-scratch",
    "no-scratch-to-var",
    "no-global-access",
    "no-preprocess",
    "no-postprocess",
]
RATIOS = ["microseconds", "Instructions", "Code size", "VGPRs"]
TIMING_ROUNDS = 3

Figures = dict[str, dict[str, int]]


def compare_with_radv() -> list[bool]:
    verdicts = []

    for list_name in CORPUS_LISTS:
        print(f"{list_name}: Scoria / RADV, as geometric means", flush=True)
        listing = shared_file(f"corpus/{list_name}")
        command = [shared_file("probe/compare"), "radv", module_folder(), listing]
        verdicts.append(subprocess.call(list(map(str, command)), env=model_environment()) == 0)

    return verdicts


def measure(modules: list[str], switch: str) -> tuple[Figures, list[str]]:
    """Each module's statistics and best time, and the modules that do not compile."""
    probed = probe("stats", modules, switch)
    times = probed.figures["microseconds"]

    for _ in range(TIMING_ROUNDS):
        for module, taken in probe("compile", modules, switch).figures["microseconds"].items():
            times[module] = min(taken, times.get(module, taken))

    return probed.figures, probed.failed


def ratio_text(changed: dict[str, int], usual: dict[str, int]) -> str:
    ratios = [
        value / usual[module] for module, value in changed.items() if value and usual.get(module)
    ]
    return f"{geometric_mean(ratios):.3f}" if ratios else "-"


def print_row(cells: list[str]) -> None:
    print(f"{cells[0]:18}" + "".join(f"{cell:>14}" for cell in cells[1:]), flush=True)


def measure_passes() -> list[bool]:
    modules = [module for list_name in CORPUS_LISTS for module in corpus_modules(list_name)]
    usual, usual_failed = measure(modules, "")
    verdicts = []

    print(f"{len(modules)} modules: with the switch / without, as geometric means")
    print_row(["SCORIA_DEBUG", "Compile time", *RATIOS[1:], "Scratch bytes", "Changed", "Failed"])

    for switch in ["", *SWITCHES]:
        figures, failed = measure(modules, switch) if switch else (usual, usual_failed)
        changed = sum(
            size != usual["Code size"].get(each) for each, size in figures["Code size"].items()
        )
        totals = [sum(figures["Scratch size"].values()), changed, len(failed)]
        ratios = [ratio_text(figures[name], usual[name]) for name in RATIOS]

        print_row([switch or "(none)", *ratios, *map(str, totals)])
        verdicts.append(not failed)

    return verdicts

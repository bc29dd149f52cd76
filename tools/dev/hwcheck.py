"""./dev hwcheck: gathers the hardware check in a folder that needs only glibc, and runs it."""

import argparse
import platform
import re
import shutil
import subprocess
from pathlib import Path

import packages
from building import build
from project import BUILD, ROOT, DevError, capture, run_quietly

MAX_FOLDER_B = 40_000_000
PROGRAMS = ["hwcheck", "hwcheck-cubin", "hwcheck-speed", "hwcheck-vulkan"]
OWN_LIBRARIES = ["icd/libvulkan_scoria.so", "libscoria_model.so"]
SHADER_FOLDERS = ["tests/vulkan/shaders", "tools/hwcheck/shaders"]
LOADER = "libvulkan.so.1"

# These stay the other machine's own, because its vendor's libraries were made for them.
GLIBC = re.compile(r"lib(c|m|dl|pthread|rt)\.so\.\d+")


def needed_libraries(binaries: list[Path]) -> dict[str, Path]:
    listing = run_quietly(["ldd", *binaries])
    found = re.findall(r"^\s*(\S+) => (/.*) \(0x", listing, re.MULTILINE)
    return {name: Path(path) for name, path in found if not GLIBC.fullmatch(name)}


def needed_glibc(binaries: list[Path]) -> str:
    listing = run_quietly(["readelf", "--version-info", "--wide", *binaries])
    return f"2.{max(map(int, re.findall(r'Name: GLIBC_2[.]([0-9]+)', listing)))}"


def revision() -> str:
    describe = ["git", "-C", str(ROOT), "describe", "--always", "--dirty"]
    return (shutil.which("git") and capture(describe).stdout.strip()) or "an unknown revision"


def gather(folder: Path, build_folder: Path = BUILD) -> str:
    """Fills a new folder, and returns what it needs of a machine."""
    for name in ("lib", "loader", "shaders"):
        (folder / name).mkdir(parents=True)

    binaries = {folder / name: build_folder / "tools" / "hwcheck" / name for name in PROGRAMS}
    binaries |= {folder / "lib" / Path(name).name: build_folder / name for name in OWN_LIBRARIES}
    for name, path in needed_libraries(list(binaries.values())).items():
        binaries[folder / ("loader" if name == LOADER else "lib") / name] = path

    for copy, original in binaries.items():
        run_quietly(["strip", "--strip-unneeded", "-o", copy, original])

    shutil.copy(build_folder / "icd" / "scoria_icd.json", folder / "lib")
    for name in SHADER_FOLDERS:
        for shader in (build_folder / name).glob("*.spv"):
            shutil.copy(shader, folder / "shaders")

    needs = f"{platform.machine()} Linux with glibc {needed_glibc(list(binaries))} or later"
    (folder / "build.txt").write_text(
        f"Scoria: {revision()}\nNeeds: {needs}\n"
        "Run ./hwcheck, and send hwcheck-report.txt and any cubin-*.txt.\n",
        encoding="utf-8",
    )
    return needs


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def hwcheck_command(arguments: argparse.Namespace) -> int:
    packages.install(packages.HWCHECK)
    build(quiet=True)

    folder = BUILD / "hwcheck"
    shutil.rmtree(folder, ignore_errors=True)
    needs = gather(folder)

    size = f"{size_of(folder) / 1e6:.1f} MB"
    if size_of(folder) > MAX_FOLDER_B:
        raise DevError(f"{folder} has {size}, and the limit is {MAX_FOLDER_B / 1e6:.0f} MB")

    print(f"{folder} has {size} and needs {needs}.", flush=True)
    if arguments.build_only:
        print("Copy it to the machine with the GPU, and run the program hwcheck in it.")
        return 0

    return 1 if subprocess.call([folder / "hwcheck", "--report", arguments.report]) else 0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--build-only", action="store_true", help="only make build/hwcheck/")
    parser.add_argument(
        "--report",
        type=Path,
        default=BUILD / "hwcheck-report.txt",
        metavar="FILE",
        help="by default build/hwcheck-report.txt",
    )
    parser.set_defaults(command=hwcheck_command)

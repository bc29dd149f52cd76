"""./dev planted-faults: shows that the random programs notice faults that are put in on purpose.

Each fault is a substitution, made in a copy of the source, so the driver has no switch for any.
"""

import argparse
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import packages
from project import (
    BUILD,
    ROOT,
    DevError,
    capture,
    core_count,
    positive_integer,
    report_totals,
    run_quietly,
)
from random_programs import PROGRAM, disassemble

FOLDER = BUILD / "planted-faults"
TARGETS = [str(PROGRAM), "icd/libvulkan_scoria.so", "libscoria_model.so"]


@dataclass(frozen=True)
class Fault:
    """`right` must stand once in all the files under `folder`, with any spacing."""

    name: str
    effect: str
    folder: str
    right: str
    wrong: str
    is_about_isolation: bool = False


FAULTS = [
    Fault(
        "layout",
        "a row-major matrix is read as if its columns lay together",
        "compiler/spirv",
        "member->matrix.is_row_major = true;",
        "member->matrix.is_row_major = false;",
    ),
    Fault(
        "folding",
        "two shifts are joined although their counts add up to the width",
        "compiler/ir",
        "(ushr x (iadd j k)) if value(j) + value(k) < bits(x)",
        "(ushr x (iadd j k)) if value(j) + value(k) <= bits(x)",
    ),
    Fault(
        "merging",
        "loads merge across a store that may alias them",
        "compiler/opt",
        "history->load_epoch = at;",
        "",
    ),
    Fault(
        "divergence",
        "a value stays uniform after a loop that lanes leave on different trips",
        "compiler/ir",
        "&& !a->partings[construct].left_on_different_trips",
        "",
    ),
    Fault(
        "copies",
        "a cycle of registers is moved, not swapped",
        "compiler/mach",
        "add_step(t, MACH_STEP_SWAP, reg);",
        "add_step(t, MACH_STEP_MOVE, reg);",
    ),
    Fault(
        "spilling",
        "a spill slot is given away while a later trip of a loop still needs it",
        "compiler/mach",
        "lifetime->last = MAX(lifetime->last, f->block_starts[header->loop_end]);",
        "",
    ),
    Fault(
        "selection",
        "AMD's 24-bit multiplication is chosen for 25 bits",
        "compiler/amd",
        "#define MAX_24_BITS 0xffffff",
        "#define MAX_24_BITS 0x1ffffff",
    ),
    Fault(
        "waiting",
        "NVIDIA's scoreboards are forgotten on the way back to the top of a loop",
        "compiler/nv",
        "next = MIN(next, to);",
        "continue;",
    ),
    Fault(
        "isolation",
        "accesses merge as if they were in bounds, although access is robust",
        "compiler/opt",
        "return !shader->compile->input->robust_buffer_access &&",
        "return shader &&",
        is_about_isolation=True,
    ),
]


def plant(fault: Fault, root: Path) -> tuple[Path, str]:
    """The file that the fault belongs in, and its text with the fault."""
    pattern = re.compile(r"\s+".join(map(re.escape, fault.right.split())))
    files = [file for file in (root / fault.folder).rglob("*") if file.suffix in (".c", ".txt")]
    places = [file for file in files for _ in pattern.finditer(file.read_text(encoding="utf-8"))]
    if len(places) != 1:
        raise DevError(
            f"the fault '{fault.name}' needs one place in {fault.folder} that reads "
            f"'{fault.right}', and there are {len(places)}"
        )

    return places[0], pattern.sub(lambda _: fault.wrong, places[0].read_text(encoding="utf-8"))


def copy_source() -> Path:
    copy = FOLDER / "source"
    shutil.rmtree(FOLDER, ignore_errors=True)
    shutil.copytree(
        ROOT,
        copy,
        ignore=lambda folder, names: [
            name for name in names if Path(folder) == ROOT and name.startswith((".", "build"))
        ],
    )
    return copy


def try_programs(copy: Path, options: list[str]) -> str:
    folder = copy / "build"
    run_quietly(["ninja", "-C", folder, "-j", str(core_count()), *TARGETS])
    return capture(
        [folder / PROGRAM, *options], os.environ | {"LD_LIBRARY_PATH": str(folder)}
    ).stdout


def is_caught(fault: Fault, copy: Path, count: int) -> bool:
    file, text = plant(fault, copy)
    original = file.read_text(encoding="utf-8")
    options = ["-n", str(count), *(["-i"] if fault.is_about_isolation else [])]

    file.write_text(text, encoding="utf-8")
    output = try_programs(copy, [*options, "-o", str(FOLDER / fault.name)])
    file.write_text(original, encoding="utf-8")

    print(f"{fault.name}: {fault.effect}")
    found = re.search(r"seed (\d+) fails on (.*?):.*\n.* from (\d+) to (\d+) .*?: (.*)", output)
    if not found:
        print(f"    not caught by {count} programs", flush=True)
        return False

    # The shrunk program must fail for the fault, and not for another reason.
    seed, runner, before, after, module = found.groups()
    is_to_blame = try_programs(copy, [module]).startswith("1 agree")
    print(f"    caught by program {seed} on {runner}; {before} instructions shrink to {after}")
    print(f"    {disassemble(Path(module))}", flush=True)
    if not is_to_blame:
        print("    but that program fails without the fault too", flush=True)

    return is_to_blame


def planted_faults_command(arguments: argparse.Namespace) -> int:
    names = [fault.name for fault in FAULTS]
    for name in arguments.faults:
        if name not in names:
            raise DevError(f"no fault is named '{name}'; there are: {', '.join(names)}")

    packages.install(packages.BUILD)
    copy = copy_source()
    run_quietly(["meson", "setup", copy / "build", copy])

    chosen = [fault for fault in FAULTS if fault.name in (arguments.faults or names)]
    caught = sum(is_caught(fault, copy, arguments.count) for fault in chosen)
    shutil.rmtree(copy)
    return report_totals(caught, len(chosen) - caught)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("faults", nargs="*", metavar="NAME", help="only these faults")
    parser.add_argument(
        "-n", "--count", type=positive_integer, default=5000, help="give up after so many programs"
    )
    parser.set_defaults(command=planted_faults_command)

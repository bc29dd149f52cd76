"""NVIDIA's tools must read Scoria's cubins as they read those of ptxas."""

import os
import re
import tempfile
from pathlib import Path

import packages
from bench import cuda
from bench.devices import AMD, Device
from bench.listing import Instruction, parse_listing
from project import BUILD, run_quietly

HWCHECK_CUBIN = BUILD / "tools" / "hwcheck" / "hwcheck-cubin"
STEPS = ["empty", "shaders"]
KERNELS = ["empty", "reduction", "matrix.few-registers", "histogram"]
SM90_RESERVED_SHARED_B = 1024

# What only ptxas's files have: relocations of call frames, and an empty list of those of the code.
SECTIONS_OF_PTXAS = re.compile(r"\.rela?\.")
# Their values follow from the code, or hold the numbers of symbols.
VARYING_ATTRIBUTES = {"EIATTR_REGCOUNT", "EIATTR_EXIT_INSTR_OFFSETS"}


def cuobjdump(option: str, cubin: Path) -> str:
    prefix = packages.conda_prefix("cuda-cuobjdump=13.2", "cuobjdump", "SCORIA_CUOBJDUMP_PREFIX")
    path = f"PATH={cuda.nvdisasm().parent}{os.pathsep}{os.environ['PATH']}"
    return run_quietly(["env", path, prefix / "bin" / "cuobjdump", option, cubin])


def twin_source(needs: dict[str, str], sm: int) -> str:
    """A kernel in PTX that asks for the same parameters, memory and barriers."""
    shared_B = int(needs["shared"]) - (SM90_RESERVED_SHARED_B if sm >= 90 else 0)
    spaces = {"const": int(needs["data"]), "shared": shared_B, "local": int(needs["stack"])}
    outside, inside = "", ""

    for space, size_B in spaces.items():
        if size_B <= 0:
            continue

        declaration = f".{space} .align 16 .b8 {space}_bytes[{size_B}];\n"
        outside += declaration if space == "const" else ""
        inside += "" if space == "const" else declaration
        inside += f"mov.u32 start, {space}_bytes; add.u32 at, start, x;\n"
        inside += "" if space == "const" else f"st.{space}.u32 [at], x;\n"
        inside += (
            f"ld.volatile.global.u32 x, [out]; add.u32 at, start, x; ld.{space}.u32 x, [at];\n"
        )

    return f""".version 8.0
        .target sm_{sm}
        .address_size 64
        {outside}
        .visible .entry kernel(.param .align 8 .b8 root[{needs["parameters"]}])
        .reqntid {needs["block"]} {{
        .reg .b32 x, start, at;
        .reg .b64 out;
        ld.param.u64 out, [root];
        mov.u32 x, %tid.x;
        {inside}
        {"bar.sync 0;" * int(needs["barriers"])}
        st.global.u32 [out], x;
        ret;
        }}"""


def resources(cubin: Path) -> dict[str, str]:
    return dict(re.findall(r"([A-Z][A-Z\[\]\d]+):(\d+)", cuobjdump("-res-usage", cubin)))


def description(cubin: Path) -> set[str]:
    """The header, the sections and the attributes, without what depends on the code."""
    dump = cuobjdump("-elf", cubin)
    facts = {re.findall(r"^64-?bit ELF.*", dump, re.MULTILINE | re.IGNORECASE)[0]}

    section = r"^ +\w+ +\w+ +\w+ +(\w+) +\w+ +(\w+) +(\w+) +\w+ +\w+ (\.\S+)$"
    for entry_B, kind, flags, name in re.findall(section, dump, re.MULTILINE):
        if not SECTIONS_OF_PTXAS.match(name):
            facts.add(f"section {name} {kind} flags={flags} entry={entry_B}")

    for name, value in re.findall(r"Attribute:\s+(\w+)\n.*\n(?:\s+Value:(.*))?", dump):
        value = re.sub(r"kernel\(\w+\)", "", value)
        value = value.split()[-1] if name == "EIATTR_PARAM_CBANK" else value
        facts.add(name if name in VARYING_ATTRIBUTES else f"{name} {value.strip()}")

    return facts | {f"{name} {size}" for name, size in resources(cubin).items() if name != "REG"}


def instructions(listing: str) -> list[str]:
    return [cuda.comparable(text) for text in cuda.listed_texts(listing)]


def without_targets(texts: list[str]) -> list[str]:
    """In a cubin, nvdisasm gives labels to the targets of branches."""
    return [re.sub(r"((?:BRA|BSSY).*?)(`.*|0x\w+)$", r"\1", text) for text in texts]


def problems_of(cubin: Path, sm: int) -> list[str]:
    heading, *lines = cubin.with_suffix(".sass").read_text(encoding="utf-8").splitlines()
    needs = dict(re.findall(r"(\w+)=(\S+)", heading))
    code = [cuda.comparable(line.split(";")[0]) for line in lines]

    source, twin = cubin.with_suffix(".ptx"), cubin.with_suffix(".twin")
    source.write_text(twin_source(needs, sm), encoding="utf-8")
    run_quietly([cuda.ptxas(), "-arch", f"sm_{sm}", source, "-o", twin])

    ours, theirs = description(cubin), description(twin)
    problems = [f"only ours has {fact}" for fact in sorted(ours - theirs)]
    problems += [f"only ptxas's has {fact}" for fact in sorted(theirs - ours)]

    if resources(cubin)["REG"] != needs["registers"]:
        problems.append(f"cuobjdump does not find {needs['registers']} registers")
    if instructions(cuobjdump("-sass", cubin)) != code:
        problems.append("cuobjdump reads other code")
    if without_targets(
        instructions(run_quietly([cuda.nvdisasm(), "-c", cubin]))
    ) != without_targets(code):
        problems.append("nvdisasm reads other code")

    print(f"{cubin.stem}: {len(code)} instructions, {len(theirs)} facts, {len(problems)} problems")
    return problems


def print_unchecked_forms(emitted: list[Instruction], sm: int) -> None:
    """Names the forms among these instructions that no step of hwcheck-cubin has."""
    with tempfile.TemporaryDirectory() as scratch:
        steps = run_quietly([HWCHECK_CUBIN, "--list"]).split()
        run_quietly([HWCHECK_CUBIN, "--model", str(sm), "--keep", scratch, *steps])
        listing = "".join(path.read_text("utf-8") for path in Path(scratch).glob("*.sass"))

    forms = cuda.opcodes(emitted)
    unchecked = forms.keys() - cuda.opcodes(parse_listing(listing)).keys()

    print(f"hwcheck-cubin runs {len(forms) - len(unchecked)} of the corpus's {len(forms)} forms")
    for form in sorted(unchecked):
        print(f"    not: {forms[form]}")


def check_cubins(device: Device) -> list[bool]:
    if device.vendor == AMD:
        return []

    verdicts = []
    with tempfile.TemporaryDirectory() as scratch:
        run_quietly([HWCHECK_CUBIN, "--model", str(device.sm), "--keep", scratch, *STEPS])

        for name in KERNELS:
            problems = problems_of(Path(scratch, f"{name}.cubin"), device.sm)
            for problem in problems:
                print(f"    {problem}")
            verdicts.append(not problems)

    return verdicts

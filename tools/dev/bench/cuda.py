"""NVIDIA's disassembler and assembler as the judges of its encodings."""

import re
import tempfile
from pathlib import Path

import packages
from bench import ptx_forms
from bench.listing import Instruction, parse_listing
from project import BUILD, run_quietly

LIST_CODE = BUILD / "tests" / "hw" / "list_nv_code"
INSTRUCTION_SIZE_B = 16


def nvdisasm() -> Path:
    prefix = packages.conda_prefix("cuda-nvdisasm=13.2", "nvdisasm", "SCORIA_NVDISASM_PREFIX")
    return prefix / "bin" / "nvdisasm"


def ptxas() -> Path:
    """Our cubins are those of CUDA 13.0, the newest that driver 580 loads."""
    prefix = packages.conda_prefix("cuda-nvcc-tools=13.0", "ptxas", "SCORIA_PTXAS_PREFIX")
    return prefix / "bin" / "ptxas"


def comparable(text: str) -> str:
    """nvdisasm pads its text, and marks operands for the reuse cache, which is scheduling."""
    return text.replace(" ", "").replace(".reuse", "")


def listed_texts(listing: str) -> list[str]:
    """The instructions in what nvdisasm or cuobjdump prints."""
    return re.findall(r"/\*[0-9a-f]+\*/\s+(.*?)\s*;", listing)


def read_code(code: bytes, sm: int) -> tuple[list[Instruction], list[str]]:
    """The code decoded, printed and encoded again by us, and as nvdisasm writes it."""
    with tempfile.NamedTemporaryFile() as file:
        file.write(code)
        file.flush()
        ours = run_quietly([LIST_CODE, str(sm), file.name])
        theirs = run_quietly([nvdisasm(), "-b", f"SM{sm}", file.name])

    return parse_listing(ours), listed_texts(theirs)


def disagreements(instructions: list[Instruction], sm: int) -> list[str]:
    """Each distinct instruction must read as nvdisasm's text, and encode to its own bytes again."""
    codes = sorted({instruction.code for instruction in instructions})
    if not codes:
        return []

    ours, theirs = read_code(b"".join(codes), sm)
    return [
        f"{text} ; bytes {code.hex()} ; we have {again.text} ; bytes {again.code.hex()}"
        for code, again, text in zip(codes, ours, theirs, strict=True)
        if again.code != code or comparable(again.text) != comparable(text)
    ]


def samples(sm: int) -> list[Instruction]:
    """Every form that our encoder has."""
    return parse_listing(run_quietly([LIST_CODE, str(sm)]))


def assemble(ptx: str, kernel: str, sm: int, folder: Path) -> Path:
    """A file in the folder with the machine code of one kernel."""
    source, cubin, raw = (folder / f"{kernel}.{suffix}" for suffix in ("ptx", "cubin", "bin"))
    source.write_text(ptx, encoding="utf-8")
    run_quietly([ptxas(), "-arch", f"sm_{sm}", source, "-o", cubin])
    section = f".text.{kernel}"
    run_quietly(["objcopy", "-I", "elf64-little", "-O", "binary", "-j", section, cubin, raw])
    return raw


def ptxas_instructions(sm: int) -> list[Instruction]:
    with tempfile.TemporaryDirectory() as scratch:
        raw = assemble(ptx_forms.kernel(sm), "forms", sm, Path(scratch))
        code = raw.read_bytes()
        ours = parse_listing(run_quietly([LIST_CODE, str(sm), raw]))

    starts = range(0, len(code), INSTRUCTION_SIZE_B)
    return [
        Instruction(listed.text, code[start : start + INSTRUCTION_SIZE_B])
        for listed, start in zip(ours, starts, strict=True)
    ]


def opcodes(instructions: list[Instruction]) -> dict[int, str]:
    """An example of each opcode with each kind of source, which the low 12 bits give."""
    return {int.from_bytes(each.code[:2], "little") % 4096: each.text for each in instructions}

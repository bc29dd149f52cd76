"""LLVM's assembler as the judge of AMD's encodings."""

import re

import packages
from bench.listing import Instruction
from project import DevError, capture


def assemble(lines: list[str], wave_size: int) -> list[bytes | None]:
    """The code of each line; None where LLVM refuses it."""
    target = ["-arch=amdgcn", "-mcpu=gfx1030", f"-mattr=+wavefrontsize{wave_size}"]
    result = capture(["llvm-mc-19", *target, "-show-encoding"], text_in="\n".join(lines) + "\n")

    refused = {int(number) for number in re.findall(r"<stdin>:(\d+):\d+: error", result.stderr)}
    encodings = re.findall(r"; encoding: \[(.*)\]", result.stdout)
    if len(encodings) + len(refused) != len(lines):
        raise DevError(f"llvm-mc-19 did not answer every line:\n{result.stderr[-1000:]}")

    codes = (bytes(int(byte, 16) for byte in encoding.split(",")) for encoding in encodings)
    return [None if number in refused else next(codes) for number in range(1, len(lines) + 1)]


def disagreements(instructions: list[Instruction]) -> list[str]:
    """A line's lane masks, if it has any, fit only one of the wave sizes."""
    packages.install({"llvm-19": "llvm-mc-19"})
    left = sorted(set(instructions))

    for wave_size in (64, 32):
        codes = assemble([instruction.text for instruction in left], wave_size)
        left = [each for each, code in zip(left, codes, strict=True) if code != each.code]

    return [f"{each.text} ; bytes {each.code.hex(' ')}" for each in left]

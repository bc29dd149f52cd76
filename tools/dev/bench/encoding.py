"""Checks that LLVM's assembler makes our machine code from our assembly, for the whole corpus."""

import re
from typing import NamedTuple

import packages
from bench.reference import CORPUS_LISTS, corpus_modules, probe
from project import DevError, capture

LISTING_LINE = re.compile(r"^\s*([a-z].*?)\s*; ((?:[0-9a-fA-F]{8} ?)+)$", re.MULTILINE)
SHOWN_DISAGREEMENTS = 20


class Instruction(NamedTuple):
    text: str
    code: bytes


def parse_listing(listing: str) -> list[Instruction]:
    """Takes the lines of the form `text ; hexadecimal dwords`."""
    return [
        Instruction(text, b"".join(bytes.fromhex(word)[::-1] for word in words.split()))
        for text, words in LISTING_LINE.findall(listing)
    ]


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


def disagreements(instructions: list[Instruction]) -> list[Instruction]:
    """A line's lane masks, if it has any, fit only one of the wave sizes."""
    left = sorted(set(instructions))

    for wave_size in (64, 32):
        codes = assemble([instruction.text for instruction in left], wave_size)
        left = [each for each, code in zip(left, codes, strict=True) if code != each.code]

    return left


def check_list(list_name: str) -> bool:
    modules = corpus_modules(list_name)
    probed = probe("stats", modules, "asm")
    instructions = parse_listing(probed.messages)
    counted = sum(probed.figures["Instructions"].values())
    wrong = disagreements(instructions)

    for module in probed.failed:
        print(f"does not compile: {module}")
    for instruction in wrong[:SHOWN_DISAGREEMENTS]:
        print(f"llvm-mc disagrees: {instruction.text} ; bytes {instruction.code.hex(' ')}")

    print(
        f"{list_name}: {len(modules) - len(probed.failed)} of {len(modules)} modules compile; "
        f"{len(instructions)} instructions listed, {counted} in the statistics; "
        f"llvm-mc disagrees with {len(wrong)} of {len(set(instructions))} distinct ones"
    )
    return not probed.failed and not wrong and 0 < counted <= len(instructions)


def check_encodings() -> list[bool]:
    packages.install({"llvm-19": "llvm-mc-19"})
    return [check_list(list_name) for list_name in CORPUS_LISTS]

"""Instructions as Scoria lists them: `text ; hexadecimal dwords`, then perhaps a remark."""

import re
from typing import NamedTuple

LINE = re.compile(r"^\s*(\S.*?)\s*; ([0-9a-fA-F]{8}(?: [0-9a-fA-F]{8})*)(?: *;.*)?$", re.MULTILINE)


class Instruction(NamedTuple):
    text: str
    code: bytes


def parse_listing(listing: str) -> list[Instruction]:
    return [
        Instruction(text, b"".join(bytes.fromhex(word)[::-1] for word in words.split()))
        for text, words in LINE.findall(listing)
    ]

"""Lists the packets, registers, methods and opcodes that Scoria names and its peers never used.

The model is only as good as the drivers that it was tried with, so each of these needs a source in
peers/sources.txt. The names come from the preprocessed code of icd/ and compiler/, which covers
paths that no test takes, but not an opcode that is only ever computed from another.
"""

import json
import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

import tap

PEERS = Path(__file__).resolve().parent / "peers"
ROOT = PEERS.parents[2]
BUILD = Path(os.environ["BUILD_FOLDER"])


def lines_of(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def table_rows(header, table):
    """The first column of a table of X(...) rows."""
    text = (ROOT / "hw" / header).read_text(encoding="utf-8")
    body = re.search(rf"#define {table}\(X\)((?:.*\\\n)*.*)", text)[1]
    return re.findall(r"X\((\w+)", body)


def nv_opcodes():
    text = (ROOT / "hw/nv/isa/opcodes.h").read_text(encoding="utf-8")
    body = re.search(r"NV_OP_NONE,(.*?)NV_OP_COUNT", text, re.DOTALL)[1]
    return re.findall(r"^ +NV_(\w+),", body, re.MULTILINE)


def amd_opcodes():
    tables = (ROOT / "hw/amd/isa/opcodes").glob("*.txt")
    rows = (re.match(r"[0-9a-f]+ +(\w+)", line) for table in tables for line in lines_of(table))
    return {row[1] for row in rows if row}


def amd_counters():
    """For each identifier of hw/, the counter that the model has for it."""
    packets = table_rows("amd/pm4/packets.h", "PM4_OPCODES")
    events = table_rows("amd/pm4/packets.h", "PM4_EVENTS")
    registers = table_rows("amd/pm4/registers.h", "AMD_REGISTERS")
    for table in ("AMD_GRAPHICS_REGISTERS", "AMD_REGISTER_ARRAYS"):
        registers += table_rows("amd/pm4/graphics_registers.h", table)
    return (
        {f"IT_{name}": f"packet.{name}" for name in packets}
        | {name: f"event.{name}" for name in events}
        | {name: f"register.{name}" for name in registers}
        | {f"AMD_{name.upper()}": f"opcode.{name}" for name in amd_opcodes()}
    )


def nv_counters():
    headers = (ROOT / "hw/nv/classes").glob("*.h")
    text = "".join(header.read_text(encoding="utf-8") for header in headers)
    methods = re.findall(r"X\((NV\w+), 0x", text)
    return {name: f"method.{name}" for name in methods} | {
        f"NV_{name}": f"opcode.{name}" for name in nv_opcodes()
    }


def identifiers(vendor):
    """Those in the driver's and the compiler's code for a vendor, with macros expanded."""
    folders = [ROOT / "icd" / vendor, ROOT / "compiler" / vendor]

    def is_ours(path):
        return any((BUILD / path).resolve().is_relative_to(folder) for folder in folders)

    found = set()
    for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        if not is_ours(entry["file"]):
            continue

        flags = [word for word in shlex.split(entry["command"]) if word.startswith(("-I", "-D"))]
        command = ["cc", "-E", *flags, entry["file"]]
        text = subprocess.run(command, cwd=BUILD, check=True, capture_output=True, text=True).stdout

        # Markers say which file the text after them comes from.
        parts = re.split(r'^# \d+ "(.*)".*$', text, flags=re.MULTILINE)
        ours = {path for path in set(parts[1::2]) if is_ours(path)}
        for path, code in zip(parts[1::2], parts[2::2], strict=True):
            if path in ours:
                found.update(re.findall(r"\b[A-Z]\w+", code))
    return found


class Peers(unittest.TestCase):
    def check(self, vendor, counters, peer):
        used = {counters[name] for name in identifiers(vendor) if name in counters}
        self.assertGreater(len(used), 30)

        rows = [line.split(maxsplit=1) for line in lines_of(PEERS / "sources.txt")]
        sourced = {row[0] for row in rows if len(row) == 2}

        # The counter of NV_IMAD_WIDE is opcode.IMAD.WIDE.
        names = (line.split(".") for line in lines_of(PEERS / f"{peer}.txt"))
        seen = {f"{kind}.{'_'.join(parts)}" for kind, *parts in names}
        missing = " ".join(sorted(used - seen - sourced))
        self.assertFalse(missing, "these need a row in sources.txt")

    def test_what_radv_never_used_has_a_source(self):
        self.check("amd", amd_counters(), "radv")

    def test_what_nvk_never_used_has_a_source(self):
        self.check("nv", nv_counters(), "nvk")


if __name__ == "__main__":
    tap.main()

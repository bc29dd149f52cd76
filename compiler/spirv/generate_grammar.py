#!/usr/bin/env python3
"""Write the tables that grammar.h declares, from spirv-headers' grammar files.

usage: generate_grammar.py GRAMMAR_FOLDER OUTPUT.c
"""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# The kinds of operand that messages name, and the function that names each.
NAMED_KINDS = {
    "AddressingModel": "spv_addressing_model_name",
    "BuiltIn": "spv_built_in_name",
    "Capability": "spv_capability_name",
    "ExecutionMode": "spv_execution_mode_name",
    "ExecutionModel": "spv_execution_model_name",
    "StorageClass": "spv_storage_class_name",
}

# Debian 12's grammar lacks these, and a module that needs a later extension often starts with one.
LATER_OPCODES = {
    4417: "OpTypeUntypedPointerKHR",
    4433: "OpExtInstWithForwardRefsKHR",
    4456: "OpTypeCooperativeMatrixKHR",
    4461: "OpConstantCompositeReplicateEXT",
    5370: "OpTypeTensorLayoutNV",
}


def name_function(function: str, names: Iterable[tuple[int, str]]) -> str:
    """A C function from a value to its name. Of a value's aliases, the first is kept."""
    first: dict[int, str] = {}
    for value, name in names:
        first.setdefault(value, name)
    cases = "".join(f'    case {value}: return "{name}";\n' for value, name in first.items())
    return (
        f"const char *{function}(uint32_t value)\n{{\n    switch (value) {{\n{cases}"
        "    default: return spv_unknown_name;\n    }\n}\n"
    )


def opcode_names(grammar: dict[str, Any]) -> list[tuple[int, str]]:
    return [(row["opcode"], row["opname"]) for row in grammar["instructions"]]


def facts_table(operand_kinds: dict[int, list[str]]) -> str:
    """The C table of what the reader must know of an opcode before it looks at it."""
    rows = []
    for opcode, kinds in operand_kinds.items():
        facts = ["SPV_IS_KNOWN"]
        if "IdResultType" in kinds:
            facts.append("SPV_HAS_TYPE")
        if "IdResult" in kinds:
            facts.append("SPV_HAS_RESULT")
        rows.append(f"    [{opcode}] = {' | '.join(facts)},\n")
    return (
        f"const uint8_t spv_opcode_facts[] = {{\n{''.join(rows)}}};\n"
        "const uint32_t spv_opcode_limit = sizeof(spv_opcode_facts);\n"
    )


def main() -> None:
    folder, output = map(Path, sys.argv[1:])
    core = json.loads((folder / "spirv.core.grammar.json").read_bytes())
    glsl = json.loads((folder / "extinst.glsl.std.450.grammar.json").read_bytes())

    parts = [
        '#include "compiler/spirv/grammar.h"\n',
        'const char spv_unknown_name[] = "unknown";\n',
        facts_table(
            {
                row["opcode"]: [operand["kind"] for operand in row.get("operands", [])]
                for row in core["instructions"]
            }
        ),
        name_function("spv_opcode_name", [*opcode_names(core), *LATER_OPCODES.items()]),
        name_function("spv_glsl_name", opcode_names(glsl)),
    ]
    for kind in core["operand_kinds"]:
        if kind["kind"] in NAMED_KINDS:
            values = ((row["value"], row["enumerant"]) for row in kind["enumerants"])
            parts.append(name_function(NAMED_KINDS[kind["kind"]], values))

    output.write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Turn rules.txt into C: one function for each opcode, which tries that opcode's rules in turn.

usage: generate_rules.py opcodes.def rules.txt rules.h OUTPUT
"""

import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

NUMBER = re.compile(r"-?(0x[0-9a-f]+|\d+)")
FLOAT = re.compile(r"-?\d+\.\d")
MATCHER_PARAMETERS = "struct ir_builder *b, const struct ir_instr *instr"
COUNT_SOURCES = {"ishl", "ushr", "ishr", "ubfe", "ibfe", "ldexp", "read_lane", "shuffle"}


@dataclass(frozen=True)
class Opcode:
    result: str
    commutes: bool


@dataclass(frozen=True)
class Node:
    """An operation on `sources`, or without any, a letter, a number or a C expression."""

    name: str
    width: str = ""
    sources: tuple["Node", ...] = ()

    @property
    def is_float(self) -> bool:
        return bool(FLOAT.fullmatch(self.name))

    @property
    def is_literal(self) -> bool:
        return self.is_float or self.name[0] == "{" or bool(NUMBER.fullmatch(self.name))

    @property
    def is_constant(self) -> bool:
        return self.is_literal or self.name[0] == "$"


@dataclass(frozen=True)
class Rule:
    text: str
    pattern: Node
    replacement: Node
    condition: str
    inexact: bool


def read_opcodes(path: Path) -> dict[str, Opcode]:
    rows = re.findall(r'^OP\(\w+, "(\w+)", \d, (\w+), ([^)]*)\)', path.read_text(), re.MULTILINE)
    return {name: Opcode(result, "COMMUTES" in properties) for name, result, properties in rows}


def parse_word(word: str) -> Node:
    if word[0] == "{" or FLOAT.fullmatch(word):
        return Node(word)
    name, _, width = word.partition(".")
    return Node(name, width)


def parse_tree(text: str) -> Node:
    stack: list[list[Node]] = [[]]
    for token in re.findall(r"\{[^}]*\}|[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        elif token == ")":
            head, *sources = stack.pop()
            stack[-1].append(replace(head, sources=tuple(sources)))
        else:
            stack[-1].append(parse_word(token))
    [[tree]] = stack
    return tree


def read_rules(path: Path) -> Iterator[Rule]:
    for number, line in enumerate(path.read_text().splitlines(), start=1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            body, _, condition = line.partition(" if ")
            pattern, replacement = map(parse_tree, body.removeprefix("~").split(" -> "))
        except (ValueError, IndexError):
            sys.exit(f"{path}:{number}: expected PATTERN -> REPLACEMENT with balanced brackets")
        yield Rule(line, pattern, replacement, condition, line.startswith("~"))


@dataclass
class Writer:
    """Writes the C for one order of one rule's sources."""

    opcodes: dict[str, Opcode]
    words: list[str]
    rule: Rule
    tests: list[str] = field(default_factory=list)
    letters: dict[str, str] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)

    def c_expression(self, text: str) -> str:
        text = re.sub(rf"(?<![\w>])({'|'.join(self.words)})\(", r"rule_\1(b, ", text)
        return re.sub(r"\b[a-z]\b", lambda match: self.letters.get(match[0], match[0]), text)

    def match_operation(self, node: Node, instr: str) -> None:
        if node.width:
            self.tests.append(f"{instr}->bits == {node.width}")
        if self.rule.inexact:
            self.tests.append(f"!({instr}->flags & IR_EXACT)")
        for index, source in enumerate(node.sources):
            self.match_value(source, f"{instr}->src[{index}]")

    def match_value(self, node: Node, value: str) -> None:
        instr = f"ir_def(b, {value})"
        if node.sources:
            self.tests.append(f"{instr}->op == IR_{node.name.upper()}")
            self.match_operation(node, instr)
            return

        if node.is_constant:
            self.tests.append(f"{instr}->op == IR_CONST")
        if node.width:
            self.tests.append(f"{instr}->bits == {node.width}")

        letter = node.name.removeprefix("$")
        if node.is_float:
            self.tests.append(f"{instr}->constant == ir_float_constant({instr}->bits, {node.name})")
        elif node.is_literal:
            self.tests.append(f"{instr}->constant == ({node.name} & low_bits({instr}->bits))")
        elif letter in self.letters:
            self.tests.append(f"{value} == {self.letters[letter]}")
        else:
            self.letters[letter] = value

    def bind(self, expression: str) -> str:
        name = f"v{len(self.steps)}"
        self.steps.append(f"ir_value {name} = {expression};")
        return name

    def stated_width(self, node: Node, otherwise: str) -> str:
        if node.width in self.letters:
            return f"ir_bits(b, {self.letters[node.width]})"
        return node.width or otherwise

    def build_sources(self, node: Node) -> list[str]:
        """A literal takes the width of the source beside it, or else that of the whole."""
        built = {i: self.build(s, "") for i, s in enumerate(node.sources) if not s.is_literal}
        alike = [i for i in built if (i > 0 if node.name == "select" else i < 2)]
        if node.name in COUNT_SOURCES:
            alike = [i for i in alike if i == 0]
        width = f"ir_bits(b, {built[alike[0]]})" if alike else "instr->bits"

        for i, source in enumerate(node.sources):
            if source.is_literal:
                built[i] = self.build(source, "32" if i and node.name in COUNT_SOURCES else width)
        return [built[i] for i in range(len(node.sources))]

    def build(self, node: Node, literal_width: str) -> str:
        if node.is_literal:
            function = "ir_float" if node.is_float else "ir_const"
            value = self.c_expression(node.name.strip("{}"))
            return self.bind(f"{function}(b, {self.stated_width(node, literal_width)}, {value})")
        if not node.sources:
            return self.letters[node.name]

        op = f"IR_{node.name.upper()}"
        sources = ", ".join(self.build_sources(node))
        if node.name == "pack":
            return self.bind(f"ir_pack(b, {sources})")
        if self.opcodes[node.name].result == "GIVEN":
            width = self.stated_width(node, "instr->bits")
            return self.bind(f"ir_convert(b, {op}, {width}, {sources})")
        return self.bind(f"ir_op{len(node.sources)}(b, {op}, {sources})")

    def write(self, pattern: Node) -> list[str]:
        self.match_operation(pattern, "instr")
        if self.rule.condition:
            self.tests.append(f"({self.c_expression(self.rule.condition)})")

        self.letters = {letter: self.bind(value) for letter, value in self.letters.items()}
        unused = [f"(void){name};" for name in self.letters.values()]
        result = self.build(self.rule.replacement, "instr->bits")
        body = [*self.steps, *unused, f"return {result};"]
        return [f"if ({' && '.join(self.tests)}) {{", *(f"    {line}" for line in body), "}"]


def orders(node: Node, opcodes: dict[str, Opcode]) -> Iterator[Node]:
    """The pattern with the sources of its commuting operations in every order that can occur."""
    for sources in itertools.product(*(orders(source, opcodes) for source in node.sources)):
        yield replace(node, sources=sources)
        commutes = bool(sources) and opcodes[node.name].commutes
        if commutes and not sources[1].is_constant and sources[0] != sources[1]:
            yield replace(node, sources=(sources[1], sources[0], *sources[2:]))


def write_dispatch(names: list[str]) -> list[str]:
    table = [f"    [IR_{name.upper()}] = match_{name}," for name in names]
    return [
        f"static ir_value (*const matchers[IR_OP_COUNT])({MATCHER_PARAMETERS}) = {{",
        *table,
        "};",
        "",
        "ir_value ir_apply_rules(struct ir_builder *b, const struct ir_instr *instr)",
        "{",
        "    if (!matchers[instr->op])",
        "        return IR_NONE;",
        "",
        "    uint16_t outer_flags = b->float_flags;",
        "    b->float_flags = instr->flags & IR_EXACT;",
        "    ir_value value = matchers[instr->op](b, instr);",
        "    b->float_flags = outer_flags;",
        "    return value;",
        "}",
    ]


def main() -> None:
    opcode_path, rule_path, header_path, output_path = map(Path, sys.argv[1:])
    opcodes = read_opcodes(opcode_path)
    words = sorted(set(re.findall(r"\brule_(\w+)\(", header_path.read_text())))

    bodies: dict[str, list[str]] = defaultdict(list)
    for rule in read_rules(rule_path):
        body = bodies[rule.pattern.name]
        body.append(f"/* {rule.text} */")
        for pattern in orders(rule.pattern, opcodes):
            body += Writer(opcodes, words, rule).write(pattern)

    lines = ["/* Generated from rules.txt. */", '#include "compiler/ir/rules.h"', ""]
    for name, body in bodies.items():
        lines += [f"static ir_value match_{name}({MATCHER_PARAMETERS})"]
        lines += ["{", *(f"    {line}" for line in body), "    return IR_NONE;", "}", ""]
    output_path.write_text("\n".join([*lines, *write_dispatch(list(bodies)), ""]))


if __name__ == "__main__":
    main()

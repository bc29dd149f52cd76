"""Images, graphics stages and linking, on the cases in cases/.

A case starts at a comment "case NAME", and each of its shaders at "stage SUFFIX". It is compiled
for both vendors with every check on. More comments say what else must hold:

    options: ...    for scoria-compile
    after: PASS     whose IR is looked at; by default linking, or reading a compute shader
    on: TARGET      the only target to look at
    has: A ... B    the IR of the stage that the comment is in matches these, in this order
    lacks: A ... B  it does not
    emits: A ... B  the assembly of all the programs for the target that `on` names matches these
    omits: A ... B  it does not
    error: TEXT     the pipeline must be refused with this in its message

Damaged copies of every case must compile, or be refused for a fault of their own.
"""

import os
import random
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import tap

MUTANTS = 100
HEADER_WORDS = 5
TARGETS = ("gfx10.3", "sm_86")
STAGE_LINES = {
    "comp": "workgroup",
    "vert": "stage vertex",
    "tesc": "stage tess_control",
    "tese": "stage tess_evaluation",
    "geom": "stage geometry",
    "frag": "stage fragment",
}


def given(key, text):
    return re.findall(rf"^// {key}: (.*)$", text, re.MULTILINE)


def split_at(key, text):
    pieces = re.split(rf"^// {key} (\w+)$", text, flags=re.MULTILINE)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def translate(folder, suffix, source):
    path = Path(folder) / f"{suffix}.spv"
    command = ["glslangValidator", "--stdin", "-S", suffix, "--target-env", "vulkan1.2", "-o", path]
    done = subprocess.run(
        command, input="#version 460\n" + source, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout
    return str(path)


def damage(paths, number):
    """Writes a copy of one stage with one word changed, and returns the pipeline that has it."""
    generator = random.Random(number)
    victim = generator.choice(paths)
    module = Path(victim).read_bytes()
    words = list(struct.unpack(f"<{len(module) // 4}I", module))

    at = generator.randrange(HEADER_WORDS, len(words))
    nearby = (words[at] + generator.randint(-3, 3)) % 2**32
    words[at] = generator.choice([nearby, nearby, generator.choice(words), generator.randrange(64)])

    copy = f"{victim}.{number}"
    Path(copy).write_bytes(struct.pack(f"<{len(words)}I", *words))
    return ",".join(copy if path == victim else path for path in paths)


def compile_pipelines(text, pipelines, target, debug):
    options = " ".join(given("options", text)).split()
    return subprocess.run(
        [sys.argv[1], "-t", target, *options, *pipelines],
        env={**os.environ, "SCORIA_DEBUG": debug},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


def find_dump(output, after, suffix):
    start = f"{after}\n{STAGE_LINES[suffix]}"
    return next(dump for dump in output.split("# After ") if dump.startswith(start))


class Cases(unittest.TestCase):
    def check_dump(self, dump, source, keys=("has", "lacks")):
        for pattern in given(keys[0], source):
            self.assertRegex(dump, pattern.replace(" ... ", "(?s:.*)"))
        for pattern in given(keys[1], source):
            self.assertNotRegex(dump, pattern.replace(" ... ", "(?s:.*)"))

    def check_target(self, text, pipeline, target):
        done = compile_pipelines(text, [pipeline], target, "ir,asm,validate")
        errors = given("error", text)
        self.assertEqual(done.returncode, len(errors), done.stderr[-300:])
        if errors:
            self.assertIn(errors[0], done.stderr.splitlines()[-1])
            return

        if target in (given("on", text) or TARGETS):
            assembly = re.findall(r"^(.*?) +;(?: [0-9a-f]{8})+", done.stderr, re.MULTILINE)
            self.check_dump("\n".join(assembly), text, ("emits", "omits"))
            for suffix, source in split_at("stage", text).items():
                default = "reading SPIR-V" if suffix == "comp" else "linking"
                after = (given("after", source) or [default])[0]
                self.check_dump(find_dump(done.stderr, after, suffix), source)

    def check_mutants(self, text, mutants, target):
        done = compile_pipelines(text, mutants, target, "validate")
        self.assertIn(done.returncode, (0, 1), done.stderr[-300:])
        self.assertIn(" in all: ", done.stdout)
        blamed = re.findall(r".*(?:invalid|has no code for).*", done.stderr)
        self.assertEqual(blamed, [])

    def check(self, text):
        self.assertRegex(text, r"// (has|lacks|emits|error): ")
        with tempfile.TemporaryDirectory() as folder:
            paths = [translate(folder, *stage) for stage in split_at("stage", text).items()]
            mutants = [damage(paths, number) for number in range(MUTANTS)]
            for target in TARGETS:
                self.check_target(text, ",".join(paths), target)
                self.check_mutants(text, mutants, target)


def add_cases():
    for path in sorted((Path(__file__).parent / "cases").iterdir()):
        for name, text in split_at("case", path.read_text("utf-8")).items():
            setattr(Cases, f"test_{path.stem}_{name}", lambda self, text=text: self.check(text))


if __name__ == "__main__":
    add_cases()
    tap.main()

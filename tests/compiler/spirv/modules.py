"""Makes SPIR-V modules from fragments of GLSL or assembly, and runs them through run_module."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
TARGET = "vulkan1.3"

# Where an instruction of a fragment belongs in frame.spvasm. What matches nothing goes into main.
SECTIONS = {
    "capabilities": r"OpCapability",
    "extensions": r"OpExtension|OpExtInstImport",
    "entry points": r"OpEntryPoint",
    "modes": r"OpExecutionMode",
    "annotations": r"Op\w*Decorat",
    "declarations": r"OpType|OpConstant|OpSpecConstant|OpVariable %\w+ (?!Function)",
}


def translate(command, source):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "module.spv"
        done = subprocess.run(
            [*command, "-o", path], input=source, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return path.read_bytes()


def from_glsl(fragment, options=()):
    source = (HERE / "frame.glsl").read_text(encoding="utf-8") + fragment
    command = ["glslangValidator", "--stdin", "-S", "comp", "--target-env", TARGET, *options]
    return translate(command, source)


def assemble(source):
    return translate(["spirv-as", "--target-env", TARGET, "-"], source)


def from_assembly(fragment):
    parts = {name: [] for name in [*SECTIONS, "main", "functions"]}
    in_function = False
    for line in fragment.splitlines():
        in_function |= "OpFunction " in line
        section = next((name for name, rule in SECTIONS.items() if re.search(rule, line)), "main")
        parts["functions" if in_function else section].append(line)
        in_function &= "OpFunctionEnd" not in line

    frame = (HERE / "frame.spvasm").read_text(encoding="utf-8")
    source = re.sub(r"; <(.+)>", lambda match: "\n".join(parts[match[1]]), frame)
    return assemble(source)


def cases():
    """The name, the suffix and the text of each."""
    for path in sorted((HERE / "cases").iterdir()):
        pieces = re.split(r"^(?://|;) case (\w+)$", path.read_text("utf-8"), flags=re.MULTILINE)
        for name, text in zip(pieces[1::2], pieces[2::2], strict=True):
            yield f"{path.stem}_{name}", path.suffix, text


def from_case(suffix, text):
    return from_glsl(text) if suffix == ".glsl" else from_assembly(text)


def check_valid(module):
    command = ["spirv-val", "--target-env", TARGET, "--scalar-block-layout", "-"]
    done = subprocess.run(command, input=module, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode()


def run(module, arguments=(), data=b""):
    """Returns run_module's exit status, the output buffer, and the IR or the error."""
    with tempfile.NamedTemporaryFile(suffix=".spv") as file:
        file.write(module)
        file.flush()
        command = [sys.argv[1], file.name, *arguments]
        done = subprocess.run(command, input=data, capture_output=True, check=False)
    return done.returncode, done.stdout, done.stderr.decode(errors="replace")


def fuzz(pipeline, mutants):
    """Hands modules to the replaying fuzzer, which the test's second argument names."""
    with tempfile.NamedTemporaryFile(suffix=".spv") as file:
        file.write(pipeline)
        file.flush()
        command = [sys.argv[2], "-m", str(mutants), file.name]
        done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace")

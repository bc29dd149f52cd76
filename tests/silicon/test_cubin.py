"""hwcheck-cubin on the model and on a fake libcuda, and the replay of results from silicon."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import tap

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SMS = ["75", "86", "89", "90"]

# The opcodes that the back end names and that no step runs, as docs/hwcheck-nvidia.md lists them.
IMAGE_OPCODES = "TEX TLD TLD4 TMML TXD TXQ SULD SUST SUATOM SUATOM.CAS SURED"
GRAPHICS_OPCODES = "ALD AST ISBERD OUT IPA PIXLD KILL FSWZADD"
NOT_COVERED = {*IMAGE_OPCODES.split(), *GRAPHICS_OPCODES.split()}


def run(*arguments, sm="90", flaw=""):
    return subprocess.run(
        [os.environ["HWCHECK_CUBIN"], *map(str, arguments)],
        env=os.environ | {"FAKE_SM": sm, "FAKE_FLAW": flaw},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def unreproduced(folder):
    """What the replay says of each file of results that the model does not reproduce."""
    replays = [run("--replay", path) for path in sorted(folder.rglob("*.txt"))]
    return [replay.stdout for replay in replays if replay.returncode != 0]


def emitted_opcodes():
    table = (ROOT / "hw/nv/isa/opcodes.c").read_text(encoding="utf-8")
    code = "".join(path.read_text("utf-8") for path in (ROOT / "compiler/nv").rglob("*.[ch]"))
    names = dict(re.findall(r'\[(NV_\w+)\] = \{"([A-Z][^"]*)"', table))

    return {names[word] for word in re.findall(r"NV_\w+", code) if word in names}


class CubinTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.results = self.folder / "results.txt"

    def assert_ends(self, finished, status, pattern):
        self.assertEqual(finished.returncode, status, finished.stdout[:8000])
        self.assertRegex(finished.stdout, pattern)


class StepsTest(CubinTest):
    def test_every_step_passes_on_every_model_and_they_cover_the_opcodes(self):
        steps = run("--list").stdout.split()
        covered = set()

        for sm in SMS:
            finished = run("--model", sm, *steps)
            self.assert_ends(finished, 0, r"\n\d{3,} passed, 0 failed")
            covered |= set(re.search(r"\nopcodes:(.*)", finished.stdout)[1].split())

        self.assertEqual(emitted_opcodes() - covered, NOT_COVERED)

    def test_steps_pass_through_libcuda(self):
        for sm in SMS:
            finished = run("empty", "store", "shaders", sm=sm)
            self.assert_ends(finished, 0, rf"(?s)a fake on the model, sm_{sm}.* 0 failed")

    def test_a_missing_or_unsupported_gpu_is_no_failure(self):
        self.assert_ends(run("empty", sm="0"), 77, "cuInit gives 100")
        self.assert_ends(run("empty", sm="70"), 77, "none of its 1 GPUs")

    def test_a_wrong_bit_is_shown_with_its_inputs_and_the_code(self):
        finished = run("forms", flaw="bit")

        self.assert_ends(finished, 1, "FAILED forms iadd.8 on the GPU: 1 words are wrong")
        self.assertRegex(
            finished.stdout, r"expected \w+00 model \w+00 gpu \w+01 \(row 0: R=0 R=0\)"
        )
        self.assertRegex(finished.stdout, r"EXIT .* stall=")

        # Only an approximation may be off by its last bit: 2 to the power of 0, here.
        self.assertIn("FAILED forms fadd.32 ", finished.stdout)
        self.assertNotIn("FAILED forms fexp2.32 ", finished.stdout)

    def test_a_fault_or_a_hang_ends_the_run(self):
        self.assert_ends(run("store", flaw="fault"), 1, r"(?s)LAUNCH_FAILED.*STG.*0 passed, 1 fa")
        self.assert_ends(run("store", flaw="hang"), 124, r"(?s)not ended.*STG.*0 passed, 1 failed")

    def test_bad_arguments_are_refused(self):
        self.assert_ends(run(), 2, "usage")
        self.assert_ends(run("nothing"), 2, 'no step "nothing"')
        self.assert_ends(run("--model", "80", "empty"), 2, "valid are 75")
        self.assert_ends(run("--results", self.folder, "empty"), 1, "cannot write")


class ReplayTest(CubinTest):
    def test_the_model_reproduces_each_file_from_silicon(self):
        self.assertEqual(unreproduced(HERE), [])

    def test_the_model_reproduces_a_right_gpu(self):
        self.assert_ends(run("--results", self.results, "store", "forms"), 0, "0 failed")

        self.assertIn("\nword ", self.results.read_text())
        self.assert_ends(run("--replay", self.results), 0, r"reproduces \d{3} kernels")

    def test_a_result_that_the_model_does_not_give_is_found(self):
        self.assert_ends(run("--results", self.results, "store", flaw="bit"), 1, "3 failed")

        (message,) = unreproduced(self.folder)
        self.assertRegex(message, r"does not reproduce store\n  word 0: .*model \w+0 gpu \w+1 ")

    def test_a_damaged_or_outdated_file_is_refused(self):
        run("--results", self.results, "empty")
        text = self.results.read_text()

        for damaged, message in [
            ("", "expected `scoria-results 1`"),
            (text.replace("sm 90", "sm 91"), ":3: expected `sm`"),
            (text[: text.index("kernel")], "no results"),
            (text.replace("empty empty", "empty other"), ":4: .*known step and name"),
            (re.sub(r"\w{16}", "0", text), ":4: .*has changed"),
            (text + "word 4096 0\n", ":5: expected `word"),
        ]:
            self.results.write_text(damaged)
            self.assert_ends(run("--replay", self.results), 1, message)


tap.main()

"""The parts of ./dev that judge: counting tests, comparing encodings, and reporting problems."""

import contextlib
import io
import os
import struct
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import packages
import tap
from bench import listing, llama_model, llvm, ptx_forms, reference
from loader import MANIFEST, driver_environment
from project import ROOT, DevError, capture, report_totals
from testing import check_names, read_tap


class CountingTest(unittest.TestCase):
    def counts(self, output, program_result):
        outcome = read_tap(output, program_result)
        return outcome.passed, len(outcome.failures)

    def test_counts_the_tests_inside_a_program(self):
        self.assertEqual(self.counts("ok 1 - a\n# okay\nok 2 - skips_b\n1..2\n", "OK"), (2, 0))
        self.assertEqual(self.counts("ok 1\nnot ok 2\nnot ok 3\n", "FAIL"), (1, 2))

    def test_an_unknown_program_is_an_error_even_beside_a_known_one(self):
        with tempfile.TemporaryDirectory() as folder:
            tests = Path(folder, "meson-info", "intro-tests.json")
            tests.parent.mkdir()
            tests.write_text('[{"name": "util"}, {"name": "model kernel"}]')

            check_names(Path(folder), ["model kernel"])
            with self.assertRaisesRegex(DevError, "named 'model'; there are: model kernel, util"):
                check_names(Path(folder), ["util", "model"])

    def test_a_skip_is_a_failure(self):
        self.assertEqual(self.counts("ok 1\nok 2 - b # SKIP no tool\n", "OK"), (1, 1))
        self.assertEqual(self.counts("1..0 # SKIP\n", "SKIP"), (0, 1))

    def test_a_program_that_ends_badly_is_a_failure(self):
        self.assertEqual(self.counts("ok 1\n", "TIMEOUT"), (1, 1))
        self.assertEqual(self.counts("", "OK"), (0, 1))

    def test_checking_nothing_is_no_success(self):
        with contextlib.redirect_stdout(io.StringIO()):
            statuses = [report_totals(*totals) for totals in [(1, 0), (1, 1), (0, 0)]]

        self.assertEqual(statuses, [0, 1, 1])


class BenchTest(unittest.TestCase):
    def test_finds_the_instructions_that_llvm_encodes_otherwise(self):
        instructions = listing.parse_listing(
            "block0:\n"
            "    v_cmp_eq_u32_e32 vcc, v1, v2 ; 7d840501\n"
            "    v_cmp_eq_u32_e32 vcc_lo, v1, v2 ; 7d840501\n"
            "    s_mov_b32 s0, 0x1234 ; BE8003FF 00001234\n"
            "    s_mov_b32 s1, 0x1234 ; be8003ff 00001234\n"
            "    s_nonsense ; bf810000\n"
        )
        wrong = [line.partition(" ;")[0] for line in llvm.disagreements(instructions)]

        self.assertEqual(len(instructions), 5)
        self.assertEqual(wrong, ["s_mov_b32 s1, 0x1234", "s_nonsense"])

    def test_reads_a_listing_with_guards_and_schedules(self):
        line = "@!P0 EXIT    ; 0000894d 00000000 03800000 000fea00 ; stall 5\n"
        code = bytes.fromhex("4d890000 00000000 00008003 00ea0f00")

        self.assertEqual(listing.parse_listing(line), [("@!P0 EXIT", code)])

    def test_expands_nested_choices_of_ptx(self):
        self.assertEqual(set(ptx_forms.expand("ld(|.(a|b))")), {"ld", "ld.a", "ld.b"})

    def test_a_gguf_file_ends_with_aligned_tensors(self):
        first = llama_model.Tensor("a", (3,), llama_model.GGML_F32, struct.pack("<3f", 1, 2, 3))
        second = llama_model.Tensor("b", (1,), llama_model.GGML_F32, struct.pack("<f", 4))
        file = llama_model.gguf([first, second])

        self.assertEqual(struct.unpack_from("<4sIQ", file), (b"GGUF", 3, 2))
        self.assertIn(b"b.weight" + struct.pack("<IQIQ", 1, 1, 0, 32), file)
        self.assertEqual(len(file) % 32, 0)
        self.assertEqual(file[-64:], first.data + bytes(20) + second.data + bytes(28))

    def test_says_which_outside_folder_is_missing(self):
        self.enterContext(mock.patch.dict(os.environ, SCORIA_SHARED="/none", PREFIX="/none"))

        with self.assertRaisesRegex(DevError, "/none/probe is missing; SCORIA_SHARED"):
            reference.shared_file("probe")
        with self.assertRaisesRegex(DevError, "PREFIX is /none, which has no bin/ruff"):
            packages.conda_prefix("ruff=1", "ruff", "PREFIX")


class InstallTest(unittest.TestCase):
    def commands(self, user_id):
        with (
            mock.patch("packages.is_present", lambda sign: sign != "absent"),
            mock.patch("os.geteuid", return_value=user_id),
            mock.patch("subprocess.call", return_value=0) as call,
            contextlib.redirect_stderr(io.StringIO()),
        ):
            packages.install({"old": "present", "new": "absent"})

        return [each.args[0] for each in call.call_args_list]

    def test_installs_only_what_is_missing(self):
        update, install = self.commands(user_id=0)

        self.assertEqual(update[-1], "update")
        self.assertEqual(install[-3:], ["install", "--no-install-recommends", "new"])
        self.assertNotIn("sudo", install)

    def test_uses_sudo_when_not_root(self):
        self.assertEqual([command[0] for command in self.commands(user_id=1000)], ["sudo", "sudo"])


class RunTest(unittest.TestCase):
    def test_a_program_keeps_its_input_output_and_status(self):
        script = 'cat; echo "$VK_DRIVER_FILES$VK_ADD_DRIVER_FILES"; yes | head -n1; exit 7'
        launch = f"import launch; launch.become(['sh', '-c', {script!r}])"
        environment = os.environ | {"VK_ADD_DRIVER_FILES": "other.json"}
        result = capture([sys.executable, "-c", launch], environment, text_in="in\n")

        self.assertEqual(result.stdout, f"in\n{MANIFEST}\ny\n")
        self.assertEqual((result.stderr, result.returncode), ("", 7))

    def test_implicit_layers_are_switched_off(self):
        home = self.enterContext(tempfile.TemporaryDirectory())
        folder = Path(home, "vulkan", "implicit_layer.d")
        folder.mkdir(parents=True)
        for number, broken in enumerate(["{", "[]", '{"layer": null}']):
            (folder / f"{number}.json").write_text(broken)
        (folder / "overlay.json").write_text('{"layer": {"disable_environment": {"NO_HUD": "1"}}}')

        with mock.patch.dict(os.environ, XDG_DATA_HOME=home):
            self.assertEqual(driver_environment()["NO_HUD"], "1")

    def test_a_mistake_gets_one_line(self):
        for words, message in [(["run"], "name a program"), (["bench", "x"], "valid are compile")]:
            result = capture([ROOT / "dev", *words])

            self.assertRegex(result.stderr, f"^dev: .*{message}.*\n$")
            self.assertEqual(result.returncode, 1)


tap.main()

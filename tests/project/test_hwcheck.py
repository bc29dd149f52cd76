"""The hardware check: its runner on made-up steps, and its real folder on a model."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

import hwcheck
import tap
from project import capture

BUILD = Path(os.environ["BUILD_FOLDER"])


class FolderTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.root / "a folder: here"
        self.report = ""

    def run_check(self, *options, **settings):
        environment = {"PATH": os.environ["PATH"], **settings}
        status = capture([self.folder / "hwcheck", *options], environment, self.root).returncode

        report = self.root / "hwcheck-report.txt"
        self.report = report.read_text() if report.exists() else ""
        return status

    def assert_step(self, name, pattern):
        self.assertRegex(self.report, rf"(?m)^{name} +{pattern}")


class RunnerTest(FolderTest):
    def make_steps(self, cases=""):
        """Every step passes, but for `cases`, which are a shell's, on the step's name."""
        self.folder.mkdir()
        shutil.copy(BUILD / "tools" / "hwcheck" / "hwcheck", self.folder)

        for name in set(hwcheck.PROGRAMS) - {"hwcheck"}:
            script = f"""#!/bin/sh
                [ "$1" = --results ] && echo "of $3" >"$2" && shift 2
                case $1 in {cases} --list) echo first; echo second;; esac"""
            (self.folder / name).write_text(script)
            (self.folder / name).chmod(0o755)

    def test_a_pass_keeps_only_its_notes_and_hands_on_its_result(self):
        self.make_steps(
            'copy_speed) echo chatter; echo "result: 1 2";; '
            'copy_vendor_speed) echo "note: got $2";;'
        )

        self.assertEqual(self.run_check(), 0)
        self.assert_step("copy_vendor_speed", r"passed .* s\n    got 1 2$")
        self.assertNotIn("chatter", self.report)
        self.assertRegex(self.report, r"\n0 not run\n\d+ passed, 0 failed\n$")

    def test_a_failure_leaves_its_output_and_ioctls_and_holds_back_what_needs_it(self):
        self.make_steps('store) echo wrong >&2; echo "7 = refused" >>$SCORIA_IOCTL_LOG; exit 1;;')

        self.assertEqual(self.run_check(), 1)
        self.assert_step("store", r"FAILED .*status 1\n +output:\n.*wrong\n +ioctls:\n.*refused")
        self.assert_step("copy_speed", "not run: needs store")
        self.assert_step("fill_of_any_size", "passed")
        self.assertTrue(self.report.endswith(" passed, 1 failed\n"))

    def test_a_crash_is_named_and_the_ladder_goes_on(self):
        self.make_steps("allocate) ulimit -c 0; kill -SEGV $$;;")

        self.assertEqual(self.run_check(), 1)
        self.assert_step("allocate", "FAILED .* crashed: Segmentation fault")
        self.assert_step("semaphore", "passed")

    def test_a_hang_is_killed_and_stops_the_ladder(self):
        self.make_steps("copy) echo $$ >pid; echo waiting; exec sleep 100;; store) touch ran;;")

        self.assertEqual(self.run_check("--step-limit", "3"), 1)
        self.assert_step("copy", r"HUNG .* no end after 3 s.*killed\n +output:\n.*waiting")
        self.assert_step("store", "not run: a step hung")
        self.assertFalse((self.folder / "ran").exists())
        self.assertFalse(Path("/proc", (self.folder / "pid").read_text().strip()).exists())

    def test_a_hang_that_the_driver_ended_stops_the_ladder_too(self):
        self.make_steps("allocate) exit 124;;")

        self.assertEqual(self.run_check(), 1)
        self.assert_step("store", "not run: a step hung")

    def test_absent_software_is_neither_a_pass_nor_a_failure(self):
        self.make_steps("n_body_vendor_speed) echo looking; echo no driver; exit 77;;")

        self.assertEqual(self.run_check(), 0)
        self.assert_step("n_body_vendor_speed", "not run: no driver$")
        self.assertIn("\n1 not run\n", self.report)

    def test_a_missing_program_is_a_failure(self):
        self.make_steps()
        (self.folder / "hwcheck-speed").unlink()

        self.assertEqual(self.run_check(), 1)
        self.assert_step("copy_speed", r"FAILED .*\n +output:\n.*No such file")

    def test_the_report_stays_small_and_keeps_both_ends_of_a_long_output(self):
        self.make_steps("allocate) echo start; seq 300000; echo end; exit 1;;")

        self.run_check()
        self.assertLess(len(self.report), 100_000)
        self.assertRegex(self.report, r"(?s)\| start\n.*bytes are left out.*\| end\n")

    def test_a_model_is_called_one_and_starts_none_of_the_vendors_steps(self):
        self.make_steps("*_vendor_speed) exit 1;;")

        self.assertEqual(self.run_check(SCORIA_DEVICE="gh100"), 0)
        self.assertIn("MODEL (gh100)", self.report)
        self.assert_step("copy_vendor_speed", "not run: needs a GPU")

    def test_the_listed_steps_come_first_and_each_has_a_verdict(self):
        self.make_steps("first) exit 1;;")

        self.assertEqual(self.run_check(), 1)
        self.assertRegex(self.report, r"(?s)cubin-first +FAILED.*cubin-second +passed.*\nopen ")
        self.assertEqual((self.root / "cubin-second.txt").read_text(), "of second\n")

    def test_bad_options_are_refused(self):
        self.make_steps()

        for options in (["--step-limit", "0"], ["--step-limit", "1x"], ["--what"], ["word"]):
            self.assertEqual(self.run_check(*options), 2)
        self.assertEqual(self.run_check("--report", "no/such/folder"), 1)


class GatheredTest(FolderTest):
    def setUp(self):
        super().setUp()
        hwcheck.gather(self.folder, BUILD)

    def test_the_folder_passes_on_a_model_and_reports_no_speed(self):
        self.assertEqual(self.run_check(SCORIA_DEVICE="ga104"), 0, self.report)
        self.assert_step("n_body_speed", "passed")
        self.assertNotRegex(self.report, "GB/s|GFLOP/s|own GPU")
        self.assertTrue((self.folder / "loader" / hwcheck.LOADER).exists())
        self.assertLess(hwcheck.size_of(self.folder), hwcheck.MAX_FOLDER_B)

    def test_a_wrong_result_fails_its_step_with_the_real_ioctls(self):
        for name in ("copy", "reduction", "matrix_product", "n_body"):
            shutil.copy(self.folder / "shaders/empty.spv", self.folder / f"shaders/{name}.spv")

        self.assertEqual(self.run_check(SCORIA_DEVICE="navi21"), 1)
        self.assertTrue(self.report.endswith(" passed, 4 failed\n"), self.report)
        self.assert_step("copy_speed", r"FAILED .*\n +output:\n.*word 0 is 0, not")
        self.assertRegex(self.report, r"\| 1 fd \d+ ioctl d 0x00, 64 B: .*\n +\| 1 = ok \[0\]=3")

    def test_a_fault_is_reported_with_the_loss_of_the_device(self):
        shutil.copy(self.folder / "shaders/store_at_address.spv", self.folder / "shaders/empty.spv")

        self.assertEqual(self.run_check(SCORIA_DEVICE="navi21"), 1)
        self.assertRegex(self.report, r"(?s)\nempty_dispatch .*unmapped.*the device is lost")
        self.assert_step("store", "not run")

    def test_a_test_that_provokes_a_fault_cannot_be_started(self):
        command = ["./hwcheck-vulkan", "fault_loses_the_device_and_ends_every_wait"]
        result = capture(command, {"SCORIA_DEVICE": "navi21"}, self.folder)

        self.assertIn("usage:", result.stderr)


tap.main()

"""./dev cts, on a stand-in for deqp-vk that passes, fails, crashes and hangs."""

import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

import tap
from cts.command import describe_programs
from project import ROOT


class CtsTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="with space ")))
        self.deqp = Path(shutil.copy(Path(__file__).with_name("fake_deqp.py"), self.folder))
        self.list = self.folder / "list.txt"
        self.runs = self.folder / "runs.txt"

    def write_list(self, *names):
        self.list.write_text("".join(f"dEQP-VK.{name}\n" for name in names))

    def start(self, *options, **variables):
        self.runs.write_text("")
        command = [ROOT / "dev", "cts", self.deqp, self.list, "--no-build", "-j1", *options]
        return subprocess.Popen(
            [*command, "--output", self.folder / "out"],
            env=os.environ | variables | {"FAKE_RUNS": str(self.runs)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def cts(self, *options, **variables):
        process = self.start(*options, **variables)
        output = process.communicate()[0]
        self.status = process.returncode
        return output

    def ran(self):
        return [case.removeprefix("dEQP-VK.") for case in self.runs.read_text().split()]

    def test_counts_each_kind_of_result(self):
        kinds = ["pass", "warn", "fail", "unsupported", "crash", "hang", "fault", "absent"]
        self.write_list(*(f"a.{kind}" for kind in kinds), "b.pass-1", "b.pass-2")
        output = self.cts("--timeout=2")

        self.assertEqual(self.status, 1)
        self.assertEqual(output.splitlines()[-1], "4 passed, 6 failed")
        self.assertRegex(output, r"\na +2 +8 +25.0%.*\nb +2 +2 +100.0%")
        for status, kind in [
            ("Fail", "fail"),
            ("NotSupported", "unsupported"),
            ("Crash", "crash"),
            ("Timeout", "hang"),
            ("ModelFault", "fault"),
            ("Missing", "absent"),
        ]:
            self.assertRegex(output, rf"{status} +dEQP-VK.a.{kind} ")

    def test_parallel_batches_run_every_case_once(self):
        names = [f"a.pass-{number:02}" for number in range(20)]
        self.write_list(*names, *names)

        self.assertIn("20 passed, 0 failed", self.cts("-j2"))
        self.assertEqual(self.status, 0)
        self.assertEqual(sorted(self.ran()), names)

    def test_a_fault_keeps_its_logs_and_spares_the_next_case(self):
        self.write_list("a.fault", "a.pass")

        self.assertIn("1 passed, 1 failed", self.cts())
        log = (self.folder / "out/failures/dEQP-VK.a.fault.txt").read_text()
        self.assertIn("unmapped-address", log)
        self.assertIn("the log of fault", log)

    def test_goes_on_when_deqp_gives_up(self):
        self.write_list("a.lost", "a.pass")
        self.assertIn("1 passed, 1 failed", self.cts())

    def test_a_crash_outside_a_case_is_not_lost(self):
        self.write_list("a.pass", "b.unbuildable", "c.teardown")
        output = self.cts()

        self.assertRegex(output, "NotStarted +dEQP-VK.b.unbuildable")
        self.assertRegex(output, r"Crash +dEQP-VK.c.teardown .* after Pass")

    def test_resumes_after_an_interruption(self):
        self.write_list("a.pass", "b.hang", "c.pass")
        process = self.start()
        while "b.hang" not in self.ran() or not (self.folder / "out/results.jsonl").read_text():
            self.assertIsNone(process.poll())
            time.sleep(0.02)

        self.assertIn("another run", self.cts())
        process.terminate()
        process.communicate()

        self.assertIn("3 passed, 0 failed", self.cts(FAKE_FIXED="1"))
        self.assertEqual(self.ran(), ["b.hang", "c.pass"])

    def test_results_of_another_setup_or_list_do_not_count(self):
        self.write_list("a.fail", "a.pass")
        self.cts()

        self.write_list("a.pass", "b.pass")
        self.assertIn("2 passed, 0 failed", self.cts())
        self.assertEqual(self.ran(), ["b.pass"])

        self.cts(SCORIA_DEVICE="vangogh")
        self.assertEqual(self.ran(), ["a.pass", "b.pass"])

        os.utime(self.deqp, (1, 1))
        self.cts()
        self.assertEqual(self.ran(), ["a.pass", "b.pass"])

        self.cts("--fresh")
        self.assertEqual(self.ran(), ["a.pass", "b.pass"])

    def test_only_the_libraries_that_a_run_uses_belong_to_its_setup(self):
        self.enterContext(mock.patch("cts.command.BUILD", self.folder))
        setups = [describe_programs([], {})]
        for library in ("fuzz/icd/libvulkan_scoria.so", "icd/libvulkan_scoria.so"):
            (self.folder / library).parent.mkdir(parents=True)
            (self.folder / library).touch()
            setups.append(describe_programs([], {}))

        self.assertEqual(setups[0], setups[1])
        self.assertNotEqual(setups[1], setups[2])

    def test_runs_only_the_failures_again(self):
        self.write_list("a.fail", "a.pass")
        self.assertIn("needs an earlier run", self.cts("--failed"))
        self.cts()

        self.assertIn("1 passed, 0 failed", self.cts("--failed", FAKE_FIXED="1"))
        self.assertEqual(self.ran(), ["a.fail"])
        self.assertIn("2 passed, 0 failed", self.cts())

    def test_starts_deqp_through_a_prefix(self):
        self.write_list("a.fail")
        self.assertIn("1 passed, 0 failed", self.cts("--prefix", "env 'FAKE_FIXED=a b'"))

    def test_says_when_deqp_cannot_start(self):
        self.write_list(*(f"a.pass-{number}" for number in range(9)))

        self.assertRegex(self.cts(FAKE_BROKEN="1"), "starts no case.*\n.*no Vulkan device")
        self.assertIn("9 passed, 0 failed", self.cts())

    def test_reads_lists_as_editors_save_them(self):
        text = "\ufeffdEQP-VK.a.pass \r\n\r\n# a remark\r\n\tdEQP-VK.b.pass  # a reason"
        self.list.write_bytes(text.encode())
        self.assertIn("2 passed, 0 failed", self.cts())

    def test_names_what_is_wrong_with_a_list(self):
        for content, message in [
            (b"dEQP-VK.a.pass\ndEQP-VK.b.*\n", "list.txt:2: 'dEQP-VK.b.*' is not"),
            (b"# nothing\n", "names no cases"),
            ("dEQP-VK.a.pass\n".encode("utf-16"), "not UTF-8"),
        ]:
            self.list.write_bytes(content)
            self.assertIn(message, self.cts())
            self.assertEqual(self.status, 1)


tap.main()

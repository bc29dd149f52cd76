"""Runs each fuzzer without libFuzzer: on its seeds, its past findings, and changed copies."""

import tempfile
import unittest
from pathlib import Path

import images
import seeds

import tap
from project import capture

FINDINGS = Path(__file__).with_name("findings")
SHOWN_CHARACTERS = 2000


class Replay(unittest.TestCase):
    def replay(self, name, mutants):
        files = [*sorted(seeds.make(FOLDER, name).iterdir()), *sorted(FINDINGS.glob(f"{name}/*"))]
        self.run_files(name, mutants, files)

    def run_files(self, name, mutants, files):
        self.assertGreater(len(files), 10)

        command = [seeds.BUILD / "tests" / "fuzz" / name, "-m", str(mutants), *files]
        result = capture(command, seeds.environment(FOLDER))
        self.assertEqual(result.returncode, 0, result.stderr[-SHOWN_CHARACTERS:])

    def test_cache(self):
        self.replay("cache", 20)

    def test_capture(self):
        self.replay("capture", 20)

    def test_ir_text(self):
        self.replay("ir_text", 50)

    def test_spirv(self):
        self.replay("spirv", 50)

    def test_spirv_with_every_image_instruction(self):
        files = []
        for module in images.every_module():
            files.append(FOLDER / f"{len(files)}.spv")
            files[-1].write_bytes(module)
        self.run_files("spirv", 0, files)


with tempfile.TemporaryDirectory() as scratch:
    FOLDER = Path(scratch)
    tap.main()

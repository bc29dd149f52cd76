"""Runs this build's tool, and the subject under it."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from project import capture

BUILD = Path(os.environ["BUILD_FOLDER"])
TOOL = BUILD / "tools" / "scoria" / "scoria"
SUBJECT = BUILD / "tests" / "tools" / "subject"
SHADERS = BUILD / "tests" / "vulkan" / "shaders"


class ToolTest(unittest.TestCase):
    """Each test has a folder of its own, in which programs run."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="scoria test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def scoria(self, *arguments, status=0, variables=None):
        environment = os.environ | {"SCORIA_CACHE": "off"} | (variables or {})
        result = capture([TOOL, *arguments], environment, self.folder)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def watch(self, name, *options, gpu="navi21", status=0, variables=None):
        words = ["run", *options, SUBJECT, f"{name} on {gpu}"]
        return self.scoria(*words, status=status, variables=variables)

    def results(self, *arguments, status=0):
        return json.loads(self.scoria(*arguments, status=status).stdout)["pipelines"]

    def assert_one_line(self, result, *texts):
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        for text in texts:
            self.assertIn(text, result.stderr)

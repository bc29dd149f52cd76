"""An X server of our own, for the programs that need a window."""

import contextlib
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import packages
from bench.pictures import Picture
from project import DevError

PACKAGES = {"xvfb": "Xvfb"}

# The file's header is big-endian words; these are the places of those that matter.
XWD_WORDS = 25
XWD_HEADER_B, XWD_WIDTH, XWD_HEIGHT, XWD_COLOURS = 0, 4, 5, 19
XWD_COLOUR_B = 12


@dataclass
class XServer:
    display: str
    screen_file: Path

    def screenshot(self) -> Picture:
        data = self.screen_file.read_bytes()
        header = struct.unpack_from(f">{XWD_WORDS}I", data)
        start = header[XWD_HEADER_B] + header[XWD_COLOURS] * XWD_COLOUR_B
        return Picture.from_words(header[XWD_WIDTH], header[XWD_HEIGHT], data[start:])


@contextlib.contextmanager
def x_server() -> Iterator[XServer]:
    packages.install(PACKAGES)

    with tempfile.TemporaryDirectory() as folder:
        # The server picks a free display, and prints its number when it is ready.
        options = ["-displayfd", "1", "-screen", "0", "800x600x24", "-fbdir", folder]
        with subprocess.Popen(
            ["Xvfb", *options, "-nolisten", "tcp", "-noreset"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as server:
            try:
                assert server.stdout
                number = server.stdout.readline().strip()
                if not number:
                    raise DevError("Xvfb did not start")

                yield XServer(f":{number}", Path(folder, "Xvfb_screen0"))
            finally:
                server.terminate()

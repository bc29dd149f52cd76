"""Screenshots, and how far two of them are apart."""

import struct
from dataclasses import dataclass
from pathlib import Path

CHANNELS = 3
PIXEL_B = 4

# Vulkan leaves the precision of filtering and of edges open. So a picture matches if all but this
# share of its pixels are this close, of 255, in every channel.
CHANNEL_TOLERANCE = 8
PIXEL_TOLERANCE = 0.001


@dataclass
class Picture:
    pixels: list[bytes]

    @staticmethod
    def from_words(width: int, height: int, data: bytes) -> "Picture":
        """From pixels of 32 bits, whose last byte is ignored."""
        starts = range(0, width * height * PIXEL_B, PIXEL_B)
        return Picture([data[start : start + CHANNELS] for start in starts])

    @staticmethod
    def from_bitmap(file: Path) -> "Picture":
        """From a 32-bit BMP file, as gfxrecon-replay writes them."""
        data = file.read_bytes()
        start, _, width, height = struct.unpack_from("<IIii", data, len("BM") + 8)
        return Picture.from_words(width, height, data[start:])

    def colour_count(self) -> int:
        return len(set(self.pixels))


def matches(label: str, picture: Picture, expected: Picture) -> bool:
    """Also prints the verdict."""
    distances = [
        max(abs(a - b) for a, b in zip(pixel, other, strict=True))
        for pixel, other in zip(picture.pixels, expected.pixels, strict=True)
        if pixel != other
    ]
    far = sum(distance > CHANNEL_TOLERANCE for distance in distances)
    right = far <= PIXEL_TOLERANCE * len(expected.pixels) and expected.colour_count() > 2

    print(
        f"{label}: of {len(expected.pixels)} pixels, {len(distances)} differ from lavapipe's, "
        f"{far} by more than {CHANNEL_TOLERANCE}{'' if right else ': FAILED'}",
        flush=True,
    )
    return right

"""Describes Vulkan's formats in the terms of hw/texel.h.

The fields come from a format's name, because vk.xml's lists of components have mistakes.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

PLAIN = re.compile(
    r"(?P<fields>(?:[RGBAE]\d+)+)_(?P<type>[A-Z]+)(?P<packed>_PACK(?:8|16|32))?",
)
COMPRESSED = re.compile(r"(?P<layout>BC\d)H?_(?P<channels>RGBA?_)?(?P<type>[A-Z]+)_BLOCK")
COMPRESSED_CHANNELS = {"BC4": "R", "BC5": "RG", "BC6": "RGB"}
SMALL_BLOCKS = ("BC1", "BC4")

# The aspects, the layout, the type, the channels, the size in bytes and the bits of depth.
DEPTH_AND_STENCIL = {
    "D16_UNORM": ("DEPTH", "16", "UNORM", "R", 2, 16),
    "X8_D24_UNORM_PACK32": ("DEPTH", "Z24_S8", "UNORM", "R", 4, 24),
    "D32_SFLOAT": ("DEPTH", "32", "FLOAT", "R", 4, 32),
    "S8_UINT": ("STENCIL", "8", "UINT", "R", 1, 0),
    "D16_UNORM_S8_UINT": ("DEPTH STENCIL", "16", "UNORM", "R", 3, 16),
    "D24_UNORM_S8_UINT": ("DEPTH STENCIL", "Z24_S8", "UNORM", "RG", 4, 24),
    "D32_SFLOAT_S8_UINT": ("DEPTH STENCIL", "Z32_S8_X24", "FLOAT", "RG", 8, 32),
}


@dataclass(frozen=True)
class Format:
    name: str
    aspects: str
    layout: str
    texel_type: str
    channels: str  # that the fields hold, from the lowest bits up
    block_bytes: int
    block_side: int = 1
    depth_bits: int = 0

    def swizzle(self) -> list[str]:
        missing = {"R": "0", "G": "0", "B": "0", "A": "1"}
        return [
            "XYZW"[self.channels.index(channel)] if channel in self.channels else constant
            for channel, constant in missing.items()
        ]

    def row(self) -> str:
        aspects = " | ".join(f"VK_IMAGE_ASPECT_{aspect}_BIT" for aspect in self.aspects.split())
        texel = ", ".join([self.layout, self.texel_type, *self.swizzle()])
        return (
            f"    {{VK_FORMAT_{self.name}, {aspects}, TEXEL_FORMAT_SWIZZLED({texel}), "
            f"{self.block_bytes}, {self.block_side}, {self.block_side}, {self.depth_bits}}},"
        )


def texel_type(match: re.Match[str]) -> str:
    return match["type"].replace("SFLOAT", "FLOAT")


def describe_plain(name: str, match: re.Match[str]) -> Format | None:
    fields = [(channel, int(bits)) for channel, bits in re.findall(r"(\D)(\d+)", match["fields"])]
    if any(bits == 64 for _, bits in fields):
        return None
    if match["packed"]:
        fields.reverse()

    layout = "_".join(f"E{bits}" if channel == "E" else str(bits) for channel, bits in fields)
    channels = "".join(channel for channel, _ in fields)
    size = sum(bits for _, bits in fields) // 8
    return Format(name, "COLOR", layout, texel_type(match), channels, size)


def describe_compressed(name: str, match: re.Match[str]) -> Format:
    layout = match["layout"]
    channels = match["channels"] or COMPRESSED_CHANNELS.get(layout, "RGBA")
    size = 8 if layout in SMALL_BLOCKS else 16
    return Format(name, "COLOR", layout, texel_type(match), channels, size, block_side=4)


def describe(name: str) -> Format | None:
    """None for a format that no GPU of Scoria's has."""
    if name in DEPTH_AND_STENCIL:
        aspects, layout, kind, channels, size, depth_bits = DEPTH_AND_STENCIL[name]
        return Format(name, aspects, layout, kind, channels, size, depth_bits=depth_bits)
    if match := COMPRESSED.fullmatch(name):
        return describe_compressed(name, match)
    if match := PLAIN.fullmatch(name):
        return describe_plain(name, match)
    return None


def format_table(names: Iterable[str]) -> list[str]:
    """The table and the function of format.h."""
    formats = [f for name in names if (f := describe(name.removeprefix("VK_FORMAT_")))]
    return [
        "static const struct format formats[] = {",
        *(f.row() for f in formats),
        "};\n",
        "const struct format *find_format(VkFormat name)\n{\n    switch (name) {",
        *(f"    case VK_FORMAT_{f.name}: return &formats[{i}];" for i, f in enumerate(formats)),
        "    default: return NULL;\n    }\n}",
    ]

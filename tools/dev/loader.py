"""Makes the Vulkan loader see this build, and nothing that it would add by itself."""

import contextlib
import json
import os
from pathlib import Path

from project import BUILD

MANIFEST = BUILD / "icd" / "scoria_icd.json"
OTHER_DRIVER_VARIABLES = {
    "VK_ADD_DRIVER_FILES",
    "VK_LOADER_DRIVERS_SELECT",
    "VK_LOADER_DRIVERS_DISABLE",
}

# Where the loader looks for layers, besides /etc: each variable, with its default.
SEARCH_PATHS = {
    "XDG_CONFIG_HOME": "~/.config",
    "XDG_CONFIG_DIRS": "/etc/xdg",
    "XDG_DATA_HOME": "~/.local/share",
    "XDG_DATA_DIRS": "/usr/local/share:/usr/share",
}


def implicit_layer_switches() -> dict[str, str]:
    """Each layer's own off switch. The loader's general one makes it warn in a program's output."""
    paths = [
        os.environ.get(name) or os.path.expanduser(path) for name, path in SEARCH_PATHS.items()
    ]
    switches: dict[str, str] = {}

    for folder in ":".join(["/etc", *paths]).split(":"):
        for file in Path(folder, "vulkan", "implicit_layer.d").glob("*.json"):
            # The loader passes over a broken manifest too.
            with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
                manifest = json.loads(file.read_bytes())
                for layer in manifest.get("layers") or [manifest["layer"]]:
                    switches |= dict.fromkeys(layer["disable_environment"], "1")

    return switches


def driver_environment() -> dict[str, str]:
    inherited = {
        name: text for name, text in os.environ.items() if name not in OTHER_DRIVER_VARIABLES
    }
    driver = {"VK_DRIVER_FILES": str(MANIFEST), "VK_ICD_FILENAMES": str(MANIFEST)}

    # The loader ignores the second list if the first is set.
    layers = "VK_LAYER_PATH" if "VK_LAYER_PATH" in inherited else "VK_ADD_LAYER_PATH"
    driver[layers] = ":".join(filter(None, [str(BUILD / "layers"), inherited.get(layers)]))

    return inherited | implicit_layer_switches() | driver

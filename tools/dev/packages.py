"""Installs what is missing: Debian's packages by apt, and a few programs from conda-forge."""

import glob
import os
import shutil
import subprocess
import sys
from pathlib import Path

from project import DevError, cache_folder, run_quietly

# Each Debian package, with a program or file that shows it or its equal to be installed.
BUILD = {
    "gcc": "cc",
    "libc6-dev": "/usr/include/stdio.h",
    "meson": "meson",
    "ninja-build": "ninja",
    "pkgconf": "pkg-config",
    "libdrm-dev": "/usr/include/xf86drm.h",
    "libx11-xcb-dev": "/usr/include/X11/Xlib-xcb.h",
    "libxcb-dri3-dev": "/usr/include/xcb/dri3.h",
    "libxcb-present-dev": "/usr/include/xcb/present.h",
    "libxcb-shm0-dev": "/usr/include/xcb/shm.h",
    "libwayland-dev": "/usr/include/wayland-client.h",
    "wayland-protocols": "/usr/share/wayland-protocols/stable",
    "libvulkan-dev": "/usr/share/vulkan/registry/vk.xml",
    "libjson-c-dev": "/usr/include/json-c/json.h",
    "libpng-dev": "/usr/include/png.h",
    "libxxhash-dev": "/usr/include/xxhash.h",
    "spirv-headers": "/usr/include/spirv/unified1/spirv.core.grammar.json",
    "glslang-tools": "glslangValidator",
    "spirv-tools": "spirv-as",
}
DEMO = BUILD | {"vulkan-tools": "vulkaninfo"}
PACKAGE = BUILD | {"dpkg-dev": "dpkg-shlibdeps"}
HWCHECK = BUILD | {"binutils": "readelf"}
RANDOM = BUILD | {"mesa-vulkan-drivers": "/usr/share/vulkan/icd.d/lvp_icd*.json"}
TEST = DEMO | {
    **RANDOM,
    "binutils": "readelf",
    "xvfb": "Xvfb",
    "weston": "weston",
    "llvm-19": "llvm-mc-19",
    "vulkan-validationlayers": "/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json",
}
FUZZ = BUILD | {
    "clang": "clang",
    "libclang-rt-dev": "/usr/lib/llvm-*/lib/clang/*/lib/linux/libclang_rt.fuzzer*",
    "llvm": "llvm-symbolizer",
}
LINT = BUILD | {
    "clang-format": "clang-format",
    "clang-tidy": "clang-tidy",
    "git": "git",
    "mypy": "mypy",
}


def is_present(sign: str) -> bool:
    return bool(glob.glob(sign)) if sign.startswith("/") else shutil.which(sign) is not None


def apt_get(*arguments: str) -> None:
    """Writes to standard error only, and leaves the terminal to sudo."""
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    command = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", *arguments]

    if subprocess.call(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) != 0:
        raise DevError(f"apt-get {' '.join(arguments)} failed")


def install(packages: dict[str, str]) -> None:
    missing = [name for name, sign in packages.items() if not is_present(sign)]
    if not missing:
        return

    if not is_present("apt-get"):
        raise DevError(f"install your system's equivalents of Debian's {' '.join(missing)}")
    if os.geteuid() != 0 and not is_present("sudo"):
        raise DevError(f"as root, run: apt-get install {' '.join(missing)}")

    print(f"Installing {' '.join(missing)}", file=sys.stderr, flush=True)
    apt_get("update")
    apt_get("install", "--no-install-recommends", *missing)


def conda_prefix(specification: str, program: str, variable: str) -> Path:
    """The folder that has bin/PROGRAM: the one that `variable` names, or else one in the cache."""
    if named := os.environ.get(variable):
        if not Path(named, "bin", program).exists():
            raise DevError(f"{variable} is {named}, which has no bin/{program}")
        return Path(named).resolve()

    prefix = cache_folder() / "-".join(specification.split("=")[:2])
    finished = prefix / "installed"
    if finished.exists():
        return prefix

    if not is_present("micromamba"):
        raise DevError(
            f"{specification} comes from conda-forge: install micromamba, "
            f"or set {variable} to a folder that has bin/{program}"
        )

    print(f"Installing {specification} in {prefix}", file=sys.stderr, flush=True)
    shutil.rmtree(prefix, ignore_errors=True)
    run_quietly(["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", specification])
    finished.touch()
    return prefix

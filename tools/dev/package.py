"""./dev package: a Debian package of what meson installs."""

import argparse
import json
import tempfile
from pathlib import Path

import packages
from building import build
from project import BUILD, ROOT, DevError, capture, run_quietly

PACKAGE_BUILD = ROOT / "build-package"
OPTIONS = ["--prefix=/usr", "-Dtests=false", "-Dx11=enabled", "-Dwayland=enabled"]

CONTROL = """\
Package: scoria
Version: {version}
Architecture: {architecture}
Maintainer: The Scoria project
Installed-Size: {size_kib}
Depends: {dependencies}
Recommends: vulkan-tools
Provides: vulkan-icd
Section: libs
Priority: optional
Description: Vulkan driver for AMD and NVIDIA GPUs
 One driver with its own shader compiler, a model of each GPU for machines
 that have none, two layers that work on any driver, and the tool scoria.
"""


def find_dependencies(tree: Path) -> str:
    """The packages of the libraries that the files link, at the versions that they need."""
    files = [*tree.glob("usr/bin/*"), *tree.rglob("*.so")]

    # dpkg-shlibdeps insists on being in a source package.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "debian").mkdir()
        Path(folder, "debian", "control").touch()
        result = capture(["dpkg-shlibdeps", "-O", *files], folder=Path(folder))

    if result.returncode != 0:
        raise DevError(f"dpkg-shlibdeps failed:\n{result.stderr}".rstrip())
    return result.stdout.strip().removeprefix("shlibs:Depends=")


def make_package() -> Path:
    packages.install(packages.PACKAGE)
    build(PACKAGE_BUILD, OPTIONS, quiet=True)

    project = json.loads((PACKAGE_BUILD / "meson-info" / "intro-projectinfo.json").read_bytes())
    architecture = run_quietly(["dpkg", "--print-architecture"]).strip()
    file = BUILD / f"scoria_{project['version']}_{architecture}.deb"
    BUILD.mkdir(exist_ok=True)

    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "tree")
        run_quietly(["meson", "install", "-C", PACKAGE_BUILD, "--strip", "--destdir", tree])

        control = CONTROL.format(
            version=project["version"],
            architecture=architecture,
            size_kib=run_quietly(["du", "-sk", tree]).split()[0],
            dependencies=find_dependencies(tree),
        )
        (tree / "DEBIAN").mkdir()
        (tree / "DEBIAN" / "control").write_text(control, encoding="utf-8")
        run_quietly(["chmod", "-R", "u=rwX,go=rX", tree])
        run_quietly(["dpkg-deb", "--root-owner-group", "--build", tree, file])

    return file


def package_command(_: argparse.Namespace) -> int:
    print(make_package())
    return 0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(command=package_command)

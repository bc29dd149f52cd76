"""./dev features: the table of docs/features.md, from what the driver reports for each model."""

import argparse
import re

import packages
from bench.devices import DEVICES
from building import build
from project import ROOT, run_quietly

PAGE = ROOT / "docs" / "features.md"
INTRODUCTION = """\
# Features and extensions

`./dev features` writes this page from what `vulkaninfo` reports for each model, and CI keeps it
current. [driver.md](driver.md) has the limits.
"""
HEADING = re.compile(r"^(.+?):?\n[-=]+$", re.MULTILINE)


def report_of(device: str) -> dict[str, set[str]]:
    """The names under each of the page's headings."""
    environment = DEVICES[device].environment() | {"DISPLAY": "", "WAYLAND_DISPLAY": "none"}
    text = run_quietly(["vulkaninfo"], environment)
    extensions = text.partition("\nDevice Extensions:")[2].partition("\n\n")[0]
    parts = HEADING.split(text)

    features = {
        name
        for heading, body in zip(parts[1::2], parts[2::2], strict=True)
        if "Features" in heading
        for name in re.findall(r"^\t(\w+) += true$", body, re.MULTILINE)
    }
    return {"Device extensions": set(re.findall(r"VK_\w+", extensions)), "Features": features}


def section(heading: str, offered: dict[str, set[str]]) -> list[str]:
    lines = ["", f"## {heading}", "", f"| Name | {' | '.join(offered)} |"]
    lines.append("| ---" * (len(offered) + 1) + " |")

    for name in sorted(set().union(*offered.values()), key=str.lower):
        cells = ["yes" if name in names else "-" for names in offered.values()]
        lines.append(f"| `{name}` | {' | '.join(cells)} |")
    return lines


def page_text() -> str:
    reports = {device: report_of(device) for device in DEVICES}
    lines = [
        line
        for heading in ("Device extensions", "Features")
        for line in section(heading, {name: report[heading] for name, report in reports.items()})
    ]
    return INTRODUCTION + "\n".join(lines) + "\n"


def features_command(_: argparse.Namespace) -> int:
    packages.install(packages.DEMO)
    build(quiet=True)
    PAGE.write_text(page_text(), encoding="utf-8")
    print(PAGE)
    return 0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(command=features_command)

"""Reads the part of vk.xml that Scoria implements: Vulkan 1.0 to 1.3 and a list of extensions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

VERSIONS = ("VK_VERSION_1_0", "VK_VERSION_1_1", "VK_VERSION_1_2", "VK_VERSION_1_3")


@dataclass(frozen=True)
class Variable:
    """A command's parameter or a structure's member, declared as `prefix name suffix`."""

    prefix: str
    name: str
    suffix: str
    base_type: str


@dataclass(frozen=True)
class Command:
    name: str
    target: str  # the command that this is an alias of, or its own name
    result: str
    parameters: list[Variable]
    provider: str  # a version or an extension


@dataclass(frozen=True)
class Structure:
    name: str
    structure_type: str
    extends: list[str]
    members: list[Variable]  # without sType and pNext


@dataclass(frozen=True)
class Extension:
    name: str
    is_for_device: bool
    version: str
    platform: str  # such as "xcb", or empty


def for_vulkan(parent: Element, path: str) -> Iterator[Element]:
    """The elements at a path, without those that newer registries hold for Vulkan SC alone."""
    return (e for e in parent.iterfind(path) if "vulkan" in e.get("api", "vulkan").split(","))


def read_variable(element: Element) -> Variable:
    name = element.findtext("name", "")
    text = element.text or ""
    for child in element:
        if child.tag != "comment":
            text += "@" if child.tag == "name" else child.text or ""
        text += child.tail or ""
    prefix, suffix = text.split("@")
    return Variable(" ".join(prefix.split()), name, suffix.strip(), element.findtext("type", ""))


class Registry:
    def __init__(self, path: Path, lines: list[str]) -> None:
        """A line names an extension, or says `NEW = OLD` of one that vk.xml need not have."""
        extension_names = [line for line in lines if " = " not in line]
        pairs = (line.split(" = ") for line in lines if " = " in line)
        self._later_names = {old: new for new, old in pairs}

        self._root = ElementTree.parse(path).getroot()
        self._enabled = {*VERSIONS, *extension_names}

        known = {e.attrib["name"]: e for e in self._root.iterfind("extensions/extension")}
        self._extensions = [known[name] for name in extension_names]
        self._versions = [
            e
            for e in for_vulkan(self._root, "feature")
            if f"VK_VERSION_{e.attrib['number'].replace('.', '_')}" in VERSIONS
        ]

    def extensions(self) -> list[Extension]:
        return [
            Extension(
                element.attrib["name"],
                element.attrib["type"] == "device",
                next(
                    enum.attrib["name"]
                    for enum in element.iterfind("require/enum")
                    if enum.attrib["name"].endswith("_SPEC_VERSION")
                ),
                element.get("platform", ""),
            )
            for element in self._extensions
        ] + [Extension(name, True, "1", "") for name in self._later_names.values()]

    def format_names(self) -> list[str]:
        return [element.attrib["name"] for element in self._root.iterfind("formats/format")]

    def _applies(self, block: Element) -> bool:
        """Whether a `require` block's condition, if it has one, names something that is offered."""
        condition = " ".join(block.get(key, "") for key in ("feature", "extension", "depends"))
        names = set(re.findall(r"\w+", condition))
        return not names or not names.isdisjoint(self._enabled)

    def _required(self, kind: str) -> dict[str, str]:
        """The commands or types that are offered, each with its provider. Where two provide one,
        the later one wins."""
        providers: dict[str, str] = {}
        for element in self._versions + self._extensions:
            number = element.attrib["number"].replace(".", "_")
            provider = element.attrib["name"]
            if element.tag == "feature":
                provider = f"VK_API_VERSION_{number}"
            for block in filter(self._applies, for_vulkan(element, "require")):
                providers |= {item.attrib["name"]: provider for item in block.iterfind(kind)}
        return providers

    def commands(self) -> list[Command]:
        definitions = {
            e.get("name") or e.findtext("proto/name", ""): e
            for e in for_vulkan(self._root, "commands/command")
        }
        providers = self._required("command")
        commands = []
        for name, provider in sorted(providers.items()):
            target = definitions[name].get("alias", name)
            definition = definitions[target]
            commands.append(
                Command(
                    name,
                    target if target in providers else name,
                    definition.findtext("proto/type", ""),
                    [read_variable(e) for e in for_vulkan(definition, "param")],
                    provider,
                )
            )
        commands += [
            replace(c, name=c.name.removesuffix("EXT") + "KHR", provider=later)
            for c in commands
            if (later := self._later_names.get(c.provider))
        ]
        return sorted(commands, key=lambda command: command.name)

    def structures(self) -> list[Structure]:
        definitions = {
            e.attrib["name"]: e for e in for_vulkan(self._root, "types/type[@category='struct']")
        }
        required = (definitions[name] for name in self._required("type") if name in definitions)
        names = {e.get("alias", e.attrib["name"]) for e in required}

        structures = []
        for name in sorted(names):
            element = definitions[name]
            if "structextends" in element.attrib:
                members = list(for_vulkan(element, "member"))
                structures.append(
                    Structure(
                        name,
                        members[0].attrib["values"],
                        element.attrib["structextends"].split(","),
                        [read_variable(member) for member in members[2:]],
                    )
                )
        return structures

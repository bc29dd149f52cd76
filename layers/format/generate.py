"""Describes, from vk.xml, every structure that a capture can hold. See schema.h.

Usage: generate.py VK_XML OUTPUT_C
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

ROOTS = [
    "VkComputePipelineCreateInfo",
    "VkDescriptorSetLayoutCreateInfo",
    "VkGraphicsPipelineCreateInfo",
    "VkPhysicalDeviceFeatures2",
    "VkPipelineLayoutCreateInfo",
    "VkRenderPassCreateInfo",
    "VkRenderPassCreateInfo2",
    "VkSamplerCreateInfo",
    "VkSamplerYcbcrConversionCreateInfo",
    "VkShaderModuleCreateInfo",
]
OBJECTS = {
    "VkDescriptorSetLayout": "OBJECT_SET_LAYOUT",
    "VkPipeline": "OBJECT_PIPELINE",
    "VkPipelineLayout": "OBJECT_PIPELINE_LAYOUT",
    "VkRenderPass": "OBJECT_RENDER_PASS",
    "VkSampler": "OBJECT_SAMPLER",
    "VkSamplerYcbcrConversion": "OBJECT_CONVERSION",
    "VkShaderModule": "OBJECT_MODULE",
}
KINDS_BY_TYPE = {"float": "FLOAT", "int32_t": "SIGNED", "char": "TEXT"}
KINDS_BY_CATEGORY = {"struct": "STRUCTURE", "handle": "OBJECT", "enum": "SIGNED"}

# The lengths that vk.xml gives as formulas: the member, and what it is divided by, rounding up.
FORMULAS = {
    "codeSize / 4": ("codeSize", 1),
    "(rasterizationSamples + 31) / 32": ("rasterizationSamples", 32),
}


def for_vulkan(parent: Element, path: str) -> Iterator[Element]:
    return (e for e in parent.iterfind(path) if "vulkan" in e.get("api", "vulkan").split(","))


def own_members(structure: Element) -> list[Element]:
    return [e for e in for_vulkan(structure, "member") if name_of(e) not in ("sType", "pNext")]


def name_of(element: Element) -> str:
    return element.get("name", element.findtext("name", ""))


def declaration(member: Element) -> str:
    parts = [(child.text or "") * (child.tag != "comment") + (child.tail or "") for child in member]
    return (member.text or "") + "".join(parts)


class Types:
    def __init__(self, registry: Element) -> None:
        self.by_name = {name_of(e): e for e in for_vulkan(registry, "types/type")}

        # What vulkan_core.h declares.
        extensions = [
            e
            for e in registry.iterfind("extensions/extension")
            if "vulkan" in e.get("supported", "").split(",") and not e.get("platform")
        ]
        self.declared = {
            self.resolve(required.attrib["name"])
            for provider in [*for_vulkan(registry, "feature"), *extensions]
            for block in for_vulkan(provider, "require")
            for required in block.iterfind("type")
        }

    def resolve(self, name: str) -> str:
        alias = self.by_name[name].get("alias")
        return self.resolve(alias) if alias else name

    def type_of(self, member: Element) -> str:
        return self.resolve(member.findtext("type", ""))

    def category(self, name: str) -> str:
        return self.by_name[name].get("category", "")

    def can_hold(self, member: Element) -> bool:
        """Not if the driver writes through it, or if it is an object that is not captured."""
        name, text = self.type_of(member), declaration(member)
        if ":" in text or text.count("*") > 1 or ("*" in text and "const" not in text):
            return False
        if self.category(name) == "struct":
            return all(map(self.can_hold, own_members(self.by_name[name])))
        if self.category(name) == "handle":
            return name in OBJECTS
        return self.category(name) != "funcpointer" and (name != "char" or "*" in text)

    def extending(self, name: str) -> list[str]:
        return [
            other
            for other, element in self.by_name.items()
            if name in element.get("structextends", "").split(",")
            and other in self.declared
            and all(map(self.can_hold, own_members(element)))
        ]

    def reachable(self) -> list[str]:
        found = list(ROOTS)
        for name in found:
            used = [self.type_of(member) for member in own_members(self.by_name[name])]
            for other in [*used, *self.extending(name)]:
                if self.category(other) == "struct" and other not in found:
                    found.append(other)
        return sorted(found)


def member_row(types: Types, parent: str, member: Element, earlier: list[str]) -> str:
    name, its_type = name_of(member), types.type_of(member)
    kind = KINDS_BY_TYPE.get(its_type) or KINDS_BY_CATEGORY.get(types.category(its_type))
    kind = "CODE" if name == "pCode" else kind or "UNSIGNED"

    # A union is kept as its words.
    is_union = types.category(its_type) == "union"
    element = "uint32_t" if is_union else "char" if its_type == "void" else its_type
    fields = [f"MEMBER({parent}, {name}, {kind}, {element})"]

    if "*" in declaration(member):
        is_optional = member.get("optional") == "true" or member.get("noautovalidity") == "true"
        fields += [".is_pointer = true", f".is_required = {str(not is_optional).lower()}"]

    length = member.get("altlen", member.get("len", "null-terminated"))
    if length != "null-terminated":
        counter, divisor = FORMULAS.get(length, (length, 1))
        fields += [f".length = &{parent}_members[{earlier.index(counter)}]"]
        fields += [f".length_divisor = {divisor}"]

    if kind == "STRUCTURE":
        fields.append(f".structure = &structures[{its_type}_index]")
    if kind == "OBJECT":
        fields.append(f".object = {OBJECTS[its_type]}")

    return f"    {{{', '.join(fields)}}},"


def structure_row(types: Types, name: str) -> str:
    structure = types.by_name[name]
    tags = [e.attrib["values"] for e in structure.iterfind("member[@values]")]
    tag = f"true, {tags[0]}" if tags else "false, 0"
    count = len(own_members(structure))
    return f'    {{"{name}", sizeof({name}), {tag}, {name}_members, {count}}},'


def main() -> None:
    registry, output = sys.argv[1:]
    types = Types(ElementTree.parse(registry).getroot())
    names = types.reachable()

    lines = ['#include "layers/format/schema.h"', ""]
    lines += ["enum {", *(f"    {name}_index," for name in names), "};"]

    for name in names:
        members = own_members(types.by_name[name])
        member_names = [name_of(member) for member in members]
        lines += ["", f"static const struct member {name}_members[] = {{"]
        lines += [member_row(types, name, member, member_names) for member in members]
        lines += ["};"]

    lines += ["", "const struct structure structures[] = {"]
    lines += [*(structure_row(types, name) for name in names), "};"]
    lines += ["const size_t structure_count = ARRAY_LENGTH(structures);", ""]
    Path(output).write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()

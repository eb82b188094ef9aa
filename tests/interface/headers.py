"""What the headers declare: macros, and from a compiler's debug information the functions' types,
the structs' layouts and the enums' values."""

from __future__ import annotations

import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from binaries import output_of

# The library is told how large these are, or is their only maker, so members may be appended.
GROWING = {
    "dw_finding",
    "dw_kernel",
    "dw_kernel_info",
    "dw_launch_config",
    "dw_layout",
    "dw_layout_entry",
    "dw_tensor_map_config",
}
PROBE = "type_of_"
QUALIFIERS = {"const_type": "const", "volatile_type": "volatile", "restrict_type": "restrict"}


@dataclass
class Node:
    tag: str
    values: dict[str, str] = field(default_factory=dict)
    children: list[Node] = field(default_factory=list)
    type: Node | None = None

    @property
    def name(self) -> str:
        return self.values.get("name", "")


def read_debug_information(file: str) -> list[Node]:
    nodes: dict[int, Node] = {}
    path: list[Node] = []
    for line in output_of("readelf", "--debug-dump=info", file).splitlines():
        if start := re.match(r" <(\d+)><(\w+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)", line):
            node = nodes[int(start[2], 16)] = Node(start[3])
            path[int(start[1]) :] = [node]
            if len(path) > 1:
                path[-2].children.append(node)
        elif value := re.match(r" +<\w+> +DW_AT_(\w+) *: (?:\(.*\): )?(\S.*?)\s*$", line):
            path[-1].values[value[1]] = value[2]
    for node in nodes.values():
        if "type" in node.values:
            node.type = nodes[int(node.values["type"].strip("<>"), 16)]
    return path[0].children


def length_of(dimension: Node) -> int:
    values = dimension.values
    return int(values["count"], 0) if "count" in values else int(values["upper_bound"], 0) + 1


def unqualified(node: Node | None) -> Node | None:
    return unqualified(node.type) if node and node.tag in QUALIFIERS else node


def qualifiers(node: Node | None) -> set[str]:
    if node and node.tag in QUALIFIERS:
        return {QUALIFIERS[node.tag]} | qualifiers(node.type)
    return set()


def spell(node: Node | None) -> str:
    """Alike for gcc and clang, which differ in the order of words and in qualifying arrays."""
    if node is None:
        return "void"
    if node.tag in QUALIFIERS:
        plain = unqualified(node)
        is_array = plain and plain.tag == "array_type"
        return " ".join([spell(plain), *([] if is_array else sorted(qualifiers(node)))])
    if node.tag == "pointer_type":
        return f"{spell(node.type)} *"
    if node.tag == "array_type":
        return spell(node.type) + "".join(f"[{length_of(each)}]" for each in node.children)
    if node.tag == "subroutine_type":
        taken = (spell(unqualified(each.type)) if each.type else "..." for each in node.children)
        return f"{spell(node.type)} ({', '.join(taken)})"
    if node.tag == "base_type":
        return " ".join(sorted(set(node.name.split()) - {"int"})) or "int"
    return node.name or node.tag


def members(name: str, struct: Node) -> set[str]:
    entries = {
        f"member {name}.{each.name} at {int(each.values.get('data_member_location', '0'), 0)}: "
        f"{spell(each.type)}"
        for each in struct.children
        if each.tag == "member"
    }
    if "byte_size" in struct.values and name not in GROWING:
        entries.add(f"size {name} {int(struct.values['byte_size'], 0)}")
    return entries


def describe(node: Node) -> set[str]:
    if node.tag == "variable" and node.name.startswith(PROBE) and node.type:
        return {f"function {node.name.removeprefix(PROBE)}: {spell(node.type.type)}"}
    if node.tag == "enumeration_type":
        return {
            f"enumerator {each.name} = {int(each.values['const_value'], 0)}"
            for each in node.children
            if each.name.startswith("DW_") and not each.name.endswith("_FORM_COUNT")
        }
    if node.tag != "typedef" or not node.name.startswith("dw_") or not node.type:
        return set()
    if node.type.tag in ("structure_type", "union_type"):
        return {f"type {node.name}"} | members(node.name, node.type)
    is_enum = node.type.tag == "enumeration_type"
    return {f"type {node.name}" + ("" if is_enum else f": {spell(node.type)}")}


def function_names(code: str) -> set[str]:
    """The names before a parameter list, outside all braces."""
    count = 1
    while count:
        code, count = re.subn(r"\{[^{}]*\}", ";", code)
    return set(re.findall(r"\b(dw_\w+) *\((?! *\*)", re.sub(r"typedef[^;]*;", "", code)))


def macros(header: Path) -> set[str]:
    """Those that it defines for users, with the count of their parameters, or a plain value."""
    entries = set()
    definition = r"^#define ((?:dw|DW)_\w+)(?:\(([^)]*)\)| +(\d\w*)\b *(?:/\*.*)?$)?"
    for match in re.finditer(definition, header.read_text(), re.MULTILINE):
        name, parameters, value = match.groups()
        if parameters is not None:
            name += "(" + ", ".join(re.findall(r"_|\.\.\.", re.sub(r"\w+", "_", parameters))) + ")"
        entries.add(f"macro {name}" + (f" = {value}" if value else ""))
    return entries


def entries(compiler: str, include_directory: str) -> set[str]:
    public = sorted(Path(include_directory, "drywarp").glob("*.h"))
    source = "".join(f"#include <drywarp/{header.name}>\n" for header in public)
    compile_c = [compiler, "-std=c11", f"-I{include_directory}", "-xc", "-"]
    for name in function_names(output_of(*compile_c, "-E", "-P", given=source)):
        source += f"__typeof__({name}) *{PROBE}{name};\n"
    with tempfile.NamedTemporaryFile(suffix=".o") as file:
        flags = ["-c", "-gdwarf-4", "-fno-eliminate-unused-debug-types", "-o", file.name]
        output_of(*compile_c, *flags, given=source)
        declared = [describe(node) for node in read_debug_information(file.name)]
    files = {f"header {header.name}" for header in public}
    return files.union(*declared, *(macros(header) for header in public))

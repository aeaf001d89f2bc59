"""Reads classes through `javap`, and answers which method a call reaches."""

import re
import subprocess
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from os import pathsep
from pathlib import Path
from typing import NamedTuple

from energy_ls.measure.jdk import jdk_tool

_READ = re.compile(
    r"(?:classes/)?((?:com/badlogic|box2dLight|java/(?:lang|util|io|nio|math|text|time|awt/geom)"
    r"|jdk/internal/(?:access|math|misc|ref|util)|sun/(?:nio/cs|util/(?:calendar|locale)))/.*"
    r"|sun/nio/ch/DirectBuffer|java/awt/(?:Color|Dimension|Point|Polygon|Rectangle|Shape))\.class"
)
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_INSTRUCTION = re.compile(r" *(\d+): ([a-z]\w*) *(\S*)(?:.*?// \w+ (.*))?")
_CASE = re.compile(r" *(?:-?\d+|default): (\d+)")
_PARAMETER = re.compile(r"(\[*)(?:L([^;]+);|(\w))")
_PRIMITIVES = dict(zip("BCDFIJSZ", ("byte", "char", "double", "float", "int", "long", "short", "boolean"), strict=True))
_CLASSES_AT_ONCE = 1500


class Instruction(NamedTuple):
    """`constant` is what javap says of the operand, such as a field or a method with its descriptor."""

    offset: int
    opcode: str
    operand: str
    constant: str
    targets: list[int]


@dataclass(eq=False)
class CompiledMethod:
    """Types have their binary names, with dots: `java.util.Map$Entry`."""

    owner: str
    name: str
    descriptor: str
    modifiers: frozenset[str]
    code: list[Instruction] = field(default_factory=list)

    @property
    def operation(self) -> str:
        return f"{self.owner.replace('$', '.')}.{self.name}"

    @property
    def parameters(self) -> list[str]:
        found = _PARAMETER.findall(self.descriptor.partition(")")[0])
        return [
            (re.split(r"[/$]", name)[-1] or _PRIMITIVES[letter]) + "[]" * len(arrays) for arrays, name, letter in found
        ]


@dataclass
class _Class:
    supertypes: list[str]
    methods: dict[tuple[str, str], CompiledMethod] = field(default_factory=dict)


class Classes:
    def __init__(self, listing: Iterable[str]) -> None:
        self._classes = dict(_parsed(listing))
        self._subtypes = defaultdict(list)
        for name, declared in self._classes.items():
            for supertype in declared.supertypes:
                self._subtypes[supertype].append(name)
        self.binary_names = {name.replace("$", "."): name for name in self._classes}
        self.resolved, self.overrides = cache(self._resolved), cache(self._overrides)

    def methods(self, owner: str) -> Iterable[CompiledMethod]:
        return self._classes[owner].methods.values()

    def _resolved(self, owner: str, name: str, descriptor: str) -> CompiledMethod | None:
        """A method with a body comes before one that an interface only declares."""
        if (declared := self._classes.get(owner)) is None:
            return None
        if (name, descriptor) in declared.methods:
            return declared.methods[name, descriptor]
        found = filter(None, (self.resolved(each, name, descriptor) for each in declared.supertypes))
        return min(found, key=lambda each: "abstract" in each.modifiers, default=None)

    def _overrides(self, owner: str, name: str, descriptor: str) -> tuple[CompiledMethod, ...]:
        """The bodies that the subtypes of `owner` have in place of its own."""
        found: dict[CompiledMethod | None, None] = {}
        for subtype in self._subtypes[owner]:
            found |= dict.fromkeys(
                [self.resolved(subtype, name, descriptor), *self.overrides(subtype, name, descriptor)]
            )
        own = self.resolved(owner, name, descriptor)
        return tuple(each for each in found if each and each is not own and "abstract" not in each.modifiers)


def disassembled(jars: Sequence[Path]) -> Iterator[str]:
    """The lines that javap prints for the jars' classes and the JDK's everyday packages."""
    javap = jdk_tool("javap")
    names = []
    modules = Path(javap).resolve().parent.parent / "jmods"
    for archive in (modules / "java.base.jmod", modules / "java.desktop.jmod", *jars):
        with zipfile.ZipFile(archive) as opened:
            names += [found[1] for each in sorted(opened.namelist()) if (found := _READ.fullmatch(each))]
    command = [javap, "-J-XX:TieredStopAtLevel=1", "-p", "-c", "-s", "-cp", pathsep.join(map(str, jars))]
    for start in range(0, len(names), _CLASSES_AT_ONCE):
        some = names[start : start + _CLASSES_AT_ONCE]
        yield from subprocess.check_output([*command, *some], errors="replace").split("\n")


def called(instruction: Instruction, caller: CompiledMethod) -> tuple[str, str, str]:
    """The owner, name and descriptor that an `invoke` names."""
    member, _, descriptor = instruction.constant.partition(":")
    owner, _, name = member.replace('"', "").rpartition(".")
    return "java.lang.Object" if owner.startswith("[") else owner.replace("/", ".") or caller.owner, name, descriptor


def _parsed(listing: Iterable[str]) -> Iterator[tuple[str, _Class]]:
    owner, declared, heading = "", _Class([]), ""
    code: list[Instruction] = []
    for line in listing:
        if found := _INSTRUCTION.match(line):
            offset, opcode, operand, constant = found.groups("")
            targets = [int(operand)] if opcode.startswith(("if", "goto")) else []
            code.append(Instruction(int(offset), opcode, operand, constant, targets))
        elif found := _CASE.fullmatch(line):
            code[-1].targets.append(int(found[1]))
        elif line.startswith("    descriptor: ("):
            *modifiers, name = heading.partition("(")[0].split()
            name = "<init>" if name == owner else name
            method = CompiledMethod(owner, name, line.split()[1], frozenset(modifiers), code := [])
            declared.methods[name, method.descriptor] = method
        elif line.endswith("{") and not line.startswith(" "):
            owner, *supertypes = _named_types(line)
            is_root = owner == "java.lang.Object" or "java.lang.Object" in supertypes
            declared = _Class(supertypes if is_root else [*supertypes, "java.lang.Object"])
            yield owner, declared
        else:
            heading = line


def _named_types(heading: str) -> list[str]:
    heading = heading.replace(">.", ">$")
    while "<" in heading:
        heading = _TYPE_ARGUMENTS.sub("", heading)
    return [word for word in heading.replace(",", " ").split() if "." in word]

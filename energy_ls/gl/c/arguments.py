"""Translates a call's arguments by what the registry says of its parameters."""

from typing import Any

from energy_ls.gl.c.names import TABLES
from energy_ls.gl.c.registry import Command, Parameter
from energy_ls.gl.c.translation import Argument, NotReplayableError, Translation, entry
from energy_ls.gl.calls import Call

NOT_CAPTURED = "its data was not captured"
_CAPACITIES = ("bufSize", "maxCount")
_LARGEST_CAPACITY = 8192
# A texture's parameter is an enumerant, although it is declared as a number.
_ENUMERANT_IN_DISGUISE = {("glTexParameteri", "param"): "any", ("glTexImage2D", "internalformat"): "InternalFormat"}


def arguments_of(into: Translation, command: Command, call: Call, **given: Argument) -> list[Argument]:
    """`given` has those that the caller has translated itself, by the parameter's name."""
    values = dict(zip((each.name for each in command.parameters), call.arguments, strict=True))
    return [given.get(each.name) or _argument(into, command, each, values) for each in command.parameters]


def _argument(into: Translation, command: Command, parameter: Parameter, values: dict[str, Any]) -> Argument:
    value, c_type = values[parameter.name], parameter.type
    if "*" not in c_type:
        if parameter.kind in TABLES:
            table = TABLES[parameter.kind]
            if command.name.startswith("glIs"):
                return entry(table, into.find(table, value) or 0)
            return entry(table, into.slot_of(table, value, binding=command.name.startswith("glBind")))
        if parameter.name in _CAPACITIES:
            value = min(value, _LARGEST_CAPACITY)
        plain_group = "" if c_type == "GLint" else parameter.group
        return into.number(value, c_type, _ENUMERANT_IN_DISGUISE.get((command.name, parameter.name), plain_group))
    if not c_type.startswith("const"):
        return Argument("replay_scratch")
    if c_type == "const GLchar *" and isinstance(value, str):
        return Argument("{}", c_type, into.data.string(value))
    count, _, factor = parameter.length.partition("*")
    if values.get(count) == 0:
        return Argument("{}", c_type, "NULL")
    if not isinstance(value, list) or parameter.kind:
        raise NotReplayableError(NOT_CAPTURED)
    if len(value) < (int(count) if count.isdigit() else values.get(count, 1)) * int(factor or 1):
        raise NotReplayableError("its data was captured only in part")
    element = c_type.removeprefix("const ").removesuffix(" *")
    return Argument("{}", c_type, into.data.array(value, element, parameter.group if element == "GLenum" else ""))


def bytes_argument(into: Translation, data: object, needed: int, *, optional: bool = False) -> Argument:
    """GL reads `needed` bytes whatever the trace holds, so what is missing is filled in, and said to be."""
    if not isinstance(data, bytes):
        if not optional:
            raise NotReplayableError(NOT_CAPTURED)
        if data:
            into.caveat = "its data was not captured, so the object is left unfilled"
        return Argument("{}", "const void *", "NULL")
    if len(data) * 4 < needed:
        raise NotReplayableError("its data was captured only in part")
    if len(data) < needed:
        into.caveat = "its data was captured only in part; the rest is zero"
    return Argument("{}", "const void *", into.data.blob(data.ljust(needed, b"\0")))


def offset_argument(offset: int) -> Argument:
    return Argument("{}", "const void *", f"OFFSET({int(offset)})" if offset else "NULL")

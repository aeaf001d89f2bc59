"""The operations of the language that an instruction stands for. Moves between locals and the stack are free."""

from functools import cache

_WIDTHS = {"i": "int", "l": "long", "f": "float", "d": "double"}
_ARITHMETIC = {"add": "add", "sub": "subtract", "mul": "multiply", "div": "divide", "rem": "remainder", "neg": "negate"}
_ARITHMETIC |= dict.fromkeys(("and", "or", "xor"), "bitwise") | dict.fromkeys(("shl", "shr", "ushr"), "shift")
_PLAIN = {
    "getfield": "field.read",
    "getstatic": "static.read",
    "aastore": "array.write.reference",
    "arraylength": "array.length",
    "new": "allocate.object",
    "newarray": "allocate.array",
    "anewarray": "allocate.array",
    "multianewarray": "allocate.array.nested",
    "checkcast": "cast",
    "instanceof": "instanceof",
    "monitorenter": "monitor",
    "tableswitch": "switch",
    "lookupswitch": "switch",
    "iinc": "add.int",
}
_BY_ENDING = {"aload": "array.read", "astore": "array.write", "cmpl": "compare.float", "cmpg": "compare.float"}


@cache
def instruction_operations(opcode: str, constant: str) -> tuple[str, ...]:
    kind, action = opcode[0], opcode[1:]
    if opcode in _PLAIN or action in _BY_ENDING:
        return (_PLAIN.get(opcode) or _BY_ENDING[action],)
    if opcode.startswith("if"):
        return ("branch",)
    if opcode.startswith("put"):
        return ("field.write.reference" if constant.partition(":")[2][0] in "L[" else "field.write",)
    if opcode == "invokedynamic" and "makeConcat" in constant:
        return "string.concat", "string.append.string", "string.append.string"
    if opcode == "invokedynamic":
        return ("static.read",) if ":()" in constant else ("allocate.lambda",)
    if kind in _WIDTHS and action in _ARITHMETIC:
        return (f"{_ARITHMETIC[action]}.{_WIDTHS[kind]}",)
    if kind in _WIDTHS and action.startswith("2"):
        return (f"convert.{_WIDTHS[kind]}.{_WIDTHS.get(action[1], 'int')}",)
    return ()

"""Follows the registers through a routine in assembly, far enough to count the turns of its loops."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from energy_ls.languages.xc.arithmetic import integer_literal

Instruction = tuple[str, ...]
"""A mnemonic and its operands."""

_ARGUMENTS = {"r0": "a", "r1": "b", "r2": "c", "r3": "d"}
_WRITE_NONE = frozenset({"stw", "st8", "st16", "std", "bt", "bf", "brft", "brff", "brbt", "brbf", "out", "outt"})
_WRITE_FIRST = frozenset({
    "ldw", "ld8u", "ld16s", "lda16", "ldaw", "ldap", "ldc", "mov", "add", "sub", "mul", "divs", "divu", "rems", "remu",
    "and", "or", "xor", "not", "neg", "shl", "shr", "ashr", "eq", "lss", "lsu", "mkmsk", "clz", "in", "testct",
})  # fmt: skip
_WRITE_TWO = frozenset({"maccs", "maccu", "ladd", "lsub", "lmul", "ldd", "lsats"})
"""Any other instruction may write all of its operands."""
_WORD = 4
_LARGEST = 2**30


class Sum(NamedTuple):
    """`base` is an argument, a register as it was at the start of a turn, or empty."""

    base: str
    offset: int

    def __str__(self) -> str:
        return f"({self.base or 0} {'-' if self.offset < 0 else '+'} {abs(self.offset)})"


class Test(NamedTuple):
    mnemonic: str
    left: Sum
    right: Sum


Registers = Mapping[str, Sum | Test]

ON_ENTRY: Registers = {register: Sum(name, 0) for register, name in _ARGUMENTS.items()}
AT_START_OF_TURN: Registers = {f"r{number}": Sum(f"r{number}", 0) for number in range(12)}


def after(instructions: Sequence[Instruction], before: Registers) -> Registers:
    """Those of a bundle all read the registers as they were."""
    result = dict(before)
    for each in instructions:
        for register in written_by(each):
            result.pop(register, None)
        if value := _result(each, before):
            result[each[1]] = value
    return result


def either(first: Registers, second: Registers) -> Registers:
    return {register: value for register, value in first.items() if second.get(register) == value}


def written_by(instruction: Instruction) -> Sequence[str]:
    mnemonic, *operands = instruction
    if mnemonic in _WRITE_NONE:
        return ()
    return operands[:1] if mnemonic in _WRITE_FIRST else operands[:2] if mnemonic in _WRITE_TWO else operands


def times_round(
    first: Registers, tested: Sum | Test | None, goes_on_if: bool, last: Registers
) -> tuple[str, tuple[str, ...]] | None:
    """How often a loop's closing branch is taken, and what must not be negative for that. None if it is not counted.

    `first` are the registers before the first turn. `tested` and `last` are in terms of the start of a turn.
    """
    if isinstance(tested, Sum):
        tested, goes_on_if = Test("eq", tested, Sum("", 0)), not goes_on_if
    if tested is None:
        return None
    (left, left_step), (right, right_step) = (_progression(each, first, last) for each in tested[1:])
    if left is None or right is None or not (closing := left_step - right_step):
        return None
    if tested.mnemonic == "eq":
        low, high = (left, right) if closing > 0 else (right, left)
        distance, is_fixed = f"({high} - {low})", low.base == high.base
        meets = abs(closing) == 1 or (is_fixed and (high.offset - low.offset) % closing == 0)
        return (f"{distance} / {abs(closing)}", (distance,)) if meets and not goes_on_if else None
    # Counting down through zero, an unsigned number would wrap round.
    if (closing > 0) != goes_on_if or (tested.mnemonic == "lsu" and min(left_step, right_step) < 0):
        return None
    distance = f"({right} - {left} - 1)" if goes_on_if else f"({left} - {right})"
    needs = (str(left), str(right)) if tested.mnemonic == "lsu" else ()
    return f"({distance} + {abs(closing)}) / {abs(closing)}", needs


def _progression(value: Sum, first: Registers, last: Registers) -> tuple[Sum | None, int]:
    """What it is on the first turn, and what each turn adds."""
    if not value.base:
        return value, 0
    start, end = first.get(value.base), last.get(value.base)
    if not isinstance(start, Sum) or not isinstance(end, Sum) or end.base != value.base:
        return None, 0
    return Sum(start.base, start.offset + value.offset), end.offset


def _result(instruction: Instruction, registers: Registers) -> Sum | Test | None:
    mnemonic, operands = instruction[0], [_operand(each, registers) for each in instruction[2:]]
    match mnemonic, operands:
        case "ldc" | "mov", [Sum() as value]:
            return value
        case "add" | "sub" | "ldaw", [Sum(base, offset), Sum("", amount)]:
            return Sum(base, offset + amount * {"add": 1, "sub": -1, "ldaw": _WORD}[mnemonic])
        case "eq" | "lss" | "lsu", [Sum() as left, Sum() as right]:
            return Test(mnemonic, left, right)
    return None


def _operand(text: str, registers: Registers) -> Sum | Test | None:
    literal = integer_literal(text)
    return Sum("", literal.value) if literal and literal.value < _LARGEST else registers.get(text)

"""Counts the instructions of the routines in an assembly file, where their loops are counted and they make no call."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import takewhile
from typing import NamedTuple

from energy_ls.core.files import Files
from energy_ls.core.graphs import reachable
from energy_ls.languages.toolchain import CountedLoop, Routine
from energy_ls.languages.xc.headers import HeaderSearch
from energy_ls.languages.xc.keywords import ORIGINAL_SPELLING
from energy_ls.languages.xc.preprocessor import preprocess
from energy_ls.languages.xc.registers import (
    AT_START_OF_TURN,
    ON_ENTRY,
    Instruction,
    Registers,
    after,
    either,
    times_round,
    written_by,
)

_STATEMENT = re.compile(
    r'(?P<label>[\w.$]+)[ \t]*:|\{(?P<bundle>[^{}]*)\}|#[^\n]*|(?P<plain>[\w.$](?:"[^"\n]*"|[^;\n#{])*)'
)
_WORD = re.compile(r"[\w.$]+")
_OPERAND = re.compile(r"[^,\[\]]+")
_REGISTER = re.compile(r"[rR]\d+")
_BRANCHES = {"bt": True, "brft": True, "brbt": True, "bf": False, "brff": False, "brbf": False}
"""Whether each is taken on a register that is not zero."""
_JUMPS = frozenset({"bu", "brfu", "brbu"})
_CALLS = frozenset({"bl", "bla", "blat", "blacp", "blrf", "blrb"})
_COMPUTED = frozenset({"bau", "bru", "waiteu", "waitet", "waitef", "kret"})
_DIVISIONS = frozenset({"divs", "divu", "rems", "remu", "ldivu"})
_TRANSFERS = frozenset({"in", "out", "inshr", "outshr", "inpw", "outpw", "int", "outt", "inct", "outct", "chkct"})
# The assembler's own macros and conditions change what the lines stand for.
_UNREAD = (".macro", ".rept", ".irp", ".if", ".include")
_UNCOUNTED = "has a loop that no register counts"
_MAX_STATEMENTS = 20_000


class _Slot(NamedTuple):
    """The instructions that issue together, and the label that they may go to."""

    mnemonics: frozenset[str]
    target: str
    instructions: tuple[Instruction, ...]


class _Path(NamedTuple):
    slots: int = 0
    divisions: int = 0
    transfers: int = 0

    @property
    def operations(self) -> tuple[str, ...]:
        plain = ("instruction",) * (self.slots - self.divisions)
        return plain + ("divide.int",) * self.divisions + ("wait.channel",) * self.transfers


def routines_in(path: str, defines: Mapping[str, str], files: Files, search: HeaderSearch) -> dict[str, Routine]:
    # The brace keeps an included file's text in place, as it does inside a function.
    source = b"{\n" + (files.read(path) or b"").removeprefix(b"\xef\xbb\xbf")
    text = preprocess(path, source, {"__ASSEMBLER__": "1", **defines}, files, search, is_xc=False).text.decode(
        "latin-1"
    )
    slots, labels, exported = _read(text.partition("{")[2])
    if len(slots) > _MAX_STATEMENTS:
        return dict.fromkeys(exported, Routine(obstacle="is too long to read"))
    if any(name.startswith(_UNREAD) for slot in slots for name in slot.mnemonics):
        return dict.fromkeys(exported, Routine(obstacle="uses the assembler's own macros"))
    listing = _Listing(slots, labels)
    return {name: listing.routine(labels[name][0]) for name in exported if name in labels}


def _read(text: str) -> tuple[list[_Slot], dict[str, list[int]], list[str]]:
    slots, labels, exported = list[_Slot](), dict[str, list[int]](), list[str]()
    for found in _STATEMENT.finditer(text):
        written = [each.strip() for each in (found["bundle"] or found["plain"] or "").split(";") if _WORD.search(each)]
        parts = [_WORD.findall(each) for each in written]
        if found["label"]:
            labels.setdefault(found["label"], []).append(len(slots))
        elif parts and parts[0][0] in (".globl", ".global", ".weak"):
            exported += parts[0][1:]
        elif parts and (parts[0][0][0] != "." or parts[0][0].startswith(_UNREAD)):
            instructions = tuple(map(_instruction, written))
            jumps = (each[-1] for each in instructions if each[0] in _BRANCHES or each[0] in _JUMPS)
            slots.append(_Slot(frozenset(each[0] for each in instructions), next(jumps, ""), instructions))
    return slots, labels, exported


def _instruction(text: str) -> Instruction:
    """An encoding may be named, as in ENTSP_lu6."""
    name = _WORD.findall(text)[0]
    operands = (each.strip(" \t\r\n()") for each in _OPERAND.findall(text.partition(name)[2]))
    spelled = (each.lower() if _REGISTER.fullmatch(each) else each for each in operands if each)
    return ORIGINAL_SPELLING.get(name, name).lower().partition("_")[0], *spelled


class _Listing:
    """A loop is a run of slots that ends in a branch back to its first. Paths take that branch for not taken."""

    def __init__(self, slots: list[_Slot], labels: Mapping[str, list[int]]) -> None:
        self._slots = slots
        self._targets = [_target(slot, at, labels) for at, slot in enumerate(slots)]

    def routine(self, entry: int) -> Routine:
        registers = self._registers(entry, len(self._slots), ON_ENTRY)
        if obstacle := next(filter(None, map(self._obstacle, sorted(registers))), None):
            return Routine(obstacle=obstacle)
        ends = {at: head for at in sorted(registers) if isinstance(head := self._targets[at], int) and head <= at}
        loops = [self._loop(head, at, registers, ends) for at, head in ends.items()]
        if None in loops:
            return Routine(obstacle=_UNCOUNTED, main_turn=self._main_turn(set(ends.values())))
        shortest, longest = (self._path(entry, len(self._slots), best).operations for best in (min, max))
        return Routine(shortest, longest, tuple(filter(None, loops)))

    def _obstacle(self, at: int) -> str | None:
        if at == len(self._slots):
            return "does not return"
        slot, target = self._slots[at], self._targets[at]
        if slot.mnemonics & _CALLS:
            return "calls another routine"
        if slot.mnemonics & _COMPUTED:
            return "jumps to a computed address"
        return "jumps to another routine" if slot.target and target is None else None

    def _main_turn(self, heads: set[int]) -> tuple[str, ...]:
        """Of a routine's only loop, if that makes a transfer before it first branches."""
        head = min(heads)
        opening = takewhile(lambda slot: not slot.target, self._slots[head:])
        waits = any(slot.mnemonics & _TRANSFERS for slot in opening)
        return self._path(head, len(self._slots), max).operations if waits and len(heads) == 1 else ()

    def _onward(self, at: int) -> list[int]:
        slot, target = self._slots[at], self._targets[at]
        runs_on = "retsp" not in slot.mnemonics and not slot.mnemonics & (_JUMPS | _COMPUTED)
        return [at + 1] * runs_on + ([target] if target is not None and target > at else [])

    def _registers(self, first: int, stop: int, start: Registers) -> dict[int, Registers]:
        """Before each slot that can be reached. After a loop, what it writes is not known."""
        found = {first: start}
        for at in filter(found.__contains__, range(first, stop)):
            registers, head = after(self._slots[at].instructions, found[at]), self._targets[at]
            if head is not None and head <= at:
                written = self._written(head, at)
                for later in (each for each in found if each > at):
                    found[later] = _without(found[later], written)
                registers = _without(registers, written)
            for onward in self._onward(at):
                found[onward] = either(found[onward], registers) if onward in found else registers
        return found

    def _written(self, head: int, end: int) -> set[str]:
        return {name for slot in self._slots[head : end + 1] for each in slot.instructions for name in written_by(each)}

    def _loop(
        self, head: int, end: int, registers: Mapping[int, Registers], ends: Mapping[int, int]
    ) -> CountedLoop | None:
        """None unless it is entered only at its head, overlaps no other loop, and steps a register that it tests."""
        is_entered = any(head < each <= end for at in registers if at < head for each in self._onward(at))
        overlaps = any(other != end and start <= end and head <= other for other, start in ends.items())
        if is_entered or overlaps or head not in registers or self._slots[end].mnemonics & _JUMPS:
            return None
        inside = self._registers(head, end, AT_START_OF_TURN)[end]
        instructions = self._slots[end].instructions
        mnemonic, register, *_ = next(each for each in instructions if each[0] in _BRANCHES)
        counted = times_round(registers[head], inside.get(register), _BRANCHES[mnemonic], after(instructions, inside))
        return CountedLoop(self._path(head, end + 1, max).operations, *counted) if counted else None

    def _path(self, first: int, stop: int, best: Callable[[Iterable[int]], int]) -> _Path:
        """The least or the most of each count, on the ways from a slot to a return or past `stop`."""
        paths: dict[int, _Path] = {}
        for at in sorted(reachable([first], lambda at: self._onward(at) if at < stop else ()), reverse=True):
            if at < stop:
                mnemonics = self._slots[at].mnemonics
                own = 1, bool(mnemonics & _DIVISIONS), bool(mnemonics & _TRANSFERS)
                ways = [paths.get(each, _Path()) for each in self._onward(at)] or [_Path()]
                paths[at] = _Path(*(count + best(rest) for count, *rest in zip(own, *ways, strict=True)))
        return paths[first]


def _target(slot: _Slot, at: int, labels: Mapping[str, list[int]]) -> int | None:
    """A number may label many places: `1b` is the last before, and `1f` the next."""
    is_numbered = slot.target[:1].isdigit()
    places = labels.get(slot.target[:-1] if is_numbered else slot.target, [])
    if is_numbered and slot.target.endswith("b"):
        return max((each for each in places if each <= at), default=None)
    return next((each for each in places if each > at or not is_numbered), None)


def _without(registers: Registers, names: set[str]) -> Registers:
    return {name: value for name, value in registers.items() if name not in names}

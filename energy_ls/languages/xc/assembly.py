"""Counts the instructions of the routines in an assembly file, where they have no loop and make no call."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from energy_ls.core.files import Files
from energy_ls.languages.toolchain import Routine
from energy_ls.languages.xc.headers import HeaderSearch
from energy_ls.languages.xc.keywords import ORIGINAL_SPELLING
from energy_ls.languages.xc.preprocessor import preprocess

_STATEMENT = re.compile(
    r'(?P<label>[\w.$]+)[ \t]*:|\{(?P<bundle>[^{}]*)\}|#[^\n]*|(?P<plain>[\w.$](?:"[^"\n]*"|[^;\n#{])*)'
)
_WORD = re.compile(r"[\w.$]+")
_BRANCHES = frozenset({"bt", "bf", "brft", "brff", "brbt", "brbf"})
_JUMPS = frozenset({"bu", "brfu", "brbu"})
_CALLS = frozenset({"bl", "bla", "blat", "blacp", "blrf", "blrb"})
_COMPUTED = frozenset({"bau", "bru", "waiteu", "waitet", "waitef", "kret"})
_DIVISIONS = frozenset({"divs", "divu", "rems", "remu", "ldivu"})
_TRANSFERS = frozenset({"in", "out", "inshr", "outshr", "inpw", "outpw", "int", "outt", "inct", "outct", "chkct"})
# The assembler's own macros and conditions change what the lines stand for.
_UNREAD = (".macro", ".rept", ".irp", ".if", ".include")
_MAX_STATEMENTS = 20_000


class _Slot(NamedTuple):
    """The instructions that issue together, and the label that they may go to."""

    mnemonics: frozenset[str]
    target: str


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
    slots, labels, exported = _listing(text.partition("{")[2])
    if len(slots) > _MAX_STATEMENTS:
        return dict.fromkeys(exported, Routine(obstacle="is too long to read"))
    if any(name.startswith(_UNREAD) for slot in slots for name in slot.mnemonics):
        return dict.fromkeys(exported, Routine(obstacle="uses the assembler's own macros"))
    paths = _paths(slots, labels)
    return {name: _routine(paths[labels[name][0]]) for name in exported if name in labels}


def _listing(text: str) -> tuple[list[_Slot], dict[str, list[int]], list[str]]:
    slots, labels, exported = list[_Slot](), dict[str, list[int]](), list[str]()
    for found in _STATEMENT.finditer(text):
        parts = [
            words for part in (found["bundle"] or found["plain"] or "").split(";") if (words := _WORD.findall(part))
        ]
        if found["label"]:
            labels.setdefault(found["label"], []).append(len(slots))
        elif parts and parts[0][0] in (".globl", ".global", ".weak"):
            exported += parts[0][1:]
        elif parts and (parts[0][0][0] != "." or parts[0][0].startswith(_UNREAD)):
            # An encoding may be named, as in ENTSP_lu6.
            named = {ORIGINAL_SPELLING.get(words[0], words[0]).lower().partition("_")[0]: words[-1] for words in parts}
            slots.append(
                _Slot(frozenset(named), next((named[each] for each in named.keys() & (_BRANCHES | _JUMPS)), ""))
            )
    return slots, labels, exported


def _paths(slots: list[_Slot], labels: Mapping[str, list[int]]) -> dict[int, tuple[_Path, _Path] | str]:
    """From each slot, the shortest and the longest way to a return, or what keeps them from being known."""
    paths: dict[int, tuple[_Path, _Path] | str] = {len(slots): "does not return"}
    for at, slot in reversed(list(enumerate(slots))):
        onward = [each if isinstance(each, str) else paths[each] for each in _successors(slot, at, labels)]
        if obstacle := next((each for each in onward if isinstance(each, str)), None):
            paths[at] = obstacle
            continue
        ways = [each for each in onward if not isinstance(each, str)] or [(_Path(), _Path())]
        own = 1, bool(slot.mnemonics & _DIVISIONS), bool(slot.mnemonics & _TRANSFERS)
        least, most = (
            _Path(*(first + best(rest) for first, *rest in zip(own, *(way[side] for way in ways), strict=True)))
            for side, best in enumerate((min, max))
        )
        paths[at] = least, most
    return paths


def _successors(slot: _Slot, at: int, labels: Mapping[str, list[int]]) -> Iterator[int | str]:
    if slot.mnemonics & _CALLS:
        yield "calls another routine"
    elif slot.mnemonics & _COMPUTED:
        yield "jumps to a computed address"
    elif slot.target:
        name = slot.target[:-1] if slot.target[0].isdigit() else slot.target
        later = [each for each in labels.get(name, ()) if each > at and not re.fullmatch(r"\d+b", slot.target)]
        yield later[0] if later else "has a loop" if name in labels else "jumps to another routine"
    if "retsp" not in slot.mnemonics and not slot.mnemonics & _JUMPS:
        yield at + 1


def _routine(paths: tuple[_Path, _Path] | str) -> Routine:
    return Routine(obstacle=paths) if isinstance(paths, str) else Routine(paths[0].operations, paths[1].operations)

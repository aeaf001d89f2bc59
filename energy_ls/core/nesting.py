"""Refuses source that is nested past the limits. Every file passes through here, so the checks skip most of it."""

import re
from array import array
from collections import deque
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Protocol, Self

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.limits import MAX_BRACKETS, MAX_NESTING, MAX_UNCLOSED

LineOf = Callable[[int], int]
"""From an offset in what was parsed to its line in the file, counted from 0."""

TOO_DEEP = f"code is nested or chained more than the limit of {MAX_NESTING:,} deep"

_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
_OTHER_BYTES = bytes(set(range(256)).difference(b"([{)]}"))
_BRACKET_OR_SKIPPED = re.compile(
    rb'([(\[{])|([)\]}])|//[^\n]*+|/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|\'\\?[^\n]\'',
    re.DOTALL,
)


class SyntaxNode(Protocol):
    @property
    def type(self) -> str: ...
    @property
    def start_byte(self) -> int: ...
    @property
    def descendant_count(self) -> int: ...
    @property
    def named_children(self) -> Sequence[Self]: ...


def check_brackets(text: bytes, line_of: LineOf) -> None:
    """Only where all brackets together go too deep are those in comments and strings told apart."""
    steps = text.translate(_STEPS, _OTHER_BYTES)
    if len(steps) <= MAX_BRACKETS or max(accumulate(array("b", steps))) <= MAX_BRACKETS:
        return
    depth = 0
    for found in _BRACKET_OR_SKIPPED.finditer(text):
        depth += bool(found[1]) - bool(found[2])
        if depth > MAX_BRACKETS:
            line = line_of(found.start()) + 1
            raise EnergyLsError(f"line {line}: brackets are nested more than the limit of {MAX_BRACKETS:,} deep")


def check_unclosed(text: bytes, line_of: LineOf) -> None:
    """Only the last comment or text block can be unclosed, and all later openers then lie inside it."""
    if text.count(b"/*", text.rfind(b"*/") + 1) + text.count(rb'\"""') <= MAX_UNCLOSED:
        return
    for last in deque(_BRACKET_OR_SKIPPED.finditer(text + b"\n"), maxlen=1):
        opener = last[0][:2] if last[0].startswith(b"/*") else b'"""'
        if last.end() > len(text) and last[0].count(opener) > MAX_UNCLOSED:
            line = line_of(last.start()) + 1
            raise EnergyLsError(f"line {line}: more than the limit of {MAX_UNCLOSED} {opener.decode()} are not closed")


def check_tree(root: SyntaxNode, line_of: LineOf) -> None:
    """A node with few descendants cannot be deep. In C's grammar each `else` is a node, which is not counted."""
    pending = [(root, MAX_NESTING)]
    while pending:
        node, room = pending.pop()
        if room < 0:
            raise EnergyLsError(f"line {line_of(node.start_byte) + 1}: {TOO_DEEP}")
        if node.descendant_count > room:
            pending += [(child, room - (child.type != "else_clause")) for child in node.named_children]

"""Writes the XC that fixes, and advice on clocks and placement, call for."""

import re
from collections.abc import Sequence

from energy_ls.core.edits import Edit
from energy_ls.core.spans import Spanned
from energy_ls.languages.toolchain import Wait

_ENABLE_DIVIDER = b"setps(XS1_PS_XCORE_CTRL0, getps(XS1_PS_XCORE_CTRL0) | 0x10);"
_SET_DIVIDER = b"write_pswitch_reg(get_local_tile_id(), XS1_PSWITCH_PLL_CLK_DIVIDER_NUM, %d - 1);"
_AFTER_INDEX = re.compile(rb"\s*\]")
_INDENT = b"    "


class XcEditor:
    def __init__(self, path: str, source: bytes) -> None:
        self._path = path
        self._source = source

    def remove_call(self, statement: Spanned, block: Spanned, function: str) -> list[Edit]:
        is_bare = b"".join(self._text(statement).split()) == f"{function}();".encode()
        return [self._removal(statement)] if is_bare and self._source.startswith(b"{", block.start) else []

    def remove_default(self, case: Spanned) -> list[Edit]:
        return [self._removal(case)] if self._text(case).startswith(b"default") and self._is_plain(case) else []

    def block_on_input(self, loop: Spanned, statement: Spanned, wait: Wait, *, tests_first: bool) -> list[Edit]:
        rest, variable = self._source[wait.resource.end : statement.end], wait.variable.encode()
        if not self._is_plain(loop) or rest.replace(b":>", b":> ").split() != [b":>", variable]:
            return []
        waiting = b"%s when %s(%s) :> %s" % (
            self._text(wait.resource),
            wait.condition.encode(),
            wait.argument,
            variable,
        )
        if not tests_first:
            return [Edit(self._path, loop.start, loop.end, waiting + b";")]
        if not self._text(loop).startswith(b"while"):
            return []
        keyword = Edit(self._path, loop.start, loop.start + len("while"), b"if")
        return [keyword, Edit(self._path, statement.start, statement.end, waiting)]

    def is_plain_call(self, statement: Spanned, function: str) -> bool:
        text = self._text(statement)
        return text.startswith(function.encode()) and text.endswith(b";")

    def divide_clock_before(self, statement: Spanned, divider: int) -> list[Edit]:
        newline = self._newline(statement.start)
        opening = b"".join(newline + _INDENT + each for each in (_SET_DIVIDER % divider, _ENABLE_DIVIDER, b""))
        return [self._insertion(statement.start, b"{" + opening), self._insertion(statement.end, newline + b"}")]

    def divide_clock_in(self, body: Spanned, divider: int) -> list[Edit]:
        newline = self._newline(body.start) + _INDENT
        return [self._insertion(body.start + 1, newline + _SET_DIVIDER % divider + newline + _ENABLE_DIVIDER)]

    def place_on_core(self, tile_index: Spanned, core: int) -> list[Edit]:
        bracket = _AFTER_INDEX.match(self._source, tile_index.end)
        return [self._insertion(bracket.end(), b".core[%d]" % core)] if bracket else []

    def combine(self, tasks: Sequence[Spanned]) -> list[Edit]:
        first, newline = tasks[0], self._newline(tasks[0].start)
        inner = b"".join(newline + _INDENT + self._text(each) for each in tasks)
        edits = [Edit(self._path, first.start, first.end, b"[[combine]] par {" + inner + newline + b"}")]
        for task in tasks[1:]:
            lead = self._newline(task.start)
            start = task.start - len(lead) * self._source.endswith(lead, 0, task.start)
            edits.append(Edit(self._path, start, task.end, b""))
        return edits

    def stepping_by(self, counter: str, sign: str, stride: int) -> bytes:
        return f"{counter} {sign}= {stride}".encode()

    def _text(self, span: Spanned) -> bytes:
        return self._source[span.start : span.end]

    def _is_plain(self, span: Spanned) -> bool:
        """Without a directive, whose other branches were not read, or a comment, which a rewrite would lose."""
        return not any(mark in self._text(span) for mark in (b"#", b"//", b"/*", b"\\"))

    def _insertion(self, offset: int, text: bytes) -> Edit:
        return Edit(self._path, offset, offset, text)

    def _removal(self, span: Spanned) -> Edit:
        """Its lines go too, if nothing else stands on them."""
        source, start, end = self._source, span.start, span.end
        line_start, line_end = source.rfind(b"\n", 0, start) + 1, source.find(b"\n", end) + 1 or len(source)
        is_alone = not source[line_start:start].strip() and not source[end:line_end].strip()
        return Edit(self._path, line_start, line_end, b"") if is_alone else Edit(self._path, start, end, b"")

    def _newline(self, offset: int) -> bytes:
        """The file's line end, and the indentation of the line at an offset."""
        line = self._source[max(self._source.rfind(end, 0, offset) for end in (b"\n", b"\r")) + 1 : offset]
        return (b"\r\n" if b"\r\n" in self._source else b"\n") + line[: len(line) - len(line.lstrip())]

"""Java's side of the `FrontEnd` protocol."""

from collections.abc import Mapping

from energy_ls.ir.declarations import MethodId
from energy_ls.ir.outline import FileOutline, Unit
from energy_ls.ir.statements import Body
from energy_ls.java.lowering import lower_unit
from energy_ls.java.outline import outline_of
from energy_ls.java.repair import Repair, repair
from energy_ls.java.syntax import Parsed, parse, with_plain_line_ends
from energy_ls.symbols.table import Symbols


class JavaFrontEnd:
    def __init__(self) -> None:
        self._open_trees: dict[str, Parsed] = {}

    def outline(self, path: str, source: bytes, *, is_open: bool) -> FileOutline:
        text = with_plain_line_ends(source)
        earlier = self._open_trees.get(path)
        repaired, tree = Repair(text, text, ()), parse(text, earlier)
        if tree.root_node.has_error:
            repaired = repair(text)
            tree = parse(repaired.parsable, earlier) if repaired.parsable != text else tree
        if tree.root_node.has_error and earlier:
            # Recovery from an error may depend on the earlier tree; a result must depend on the text alone.
            tree = parse(repaired.parsable)
        if is_open:
            self._open_trees[path] = (repaired.parsable, tree)
        return outline_of(path, source, tree.root_node, repaired)

    def lower(self, unit: Unit, symbols: Symbols) -> Mapping[MethodId, Body]:
        return lower_unit(unit, symbols)

    def forget(self, path: str) -> None:
        self._open_trees.pop(path, None)

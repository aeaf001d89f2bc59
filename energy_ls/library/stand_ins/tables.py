"""Tables, their cells, and the container, which is a table of one cell."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple

from energy_ls.library.stand_ins.actors import BOTTOM, CENTRE, LEFT, RIGHT, TOP, Actor, shares_of
from energy_ls.library.stand_ins.batches import ShapeRenderer
from energy_ls.library.stand_ins.labels import Label
from energy_ls.library.stand_ins.layouts import (
    ActorStack,
    WidgetGroup,
    Wish,
    largest,
    least_size,
    length,
    size_of,
    wish_of,
)
from energy_ls.library.stand_ins.runtime import Instance, first, spread, whole
from energy_ls.library.stand_ins.sequences import GdxArray
from energy_ls.library.stand_ins.skins import Skin

_MOST_COLUMNS = 1000
_MARGINS = (("Left", "Right"), ("Top", "Bottom"))
_SIDES = ("Width", "Height")


def _sets(*names: str, to: Any = None) -> Callable[..., Any]:
    """A chained method. Its arguments are repeated until each of the rules has one. A `Value` sets nothing."""

    def method(self: "Ruled", *given: Any) -> Any:
        values = given or (to,)
        pairs = ((name, values[at % len(values)]) for at, name in enumerate(names))
        self.rules.update((name, length(value * 1)) for name, value in pairs if type(value) in (int, float, bool))
        return self

    return method


def _aligns(side: int, opposite: int) -> Callable[..., Any]:
    def method(self: "Ruled") -> Any:
        self.rules["align"] = whole(self.rules.get("align")) & ~opposite | side
        return self

    return method


class Ruled(Instance):
    """What a table and a cell are both told."""

    def prepare(self) -> None:
        super().prepare()
        self.rules: dict[str, float] = {}

    pad = _sets("padTop", "padLeft", "padBottom", "padRight")
    padTop, padLeft, padBottom, padRight = _sets("padTop"), _sets("padLeft"), _sets("padBottom"), _sets("padRight")
    align, center = _sets("align"), _sets("align", to=CENTRE)
    top, bottom, left, right = _aligns(TOP, BOTTOM), _aligns(BOTTOM, TOP), _aligns(LEFT, RIGHT), _aligns(RIGHT, LEFT)

    def margins(self, axis: int) -> tuple[float, float]:
        """Before and after. Neighbours share the space between them."""
        rule, (start, end) = self.rules.get, _MARGINS[axis]
        return rule(f"pad{start}", 0) + rule(f"space{start}", 0) / 2, rule(f"pad{end}", 0) + rule(f"space{end}", 0) / 2


class TableCell(Ruled, stands_for="gdx.scenes.scene2d.ui.Cell"):
    actor: Any = None
    table: "Table | None" = None
    place = (0, 0)
    """Its column and its row."""

    width, height = _sets("minWidth", "prefWidth", "maxWidth"), _sets("minHeight", "prefHeight", "maxHeight")
    size = _sets("minWidth", "minHeight", "prefWidth", "prefHeight", "maxWidth", "maxHeight")
    minWidth, minHeight, minSize = _sets("minWidth"), _sets("minHeight"), _sets("minWidth", "minHeight")
    prefWidth, prefHeight, prefSize = _sets("prefWidth"), _sets("prefHeight"), _sets("prefWidth", "prefHeight")
    maxWidth, maxHeight, maxSize = _sets("maxWidth"), _sets("maxHeight"), _sets("maxWidth", "maxHeight")
    space, spaceBottom = _sets("spaceTop", "spaceLeft", "spaceBottom", "spaceRight"), _sets("padBottom")
    fill, fillX, fillY = _sets("fill0", "fill1", to=1), _sets("fill0", to=1), _sets("fill1", to=1)
    expand, expandX, expandY = _sets("expand0", "expand1", to=1), _sets("expand0", to=1), _sets("expand1", to=1)
    grow = _sets("fill0", "fill1", "expand0", "expand1", to=1)
    growX, growY = _sets("fill0", "expand0", to=1), _sets("fill1", "expand1", to=1)
    colspan = _sets("colspan")

    def setActor(self, actor: Any = None) -> "TableCell":
        if self.table and actor is not self.actor:
            self.table.removeActor(self.actor)
            self.table.addActor(actor)
            self.actor = first(Actor, [actor])
        return self

    clearActor = setActor

    def hasActor(self) -> bool:
        return self.actor is not None

    def row(self) -> None:
        if self.table:
            self.table.row()

    def span(self, axis: int) -> range:
        count = 1 if axis else min(max(whole(self.rules.get("colspan")), 1), _MOST_COLUMNS)
        return range(self.place[axis], self.place[axis] + count)

    def limits(self, axis: int, wish: Wish) -> tuple[float, float]:
        """The least and the preferred length of its actor."""
        rule, side = self.rules.get, _SIDES[axis]
        least, most = rule(f"min{side}", wish.least[axis]), rule(f"max{side}") or 1e9
        return least, min(max(rule(f"pref{side}", wish.preferred[axis]), least), most)


class _Tracks(NamedTuple):
    """The columns, or the rows."""

    least: list[float]
    preferred: list[float]
    expands: list[bool]

    def fitted(self, room: float) -> list[float]:
        least, preferred = sum(self.least), sum(self.preferred)
        share = min(max(room - least, 0) / (preferred - least), 1) if preferred > least else 1
        extra = max(room - preferred, 0) / max(sum(self.expands), 1)
        return [low + (high - low) * share + extra * grows for low, high, grows in zip(*self, strict=True)]


class Table(Ruled, WidgetGroup, stands_for="gdx.scenes.scene2d.ui.Table"):
    DRAW = "Table.draw"
    transform = False
    next_row = 0

    def prepare(self) -> None:
        super().prepare()
        self.cells = GdxArray(self.world)
        self.templates: dict[Any, TableCell] = {}
        """The defaults for all cells, for those of the current row, and for each column."""

    def init(self, *given: Any) -> None:
        self.skin = first(Skin, given)

    def background_(self, background: Any) -> Any:
        return self.setBackground(background)

    def clip_(self, is_on: Any = True) -> Any:
        return self.setClip(is_on)

    def columnDefaults(self, column: Any = "all") -> TableCell:
        return self.templates.get(column) or self.templates.setdefault(column, TableCell(self.world))

    defaults = columnDefaults

    def add(self, *given: Any) -> Any:
        if given and isinstance(given[0], str):
            return self.cell_for(self.new(Label, given[0], self.skin, *given[1:2]))
        cells = [self.cell_for(each) for each in spread(given) or [None]]
        return self if cells[1:] else cells[0]

    def cell_for(self, actor: Any) -> TableCell:
        cell, last = TableCell(self.world), self.cells.last()
        is_beside = last is not None and last.place[1] == self.next_row
        cell.table, cell.place = self, (last.span(0).stop if is_beside else 0, self.next_row)
        for template in filter(None, map(self.templates.get, ("all", cell.place[0], "row"))):
            cell.rules.update(template.rules)
        self.cells.add(cell)
        return cell.setActor(actor)

    def stack(self, *actors: Any) -> TableCell:
        return self.cell_for(self.new(ActorStack, *actors))

    def row(self) -> TableCell:
        self.next_row = last.place[1] + 1 if (last := self.cells.last()) else 0
        self.templates.pop("row", None)
        return self.columnDefaults("row")

    def getCell(self, actor: Any) -> Any:
        self.world.spend(len(self.cells.held) >> 4)
        return next((each for each in self.cells.held if each.actor is actor), None)

    def getRows(self) -> int:
        return last.place[1] + 1 if (last := self.cells.last()) else 0

    def removeActor(self, actor: Any, *_: Any) -> bool:
        if (was_child := super().removeActor(actor)) and (cell := self.getCell(actor)):
            cell.actor = None
        return was_child

    def clearChildren(self, *_: Any) -> None:
        self.cells.clear()
        self.row()
        super().clearChildren()

    def reset(self) -> None:
        self.clearChildren()
        self.templates.clear()
        self.rules.clear()

    debugTable = debugCell = debugActor = Actor.debug

    def draw_outlines(self, shapes: ShapeRenderer, is_forced: bool) -> None:
        if self.debugged or is_forced:
            self.world.charge("ShapeRenderer.rect", 2 * len(self.cells.held))
            shapes.add_vertices(16 * len(self.cells.held))
        super().draw_outlines(shapes, is_forced)

    def measure(self) -> Wish:
        across, up = self._tracks()[1]
        wide, high = sum(self.margins(0)), sum(self.margins(1))
        preferred = sum(across.preferred) + wide, sum(up.preferred) + high
        return Wish((sum(across.least) + wide, sum(up.least) + high), largest(preferred, least_size(self.background)))

    def charge_layout(self) -> None:
        self.world.charge("Table.layout")
        self.world.charge("Table.layout.cell", len(self.cells.held))

    def layout(self) -> None:
        (wishes, tracks), (width, height) = self._tracks(), size_of(self)
        across, down = self._placed(0, tracks[0], wishes, width), self._placed(1, tracks[1], wishes, height)
        for cell, (x, wide), (depth, high) in zip(tuple(self.cells.held), across, down, strict=False):
            if cell.actor:
                cell.actor.setBounds(x, height - depth - high, wide, high)

    def _tracks(self) -> tuple[list[Wish], list[_Tracks]]:
        cells = tuple(self.cells.held)
        wishes, both = [wish_of(each.actor) for each in cells], []
        for axis in (0, 1):
            count = max((each.span(axis).stop for each in cells), default=0)
            self.world.spend(count + len(cells))
            both.append(tracks := _Tracks([0.0] * count, [0.0] * count, [False] * count))
            for cell, wish in zip(cells, wishes, strict=True):
                span, margins, (least, preferred) = cell.span(axis), sum(cell.margins(axis)), cell.limits(axis, wish)
                for at in span:
                    tracks.least[at] = max(tracks.least[at], (least + margins) / len(span))
                    tracks.preferred[at] = max(
                        tracks.preferred[at], tracks.least[at], (preferred + margins) / len(span)
                    )
                    tracks.expands[at] |= bool(cell.rules.get(f"expand{axis}"))
        return wishes, both

    def _placed(self, axis: int, tracks: _Tracks, wishes: list[Wish], room: float) -> list[tuple[float, float]]:
        """The start and the length of each cell's actor, from the left or from the top."""

        def start(ruled: Ruled, spare: float) -> float:
            share = shares_of(ruled.rules.get("align"))[axis]
            return ruled.margins(axis)[0] + spare * (1 - share if axis else share)

        room -= sum(self.margins(axis))
        lengths, placed = tracks.fitted(room), []
        edges = list(accumulate(lengths, initial=start(self, room - sum(lengths))))
        for cell, wish in zip(self.cells.held, wishes, strict=False):
            span, (least, preferred) = cell.span(axis), cell.limits(axis, wish)
            free = edges[span.stop] - edges[span.start] - sum(cell.margins(axis))
            most = cell.rules.get(f"max{_SIDES[axis]}") or free
            taken = max(min(most if cell.rules.get(f"fill{axis}") else preferred, free), least)
            placed.append((edges[span.start] + start(cell, free - taken), taken))
        return placed


def _of_its_cell(name: str) -> Callable[..., Any]:
    def method(self: "Container", *given: Any) -> Any:
        getattr(self.cell, name)(*given)
        return self

    return method


class Container(Table, stands_for="gdx.scenes.scene2d.ui.Container"):
    size, width_, height_ = _of_its_cell("size"), _of_its_cell("width"), _of_its_cell("height")
    fill, fillX, fillY = _of_its_cell("fill"), _of_its_cell("fillX"), _of_its_cell("fillY")
    prefWidth, prefHeight, prefSize = _of_its_cell("prefWidth"), _of_its_cell("prefHeight"), _of_its_cell("prefSize")

    def prepare(self) -> None:
        super().prepare()
        self.cell: TableCell = self.cell_for(None).expand()

    def init(self, *given: Any) -> None:
        self.cell.setActor(*given)

    setActor = init

    def getActor(self) -> Any:
        return self.cell.actor

    def clearChildren(self, *_: Any) -> None:
        self.cell.clearActor()

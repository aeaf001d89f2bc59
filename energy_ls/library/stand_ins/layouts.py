"""Widgets and the groups that place them. A layout is rough: it serves to tell what a clipping group shows."""

from typing import Any, NamedTuple

from energy_ls.library.stand_ins.actors import Actor, Group
from energy_ls.library.stand_ins.batches import SpriteBatch
from energy_ls.library.stand_ins.drawables import UI, Drawable, Style, paint, part_of
from energy_ls.library.stand_ins.geometry import Rectangle
from energy_ls.library.stand_ins.runtime import first
from energy_ls.library.stand_ins.skins import Skin

Pair = tuple[float, float]
"""Across, and up."""


class Wish(NamedTuple):
    least: Pair
    preferred: Pair


NO_WISH = Wish((0.0, 0.0), (0.0, 0.0))


def length(value: Any) -> float:
    """0 for what is not known."""
    return float(value) if type(value) in (int, float) and 0 < value < 1e9 else 0.0


def size_of(actor: Actor) -> Pair:
    return length(actor.width), length(actor.height)


def least_size(drawable: Any) -> Pair:
    return (length(drawable.minWidth), length(drawable.minHeight)) if isinstance(drawable, Drawable) else (0.0, 0.0)


def largest(*sizes: Pair) -> Pair:
    return max((each[0] for each in sizes), default=0.0), max((each[1] for each in sizes), default=0.0)


def wish_of(actor: Any) -> Wish:
    if not isinstance(actor, Widget):
        return Wish(size_of(actor), size_of(actor)) if isinstance(actor, Actor) else NO_WISH
    preferred = length((actor).run_own("getPrefWidth")), length((actor).run_own("getPrefHeight"))
    least, own = actor.wish()
    return Wish(preferred if least == own else least, preferred)


class Widget(Actor, stands_for="gdx.scenes.scene2d.ui.Widget"):
    DRAW = "Widget.draw"
    STYLE = ""
    """The type of its style, in the library's package `ui`."""

    style: Any = None
    skin: Skin | None = None
    fillParent: Any = False
    needs_layout = True
    known_wish: Wish | None = None

    def take_style(self, given: tuple[Any, ...], name: str = "default") -> None:
        """From a constructor's arguments: a style, or a skin and perhaps a name."""
        self.skin = skin = first(Skin, given)
        if skin:
            self.style = skin.named(name if given[-1] is skin else given[-1], UI + self.STYLE)
        else:
            self.style = first(Style, given)

    def take_preferred_size(self) -> None:
        self.width, self.height = self.wish().preferred

    def setStyle(self, style: Any) -> None:
        self.style = style
        self.invalidateHierarchy()

    def measure(self) -> Wish:
        return NO_WISH

    def wish(self) -> Wish:
        if self.known_wish is None:
            self.known_wish = self.measure()
        return self.known_wish

    def getPrefWidth(self) -> float:
        return self.wish().preferred[0]

    def getPrefHeight(self) -> float:
        return self.wish().preferred[1]

    def getMinWidth(self) -> float:
        return self.wish().least[0]

    def getMinHeight(self) -> float:
        return self.wish().least[1]

    def invalidate(self) -> None:
        self.needs_layout, self.known_wish = True, None

    sizeChanged = invalidate

    def invalidateHierarchy(self) -> None:
        actor: Actor | None = self
        while isinstance(actor, Widget):
            actor.invalidate()
            actor = actor.parent

    def pack(self) -> None:
        self.setSize(*wish_of(self).preferred)
        self.validate()

    def validate(self) -> None:
        if self.skin and self.skin.spare_page:
            self.world.assume("what was not found in a skin is all on one texture")
        if self.fillParent and (parent := self.parent):
            stage = self.stage if self.stage and parent is self.stage.root else None
            self.setSize(*((stage.getWidth(), stage.getHeight()) if stage else (parent.width, parent.height)))
        if self.needs_layout:
            self.needs_layout = False
            if self.kind.overrides("layout", 0):
                self.world.call(self, "layout")
            else:
                self.charge_layout()
                self.layout()

    def charge_layout(self) -> None:
        pass

    def layout(self) -> None:
        pass

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        self.validate()


class WidgetGroup(Widget, Group, stands_for="gdx.scenes.scene2d.ui.WidgetGroup"):
    DRAW = "Group.draw"

    clip: Any = False
    background: Any = None

    def childrenChanged(self) -> None:
        self.invalidateHierarchy()

    def setClip(self, is_on: Any = True) -> "WidgetGroup":
        self.clip = self.transform = is_on
        return self

    def setBackground(self, background: Any, *_: Any) -> "WidgetGroup":
        self.background = self.skin.getDrawable(background) if self.skin and isinstance(background, str) else background
        return self

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        self.validate()
        Group.draw(self, batch, alpha)

    def draw_contents(self, batch: SpriteBatch, alpha: Any) -> None:
        (self).run_own("drawBackground", batch, alpha, self.x, self.y)
        if not (self.clip and self.transform):
            super().draw_contents(batch, alpha)
            return
        batch.send()
        if self.clipBegin():
            super().draw_contents(batch, alpha)
            batch.send()

    def drawBackground(self, batch: SpriteBatch, *_: Any) -> None:
        paint(self.background, batch, self, is_priced=False)


class ActorStack(WidgetGroup, stands_for="gdx.scenes.scene2d.ui.Stack"):
    transform = False
    width = height = 150.0

    def init(self, *actors: Any) -> None:
        for each in actors[0] if actors and isinstance(actors[0], list) else actors:
            self.addActor(each)

    add = init

    def measure(self) -> Wish:
        wishes = list(map(wish_of, self.children.held))
        return Wish(largest(*(each.least for each in wishes)), largest(*(each.preferred for each in wishes)))

    def layout(self) -> None:
        for child in self.children.held:
            child.setBounds(0.0, 0.0, self.width, self.height)


class VerticalGroup(WidgetGroup, stands_for="gdx.scenes.scene2d.ui.VerticalGroup"):
    AXIS = 1
    transform = False
    gap = 0.0

    def space(self, gap: Any) -> "VerticalGroup":
        self.gap = length(gap)
        return self

    def measure(self) -> Wish:
        sizes = [wish_of(each).preferred for each in self.children.held]
        along, (width, height) = sum(each[self.AXIS] + self.gap for each in sizes), largest(*sizes)
        size = (width, along) if self.AXIS else (along, height)
        return Wish(size, size)

    def layout(self) -> None:
        used = 0.0
        for child in self.children.held:
            size = wish_of(child).preferred
            child.setBounds(*((0.0, length(self.height) - used - size[1]) if self.AXIS else (used, 0.0)), *size)
            used += size[self.AXIS] + self.gap


class HorizontalGroup(VerticalGroup, stands_for="gdx.scenes.scene2d.ui.HorizontalGroup"):
    AXIS = 0


class ScrollPane(WidgetGroup, stands_for="gdx.scenes.scene2d.ui.ScrollPane"):
    """Its bars show only if they do not fade, since nobody scrolls."""

    DRAW, STYLE = "ScrollPane.draw", "ScrollPane.ScrollPaneStyle"
    width = height = 150.0
    fadeScrollBars: Any = True
    scrollY: Any = 0.0
    scrolls = (False, False)
    is_locked: tuple[Any, Any] = (False, False)

    def init(self, *given: Any) -> None:
        self.take_style(given)
        self.setActor(given[0])

    def setActor(self, actor: Any) -> None:
        self.clearChildren()
        self.addActor(actor)

    setWidget = setActor

    def getActor(self) -> Any:
        return self.children.first()

    getWidget = getActor

    def setScrollingDisabled(self, across: Any, up: Any) -> None:
        self.is_locked = across, up

    def measure(self) -> Wish:
        return Wish(NO_WISH.least, wish_of(self.getActor()).preferred)

    def layout(self) -> None:
        if (actor := self.getActor()) is None:
            return
        (width, height), (wide, high) = size_of(self), wish_of(actor).preferred
        self.scrolls = wide > width and not self.is_locked[0], high > height and not self.is_locked[1]
        actor.setSize(wide if self.scrolls[0] else width, high if self.scrolls[1] else height)
        if width and height:
            actor.cullingArea = self.new(Rectangle, 0.0, length(actor.height) - height, width, height)

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        if not self.children.held:
            return
        self.validate()
        batch.send()
        paint(part_of(self.style, "background"), batch, self)
        batch.send()
        if self.clipBegin():
            (self).run_own("drawChildren", batch, alpha)
            batch.send()
        for bar, scrolls in zip(("hScroll", "vScroll"), self.scrolls, strict=True):
            for part in (bar, f"{bar}Knob") if scrolls and not self.fadeScrollBars else ():
                paint(part_of(self.style, part), batch, self, is_priced=False)
        batch.send()


class SplitPane(ActorStack, stands_for="gdx.scenes.scene2d.ui.SplitPane"):
    STYLE = "SplitPane.SplitPaneStyle"
    transform = True

    def init(self, *given: Any) -> None:
        self.take_style(given, "default-vertical" if given[2] else "default-horizontal")
        super().init(*filter(None, given[:2]))
        self.take_preferred_size()

    def draw_contents(self, batch: SpriteBatch, alpha: Any) -> None:
        for child in (each for each in tuple(self.children.held) if each.visible):
            child.draw_in_group(batch, alpha)
            batch.send()
        paint(part_of(self.style, "handle"), batch, self, is_priced=False)


class Tree(WidgetGroup, stands_for="gdx.scenes.scene2d.ui.Tree"):
    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        self.world.leave_out("the nodes of a `Tree`")

"""The widgets that hold a value: bars, pads, text fields and lists."""

from typing import Any

from energy_ls.library.stand_ins.actors import Actor
from energy_ls.library.stand_ins.batches import SpriteBatch
from energy_ls.library.stand_ins.drawables import paint, part_of
from energy_ls.library.stand_ins.geometry import Rectangle
from energy_ls.library.stand_ins.labels import line_height
from energy_ls.library.stand_ins.layouts import Widget, Wish, largest, least_size, length
from energy_ls.library.stand_ins.runtime import GDX, elements_of, whole
from energy_ls.library.stand_ins.sequences import GdxArray

_FIELD_WIDTH, _BAR_LENGTH = 150.0, 140.0
_EFFECT = f"{GDX}graphics.g2d.ParticleEffect"


class Control(Widget):
    """It draws the `PARTS` of its style in this order."""

    PARTS: tuple[str, ...] = ("background",)
    disabled: Any = False

    def measure(self) -> Wish:
        size = largest(*(least_size(part_of(self.style, each)) for each in self.PARTS))
        return Wish(size, size)

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        self.validate()
        for name in self.PARTS:
            paint(getattr(self.style, name, None), batch, self)

    def write(self, batch: SpriteBatch, text: str, *fonts: str) -> None:
        batch.add_sprites(part_of(self.style, *fonts, "font") or self, len(text))


class ProgressBar(Control, stands_for="gdx.scenes.scene2d.ui.ProgressBar"):
    DRAW, STYLE = "ProgressBar.draw", "ProgressBar.ProgressBarStyle"
    PARTS = ("background", "knobBefore", "knobAfter", "knob")

    minValue: Any = 0.0
    maxValue: Any = 1.0
    value: Any = 0.0
    vertical: Any = False

    def init(self, *given: Any) -> None:
        self.minValue, self.maxValue, self.stepSize, self.vertical = given[:4]
        self.take_style(given, "default-vertical" if self.vertical else "default-horizontal")
        self.value = self.minValue
        self.take_preferred_size()

    def measure(self) -> Wish:
        width, height = super().measure().preferred
        size = (width, _BAR_LENGTH) if self.vertical else (_BAR_LENGTH, height)
        return Wish(size, size)

    def setRange(self, low: Any, high: Any) -> None:
        self.minValue, self.maxValue = low, high

    def setValue(self, value: Any) -> bool:
        old, self.value = self.value, min(max(value, self.minValue), self.maxValue)
        if old != self.value:
            self.announce_change()
        return bool(old != self.value)

    def getVisualValue(self) -> Any:
        return self.value

    def getPercent(self) -> Any:
        return (self.value - self.minValue) / (self.maxValue - self.minValue)

    getVisualPercent = getPercent


class Slider(ProgressBar, stands_for="gdx.scenes.scene2d.ui.Slider"):
    STYLE = "Slider.SliderStyle"


class Touchpad(Control, stands_for="gdx.scenes.scene2d.ui.Touchpad"):
    DRAW, STYLE, PARTS = "Touchpad.draw", "Touchpad.TouchpadStyle", ("background", "knob")
    knobPercentX = knobPercentY = 0.0

    def init(self, *given: Any) -> None:
        self.take_style(given)
        self.take_preferred_size()


class TextField(Control, stands_for="gdx.scenes.scene2d.ui.TextField TextArea"):
    DRAW, STYLE = "TextField.draw", "TextField.TextFieldStyle"
    text = ""
    messageText: Any = None

    def init(self, *given: Any) -> None:
        self.take_style(given)
        self.setText(given[0])
        self.take_preferred_size()

    def setText(self, text: Any) -> None:
        self.text = "" if text is None else self.world.text(text)

    def appendText(self, text: Any) -> None:
        self.text = (self.text + self.world.text(text))[-(1 << 16) :]

    def measure(self) -> Wish:
        size = _FIELD_WIDTH, max(super().measure().preferred[1], line_height(part_of(self.style, "font")))
        return Wish(size, size)

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        super().draw(batch, alpha)
        is_focused = self.stage is not None and self.stage.keyboardFocus is self
        shown = self.text or ("" if is_focused or self.messageText is None else self.world.text(self.messageText))
        self.world.charge("TextField.draw.glyph", len(shown))
        self.write(batch, shown, "" if self.text else "messageFont")
        if is_focused:
            paint(part_of(self.style, "cursor"), batch, self)


class Choice(Control):
    selectedIndex: Any = -1

    def prepare(self) -> None:
        super().prepare()
        self.items = GdxArray(self.world)

    def init(self, *given: Any) -> None:
        self.take_style(given)
        self.take_preferred_size()

    def setItems(self, *given: Any) -> None:
        is_listed = len(given) == 1 and isinstance(given[0], list | GdxArray)
        self.items.held[:] = elements_of(self.world, given[0]) if is_listed else given
        self.selectedIndex = 0 if self.items.held else -1
        self.invalidateHierarchy()

    def clearItems(self) -> None:
        self.setItems()

    def getSelected(self) -> Any:
        at = whole(self.selectedIndex)
        return self.items.held[at] if 0 <= at < len(self.items.held) else None

    def setSelected(self, item: Any) -> None:
        self.setSelectedIndex(max(self.items.indexOf(item), 0))

    def setSelectedIndex(self, at: Any) -> None:
        old, self.selectedIndex = self.selectedIndex, at
        if at != old:
            self.announce_change()

    def row_height(self) -> float:
        return line_height(part_of(self.style, "font"))

    def measure(self) -> Wish:
        self.world.spend(len(self.items.held))
        size = (
            max(map(len, map(self.world.text, self.items.held)), default=0) * self.row_height() / 2,
            self.row_height(),
        )
        return Wish(size, size)


class SelectBox(Choice, stands_for="gdx.scenes.scene2d.ui.SelectBox"):
    DRAW, STYLE = "SelectBox.draw", "SelectBox.SelectBoxStyle"

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        super().draw(batch, alpha)
        if (item := self.getSelected()) is not None:
            self.write(batch, self.world.text(item))


class ListWidget(Choice, stands_for="gdx.scenes.scene2d.ui.List"):
    DRAW, STYLE = "ListWidget.draw", "List.ListStyle"
    cullingArea: Any = None

    def measure(self) -> Wish:
        size = super().measure().preferred[0], self.row_height() * len(self.items.held)
        return Wish(size, size)

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        super().draw(batch, alpha)
        area, shown = self.cullingArea, self.items.held
        if isinstance(area, Rectangle):
            shown = shown[: whole(length(area.height) / self.row_height()) + 1]
        self.world.charge("ListWidget.draw.item", len(shown))
        self.world.spend(len(shown))
        for at, item in enumerate(shown):
            if at == self.selectedIndex:
                paint(part_of(self.style, "selection"), batch, self)
            self.write(batch, self.world.text(item))


class ParticleEffectActor(Actor, stands_for="gdx.scenes.scene2d.ui.ParticleEffectActor"):
    effect: Any = None
    running = False

    def init(self, *given: Any) -> None:
        self.effect = given[0]
        if not self.world.is_a(self.effect, _EFFECT):
            self.effect = self.world.create(_EFFECT)
            self.world.call(self.effect, "load", *given)

    def start(self) -> None:
        self.running = True
        self.world.call(self.effect, "start")

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        if self.running:
            self.world.call(self.effect, "draw", batch, self.world.delta)

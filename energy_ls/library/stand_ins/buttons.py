"""Buttons and windows: tables whose style gives them a background. No button is ever pressed or pointed at."""

from typing import Any

from energy_ls.library.stand_ins.actors import Actor
from energy_ls.library.stand_ins.batches import SpriteBatch
from energy_ls.library.stand_ins.drawables import UI, Drawable, Style, paint, part_of
from energy_ls.library.stand_ins.labels import Image, Label
from energy_ls.library.stand_ins.layouts import Wish, largest, least_size
from energy_ls.library.stand_ins.runtime import Instance, first, spread
from energy_ls.library.stand_ins.sequences import GdxArray
from energy_ls.library.stand_ins.stages import Stage
from energy_ls.library.stand_ins.tables import Table


class Button(Table, stands_for="gdx.scenes.scene2d.ui.Button"):
    DRAW, STYLE = "Button.draw", "Button.ButtonStyle"
    GIVEN = ("up", "down", "checked")
    """The fields of its style that a constructor may take in place of one."""

    checked: Any = False
    disabled: Any = False
    buttonGroup: "ButtonGroup | None" = None

    def init(self, *given: Any) -> None:
        self.take_style(given)
        if self.style is None:
            self.style = Style(self.world, self.world.kind(UI + self.STYLE))
            vars(self.style).update(zip(self.GIVEN, (first(Drawable, [each]) for each in given), strict=False))
        self.add_parts(given[0] if given else None)
        self.take_preferred_size()

    def add_parts(self, given: Any) -> None:
        """From the first argument of its constructor."""
        if isinstance(given, Actor):
            self.add(given)

    def setChecked(self, is_on: Any) -> None:
        group, was_on = self.buttonGroup, self.checked
        for other in group.buttons.held if group and is_on and group.maxCheckCount == 1 else ():
            other.checked = False
        self.checked = is_on
        if bool(is_on) != bool(was_on):
            self.announce_change()

    def toggle(self) -> None:
        self.setChecked(not self.checked)

    def in_state(self, disabled: str, checked: str, usual: str) -> Any:
        return part_of(self.style, disabled if self.disabled else "", checked if self.checked else "", usual)

    def measure(self) -> Wish:
        size = largest(super().measure().preferred, least_size(part_of(self.style, "up", "down", "checked")))
        return Wish(size, size)

    def drawBackground(self, batch: SpriteBatch, *_: Any) -> None:
        paint(self.in_state("disabled", "checked", "up"), batch, self)


class ImageButton(Button, stands_for="gdx.scenes.scene2d.ui.ImageButton"):
    DRAW, STYLE = "ImageButton.draw", "ImageButton.ImageButtonStyle"
    GIVEN = ("imageUp", "imageDown", "imageChecked")
    PICTURES = ("imageDisabled", "imageChecked", "imageUp")

    def prepare(self) -> None:
        super().prepare()
        self.image = Image(self.world)

    def add_parts(self, given: Any) -> None:
        self.image.setDrawable(self.in_state(*self.PICTURES))
        self.add(self.image)

    def getImageCell(self) -> Any:
        return self.getCell(self.image)

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        self.image.setDrawable(self.in_state(*self.PICTURES))
        super().draw(batch, alpha)


class TextButton(Button, stands_for="gdx.scenes.scene2d.ui.TextButton"):
    DRAW, STYLE = "TextButton.draw", "TextButton.TextButtonStyle"

    def prepare(self) -> None:
        super().prepare()
        self.label = Label(self.world)

    def add_parts(self, given: Any) -> None:
        self.label.take_over(given, part_of(self.style, "font"))
        self.world.charge("TextButton.<init>.glyph", len(self.label.written))
        self.add(self.label).grow()

    def setStyle(self, style: Any) -> None:
        super().setStyle(style)
        self.label.take_over(self.label.written, part_of(style, "font"))

    def setText(self, text: Any) -> None:
        self.label.setText(text)

    def getText(self) -> Any:
        return self.label.getText()

    def getLabelCell(self) -> Any:
        return self.getCell(self.label)


class ImageTextButton(ImageButton, TextButton, stands_for="gdx.scenes.scene2d.ui.ImageTextButton"):
    DRAW, STYLE = "ImageTextButton.draw", "ImageTextButton.ImageTextButtonStyle"

    def add_parts(self, given: Any) -> None:
        ImageButton.add_parts(self, given)
        TextButton.add_parts(self, given)


class CheckBox(ImageTextButton, stands_for="gdx.scenes.scene2d.ui.CheckBox"):
    DRAW, STYLE = "CheckBox.draw", "CheckBox.CheckBoxStyle"
    PICTURES = ("checkboxOffDisabled", "checkboxOn", "checkboxOff")


class ButtonGroup(Instance, stands_for="gdx.scenes.scene2d.ui.ButtonGroup"):
    minCheckCount: Any = 1
    maxCheckCount: Any = 1

    def prepare(self) -> None:
        self.buttons = GdxArray(self.world)

    def init(self, *given: Any) -> None:
        for button in (each for each in spread(given) if isinstance(each, Button)):
            button.buttonGroup = self
            self.buttons.add(button)
            button.setChecked(button.checked or (self.minCheckCount > 0 and self.getChecked() is None))

    add = init

    def getChecked(self) -> Any:
        self.world.spend(len(self.buttons.held) >> 3)
        return next((each for each in self.buttons.held if each.checked), None)

    def getCheckedIndex(self) -> int:
        return self.buttons.held.index(checked) if (checked := self.getChecked()) else -1


class Window(Table, stands_for="gdx.scenes.scene2d.ui.Window"):
    DRAW, STYLE = "Window.draw", "Window.WindowStyle"
    width = height = 150.0
    clip = transform = True

    def prepare(self) -> None:
        super().prepare()
        self.titleLabel, self.titleTable = Label(self.world), Table(self.world)
        self.titleTable.add(self.titleLabel)

    def init(self, *given: Any) -> None:
        self.take_style(given)
        self.setStyle(self.style)
        self.titleLabel.take_over(given[0], self.titleLabel.font)

    def setStyle(self, style: Any) -> None:
        super().setStyle(style)
        self.background = part_of(style, "background")
        self.titleLabel.take_over(self.titleLabel.written, part_of(style, "titleFont"))

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        paint(part_of(self.style, "stageBackground"), batch, self, is_priced=False)
        self.validate()
        # Its own price includes the transform.
        if self.transform:
            batch.send()
        self.draw_contents(batch, alpha)
        if self.transform:
            batch.send()

    def drawBackground(self, batch: SpriteBatch, *_: Any) -> None:
        paint(self.background, batch, self)
        self.titleTable.draw(batch, self.color.a)


class Dialog(Window, stands_for="gdx.scenes.scene2d.ui.Dialog"):
    def prepare(self) -> None:
        super().prepare()
        self.contentTable, self.buttonTable = Table(self.world), Table(self.world)
        self.add(self.contentTable).grow().row()
        self.add(self.buttonTable).fillX()

    def init(self, *given: Any) -> None:
        super().init(*given)
        self.contentTable.skin = self.buttonTable.skin = self.skin

    def text(self, text: Any, *style: Any) -> "Dialog":
        self.contentTable.add(text if isinstance(text, Label) else self.new(Label, text, *(style or [self.skin])))
        return self

    def button(self, text: Any, _result: Any = None, *style: Any) -> "Dialog":
        self.buttonTable.add(text if isinstance(text, Button) else self.new(TextButton, text, *(style or [self.skin])))
        return self

    def show(self, stage: Stage, action: Any = None) -> "Dialog":
        self.clearActions()
        stage.addActor(self)
        self.pack()
        if action:
            self.addAction(action)
        return self

    def hide(self, *_: Any) -> None:
        self.remove()

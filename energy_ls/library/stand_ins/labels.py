"""Labels and images, of which buttons and windows are made too."""

from typing import Any

from energy_ls.library.stand_ins.batches import SpriteBatch
from energy_ls.library.stand_ins.drawables import UI, Drawable, Style, drawable_of, paint, part_of
from energy_ls.library.stand_ins.fonts import BitmapFont, GlyphLayout
from energy_ls.library.stand_ins.layouts import NO_WISH, Widget, Wish, least_size, length
from energy_ls.library.stand_ins.runtime import Instance
from energy_ls.library.stand_ins.skins import Skin
from energy_ls.library.stand_ins.texts import StringBuilder

_USUAL_LINE = 15.0


def line_height(font: Any) -> float:
    return length(font.getLineHeight()) or _USUAL_LINE if isinstance(font, BitmapFont) else _USUAL_LINE


class Label(Widget, stands_for="gdx.scenes.scene2d.ui.Label"):
    """It keeps the font that its style had when it was set. Like a layout's, a glyph is half as wide as it is high."""

    DRAW, STYLE = "Label.draw", "Label.LabelStyle"

    written = ""
    font: Any = None
    wrap: Any = False
    fontScaleX: Any = 1.0
    fontScaleY: Any = 1.0

    def init(self, *given: Any) -> None:
        text, *styling = given
        self.written = "" if text is None else self.world.text(text)
        self.world.charge("Label.<init>.glyph", len(self.written))
        if len(styling) == 3:
            self.font = styling[0].getFont(styling[1])
        else:
            self.take_style(tuple(styling))
            self.font = part_of(self.style, "font")
        self.take_preferred_size()

    def take_over(self, text: Any, font: Any) -> None:
        """As the part of another widget, which gives it a style of its own."""
        self.written = "" if text is None else self.world.text(text)
        self.setStyle(Style(self.world, self.world.kind(UI + self.STYLE)))
        self.font = self.style.font = font

    def setStyle(self, style: Any) -> None:
        super().setStyle(style)
        self.font = part_of(style, "font")

    def setText(self, text: Any) -> bool:
        written = "" if text is None else self.world.text(text)
        if type(text) is not int:
            self.world.charge("Label.setText.glyph", len(written))
        if has_changed := written != self.written:
            self.written = written
            self.invalidateHierarchy()
        return has_changed

    def getText(self) -> StringBuilder:
        return self.new(StringBuilder, self.written)

    def textEquals(self, text: Any) -> bool:
        return self.world.text(text) == self.written

    def getGlyphLayout(self) -> GlyphLayout:
        return GlyphLayout(self.world).laid_out(self.font, self.written)

    def setFontScale(self, *scales: Any) -> None:
        self.fontScaleX, self.fontScaleY = scales[0], scales[-1]
        self.invalidateHierarchy()

    def measure(self) -> Wish:
        lines, high = self.written.split("\n"), line_height(self.font) * (length(self.fontScaleY) or 1)
        self.world.spend(len(self.written) >> 10)
        wide, count = max(map(len, lines)) * high / 2, float(len(lines))
        if self.wrap and length(self.width):
            count += len(self.written) * high / 2 // max(self.width, high)
        size = 0.0 if self.wrap else wide, high * count
        return Wish(size, size)

    def charge_layout(self) -> None:
        self.world.charge("Label.layout")
        self.world.charge("Label.layout.glyph", len(self.written))

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        self.validate()
        paint(getattr(self.style, "background", None), batch, self, is_priced=False)
        if glyphs := len(self.written) - self.written.count("\n"):
            self.world.charge("Label.draw.glyph", glyphs)
            batch.add_sprites(self.font or self.style or self, glyphs)


class Image(Widget, stands_for="gdx.scenes.scene2d.ui.Image"):
    DRAW = "Image.draw"
    drawable: Any = None

    def init(self, *given: Any) -> None:
        if given:
            self.setDrawable(*given)
        self.take_preferred_size()

    def setDrawable(self, picture: Any, *rest: Any) -> None:
        if isinstance(picture, Skin):
            picture = picture.getDrawable(rest[0])
        drawable = drawable_of(picture) if isinstance(picture, Instance) else None
        if drawable is not self.drawable and least_size(drawable) != least_size(self.drawable):
            self.invalidateHierarchy()
        self.drawable = drawable

    def measure(self) -> Wish:
        return Wish(NO_WISH.least, least_size(self.drawable))

    def getImageWidth(self) -> Any:
        return self.width

    def getImageHeight(self) -> Any:
        return self.height

    def charge_layout(self) -> None:
        self.world.charge("Image.layout")

    def draw(self, batch: SpriteBatch, alpha: Any) -> None:
        self.validate()
        paint(self.drawable, batch, self, is_priced=getattr(self.drawable, "DRAW", "") == Drawable.DRAW)

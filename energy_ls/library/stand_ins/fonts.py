"""Bitmap fonts. A text is one sprite for each character that shows, all from one page."""

import re
from posixpath import dirname
from typing import Any

from energy_ls.library.stand_ins.batches import SpriteBatch
from energy_ls.library.stand_ins.files import path_of
from energy_ls.library.stand_ins.runtime import UPLOAD, UPLOADED_PIXEL, Instance, World, first, whole
from energy_ls.library.stand_ins.textures import Texture, TextureRegion

_USUAL_SIZE = 15
_USUAL_GLYPHS = 224
_PAGE = re.compile(rb'page[^\n]{0,40}file="([^"\n]*)"')
_LINE_HEIGHT = re.compile(rb"lineHeight=(\d{1,4})")


def glyphs_in(world: World, text: Any) -> int:
    return len("".join(world.text(text).split()))


class FontData(Instance, stands_for="gdx.graphics.g2d.BitmapFont.BitmapFontData"):
    size: float = _USUAL_SIZE
    scaleX: Any = 1.0
    scaleY: Any = 1.0

    def setScale(self, *scales: Any) -> None:
        self.scaleX, self.scaleY = scales[0], scales[-1]

    def scale(self, amount: Any) -> None:
        self.setScale(self.scaleX + amount, self.scaleY + amount)


class BitmapFont(Instance, stands_for="gdx.graphics.g2d.BitmapFont"):
    def prepare(self) -> None:
        self.data, self.texture = FontData(self.world), Texture(self.world)

    def init(self, *given: Any) -> None:
        world, paths = self.world, [path for each in given if (path := path_of(each))]
        content = (world.read(paths[0]) or b"") if paths else b""
        world.charge("BitmapFont.<init>.byte", len(content))
        self.data.size = int(found[1]) if (found := _LINE_HEIGHT.search(content)) else _USUAL_SIZE
        if (region := first(TextureRegion, given)) and region.texture:
            self.texture = region.texture
        elif page := _PAGE.search(content):
            self.texture = self.texture.page(
                paths[1] if paths[1:] else f"{dirname(paths[0])}/{page[1].decode(errors='replace')}"
            )
        else:
            self.texture.init()

    def draw(self, batch: SpriteBatch, text: Any, *_: Any) -> "GlyphLayout":
        if isinstance(layout := text, GlyphLayout):
            self.world.charge("BitmapFont.draw(Batch,GlyphLayout,float,float).glyph", layout.glyphs)
        else:
            layout = GlyphLayout(self.world).laid_out(self, text)
            self.world.charge("BitmapFont.draw.glyph", layout.glyphs)
        batch.add_sprites(self.texture, layout.glyphs)
        return layout

    drawMultiLine = drawWrapped = draw

    def getBounds(self, text: Any, *_: Any) -> "GlyphLayout":
        return self.new(GlyphLayout, self, text)

    def getRegion(self, *_: Any) -> TextureRegion:
        return self.new(TextureRegion, self.texture)

    def getLineHeight(self) -> Any:
        return self.data.size * self.data.scaleY

    getCapHeight = getXHeight = getLineHeight

    def getScaleX(self) -> Any:
        return self.data.scaleX

    def getScaleY(self) -> Any:
        return self.data.scaleY

    def newFontCache(self) -> "BitmapFontCache":
        return self.new(BitmapFontCache, self)

    getCache = newFontCache


class GlyphLayout(Instance, stands_for="gdx.graphics.g2d.GlyphLayout"):
    """A character is taken to be half as wide as a line is high."""

    glyphs = 0
    width: Any = 0.0
    height: Any = 0.0

    def laid_out(self, font: Any, text: Any) -> "GlyphLayout":
        written = self.world.text(text)
        self.height = font.getLineHeight() if isinstance(font, BitmapFont) else float(_USUAL_SIZE)
        self.glyphs, self.width = glyphs_in(self.world, written), len(written) * self.height / 2
        return self

    def setText(self, font: Any, text: Any, *_: Any) -> None:
        self.world.charge("GlyphLayout.setText.glyph", self.laid_out(font, text).glyphs)

    def init(self, *given: Any) -> None:
        if given:
            self.setText(*given)


class BitmapFontCache(Instance, stands_for="gdx.graphics.g2d.BitmapFontCache"):
    font: Any = None
    glyphs = 0

    def init(self, font: Any = None, *_: Any) -> None:
        self.font = font

    def clear(self) -> None:
        self.glyphs = 0

    def addText(self, text: Any, *_: Any) -> GlyphLayout:
        layout = text if isinstance(text, GlyphLayout) else GlyphLayout(self.world).laid_out(self.font, text)
        self.world.charge("BitmapFontCache.setText.glyph", layout.glyphs)
        self.glyphs += layout.glyphs
        return layout

    def setText(self, text: Any, *_: Any) -> GlyphLayout:
        self.clear()
        return self.addText(text)

    def draw(self, batch: SpriteBatch, *_: Any) -> None:
        self.world.charge("BitmapFontCache.draw.glyph", self.glyphs)
        batch.add_sprites(self.font, self.glyphs)


class FreeTypeFontGenerator(Instance, stands_for="gdx.graphics.g2d.freetype.FreeTypeFontGenerator"):
    def generateFont(self, wanted: Any, *_: Any) -> BitmapFont:
        font, characters = BitmapFont(self.world), getattr(wanted, "characters", None)
        font.data.size = whole(getattr(wanted, "size", wanted)) or _USUAL_SIZE
        glyphs = len(characters) if isinstance(characters, str) else _USUAL_GLYPHS
        self.world.charge("FreeTypeFontGenerator.generateFont.glyph", glyphs)
        self.world.charge("FreeTypeFontGenerator.generateFont.pixel", glyphs * font.data.size**2)
        self.world.charge(UPLOAD)
        self.world.charge(UPLOADED_PIXEL, glyphs * font.data.size**2)
        return font

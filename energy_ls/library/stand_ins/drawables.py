"""What scene2d's widgets are drawn with: drawables, and the styles that hold them."""

from typing import Any

from energy_ls.library.stand_ins.actors import Actor
from energy_ls.library.stand_ins.batches import NinePatch, Sprite, SpriteBatch
from energy_ls.library.stand_ins.runtime import GDX, Instance, whole
from energy_ls.library.stand_ins.textures import Texture, TextureRegion

UI = f"{GDX}scenes.scene2d.ui."

_BUTTON = "up down checked"
_CONSTRUCTED_FROM = {
    "CheckBox.CheckBoxStyle": "checkboxOff checkboxOn font fontColor",
    "TextButton.TextButtonStyle": f"{_BUTTON} font",
    "ImageButton.ImageButtonStyle": f"{_BUTTON} imageUp imageDown imageChecked",
    "Button.ButtonStyle": _BUTTON,
    "Label.LabelStyle": "font fontColor",
    "List.ListStyle": "font fontColorSelected fontColorUnselected selection",
    "ProgressBar.ProgressBarStyle": "background knob",
    "ScrollPane.ScrollPaneStyle": "background hScroll hScrollKnob vScroll vScrollKnob",
    "SelectBox.SelectBoxStyle": "font fontColor background scrollStyle listStyle",
    "SplitPane.SplitPaneStyle": "handle",
    "TextField.TextFieldStyle": "font fontColor cursor selection background",
    "Touchpad.TouchpadStyle": "background knob",
    "Window.WindowStyle": "titleFont titleFontColor background",
}
"""The fields that each style's constructor takes. A subclass comes before its superclass."""


class Drawable(Instance, stands_for="gdx.scenes.scene2d.utils.Drawable BaseDrawable"):
    SPRITES = 1
    DRAW = "TextureRegionDrawable.draw"

    region: Any = None
    minWidth: Any = 0.0
    minHeight: Any = 0.0
    leftWidth = rightWidth = topHeight = bottomHeight = 0.0

    def init(self, picture: Any = None) -> None:
        if isinstance(picture, Drawable):
            self.region, self.minWidth, self.minHeight = picture.region, picture.minWidth, picture.minHeight
        elif isinstance(picture, Sprite):
            self.region, self.minWidth, self.minHeight = picture, picture.width, picture.height
        elif isinstance(picture, Texture | TextureRegion):
            self.region = self.new(TextureRegion, picture) if isinstance(picture, Texture) else picture
            self.minWidth, self.minHeight = self.region.regionWidth * 1.0, self.region.regionHeight * 1.0

    setRegion = setSprite = setPatch = init

    def getSprite(self) -> Any:
        return self.region

    getPatch = getSprite

    def setMinSize(self, width: Any, height: Any) -> None:
        self.minWidth, self.minHeight = width, height

    def tint(self, _color: Any) -> Any:
        return self.clone()

    def draw(self, batch: SpriteBatch, *_: Any) -> None:
        batch.add_sprites(self.region or self, self.SPRITES)


class TextureRegionDrawable(Drawable, stands_for="gdx.scenes.scene2d.utils.TextureRegionDrawable"):
    pass


class SpriteDrawable(Drawable, stands_for="gdx.scenes.scene2d.utils.SpriteDrawable"):
    pass


class NinePatchDrawable(Drawable, stands_for="gdx.scenes.scene2d.utils.NinePatchDrawable"):
    SPRITES, DRAW = 9, "NinePatchDrawable.draw"


class TiledDrawable(Drawable, stands_for="gdx.scenes.scene2d.utils.TiledDrawable"):
    DRAW = "TiledDrawable.draw"

    def draw(self, batch: SpriteBatch, *area: Any) -> None:
        across = -(-whole(area[-2]) // max(whole(self.minWidth), 1))
        tiles = max(across * -(-whole(area[-1]) // max(whole(self.minHeight), 1)), 1)
        self.world.charge("SpriteBatch.draw", tiles)
        batch.add_sprites(self.region or self, tiles)


def drawable_of(picture: Instance) -> Drawable:
    is_patch = isinstance(picture, NinePatch)
    return (
        picture
        if isinstance(picture, Drawable)
        else picture.new(NinePatchDrawable if is_patch else TextureRegionDrawable, picture)
    )


def paint(drawable: Any, batch: SpriteBatch, actor: Actor, *, is_priced: bool = True) -> None:
    """Over the whole actor. `is_priced` says that the price of drawing the actor includes it."""
    if not isinstance(drawable, Drawable):
        return
    if drawable.kind.overrides("draw", 5):
        actor.world.call(drawable, "draw", batch, actor.x, actor.y, actor.width, actor.height)
        return
    if not is_priced:
        actor.world.charge(drawable.DRAW)
    drawable.draw(batch, actor.width, actor.height)


def part_of(style: Any, *names: str) -> Any:
    """The first of these fields that is set."""
    for name in names:
        if found := getattr(style, name, None):
            return found
    return None


class Style(Instance, stands_for=" ".join(UI + each for each in _CONSTRUCTED_FROM).replace(GDX, "gdx.")):
    def init(self, *given: Any) -> None:
        if len(given) == 1 and isinstance(given[0], Style):
            vars(self).update(vars(given[0]), kind=self.kind)
        elif given:
            fields = next(each for name, each in _CONSTRUCTED_FROM.items() if UI + name in self.kind.ancestors)
            vars(self).update(zip(fields.split(), given, strict=False))

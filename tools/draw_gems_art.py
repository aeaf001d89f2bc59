"""Draws the images of examples/gems. Run it from the repository's root; it needs Pillow."""

import math
import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageFont

ASSETS = Path("examples/gems/assets")
SCALE = 4  # Shapes are drawn large and shrunk, which smooths their edges.
Colour = tuple[int, ...]
GEMS = {
    "ruby": ((226, 44, 78), 8, 22.5),
    "amber": ((250, 176, 40), 3, -90),
    "emerald": ((40, 196, 116), 4, 45),
    "sapphire": ((52, 132, 244), 6, 0),
    "amethyst": ((170, 88, 232), 5, -90),
}


def main() -> None:
    images = {f"board/{name}": gem(48, *look) for name, look in GEMS.items()}
    images |= {
        "board/tile": plate(56, 56, 8, (255, 255, 255, 22), (255, 255, 255, 36)),
        "board/star": star(40, 5, 0.48, (255, 214, 92)),
        "board/spark": star(64, 4, 0.2, (255, 250, 224)),
        "board/cave": landscape((12, 14, 40), (22, 66, 88), seed=2),
        "title/sky": landscape((16, 12, 52), (150, 62, 116), seed=1),
        "title/jewel": gem(160, (70, 208, 232), 8, 22.5),
        "title/logo": lettered(canvas(360, 120).resize((360, 120)), "GEMS", 108, (255, 224, 138)),
        "title/play": lettered(plate(200, 64, 28, (232, 72, 112, 255), (255, 190, 206, 255)), "PLAY", 32, (255,) * 3),
    }
    for name, image in images.items():
        path = ASSETS / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        image.save(path, optimize=True)


def gem(size: int, colour: Colour, sides: int, turn: float) -> Image.Image:
    image = canvas(size, size)
    draw = ImageDraw.Draw(image)
    radius = size * SCALE * {3: 0.55, 4: 0.57}.get(sides, 0.48)
    centre = (size * SCALE / 2, size * SCALE * {3: 0.63, 5: 0.54}.get(sides, 0.5))
    outer, inner = (corners(centre, [radius * share] * sides, turn) for share in (1, 0.56))
    for side in range(sides):
        following = (side + 1) % sides
        light = math.cos(math.radians(turn + (side + 0.5) * 360 / sides + 125))
        draw.polygon([outer[side], outer[following], inner[following], inner[side]], lit(colour, light * 0.45))
    draw.polygon(inner, lit(colour, 0.14), lit(colour, 0.55), SCALE)
    draw.polygon(outer, None, lit(colour, -0.55), SCALE)
    glint = (centre[0] - radius * 0.26, centre[1] - radius * 0.3)
    draw.polygon(corners(glint, [radius * 0.26, radius * 0.06] * 4, 0), (255, 255, 255))
    return image.reduce(SCALE)


def star(size: int, points: int, waist: float, colour: Colour) -> Image.Image:
    image = Image.new("RGBA", (size * SCALE, size * SCALE), (*colour, 0))
    middle = size * SCALE / 2
    ImageDraw.Draw(image).polygon(corners((middle, middle), [middle * 0.9, middle * 0.9 * waist] * points, -90), colour)
    return Image.alpha_composite(image.filter(ImageFilter.GaussianBlur(size / 4)), image).reduce(SCALE)


def plate(width: int, height: int, radius: int, fill: Colour, edge: Colour) -> Image.Image:
    image = canvas(width, height)
    box = (SCALE, SCALE, (width - 1) * SCALE, (height - 1) * SCALE)
    ImageDraw.Draw(image).rounded_rectangle(box, radius * SCALE, fill, edge, SCALE)
    return image.reduce(SCALE)


def lettered(image: Image.Image, text: str, size: int, colour: Colour) -> Image.Image:
    font = ImageFont.load_default(size)
    draw = ImageDraw.Draw(image)
    for offset, fill in ((size // 16, (70, 20, 64)), (0, colour)):
        place = (image.width / 2, image.height / 2 + offset - 2)
        draw.text(place, text, fill, font, "mm", stroke_width=size // 28, stroke_fill=fill)
    return image


def landscape(top: Colour, bottom: Colour, seed: int) -> Image.Image:
    chance = random.Random(seed)
    size = (960, 1280)
    ramp = Image.linear_gradient("L").resize(size)
    image = Image.composite(Image.new("RGB", size, bottom), Image.new("RGB", size, top), ramp)
    draw = ImageDraw.Draw(image)
    for _ in range(110):
        draw.circle((chance.uniform(0, 960), chance.uniform(0, 800)), chance.uniform(0.6, 2.4), lit(top, 0.75))
    for depth, level in enumerate((900, 1020, 1150)):
        ridge = [(x, level + chance.uniform(-90, 50)) for x in range(-40 * depth, 1100, 120)]
        draw.polygon([*ridge, (1100, 1280), (-100, 1280)], lit(bottom, -0.3 - 0.22 * depth))
    return image.reduce(2)


def canvas(width: int, height: int) -> Image.Image:
    return Image.new("RGBA", (width * SCALE, height * SCALE))


def corners(centre: tuple[float, float], radii: list[float], turn: float) -> list[tuple[float, float]]:
    angles = [math.radians(turn + 360 * index / len(radii)) for index in range(len(radii))]
    return [(centre[0] + r * math.cos(a), centre[1] + r * math.sin(a)) for r, a in zip(radii, angles, strict=True)]


def lit(colour: Colour, amount: float) -> Colour:
    """Towards white for a positive amount, towards black for a negative one."""
    return tuple(round(each + ((255 - each) if amount > 0 else each) * amount) for each in colour)


if __name__ == "__main__":
    main()

"""How many atlas pages a set of images needs."""

from collections.abc import Iterable
from typing import NamedTuple

PAGE_SIDE = 2048
"""The texture size that OpenGL ES 3.0 guarantees."""
PADDING = 2
MAX_IMAGE_SIDE = PAGE_SIDE - PADDING


class Size(NamedTuple):
    width: int
    height: int


def pages_needed(sizes: Iterable[Size], page: Size | None = None) -> int:
    """The pages of a real layout, made by guillotine cuts. TexturePacker tries harder, and may need fewer."""
    padded = [Size(each.width + PADDING, each.height + PADDING) for each in sizes]
    orders = (lambda each: (each.height, each.width), lambda each: (each.width, each.height))
    return min(_lay_out(sorted(padded, key=key, reverse=True), page or Size(PAGE_SIDE, PAGE_SIDE)) for key in orders)


def _lay_out(images: list[Size], page: Size) -> int:
    pages, spaces = 0, list[Size]()
    for width, height in images:
        fitting = (each for each in spaces if each.width >= width and each.height >= height)
        space = min(fitting, key=lambda each: each.width * each.height, default=None)
        if space is None:
            pages, space = pages + 1, page
        else:
            spaces.remove(space)
        right, below = space.width - width, space.height - height
        # Of the two possible cuts, take the one that leaves the larger piece.
        if right * space.height > below * space.width:
            pieces = Size(right, space.height), Size(width, below)
        else:
            pieces = Size(right, height), Size(space.width, below)
        spaces += [each for each in pieces if min(each) > PADDING]
    return pages

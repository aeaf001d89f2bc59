"""Finds the image file that uploaded pixels were decoded from."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from energy_ls.gl import enums
from energy_ls.gl.state.objects import Pixels

_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tga")
_MODES = {enums.RGBA: "RGBA", enums.RGB: "RGB", enums.LUMINANCE_ALPHA: "LA", enums.LUMINANCE: "L", enums.ALPHA: "L"}


class ImageFile(NamedTuple):
    name: str
    bytes: int

    @property
    def quoted(self) -> str:
        return json.dumps(self.name, ensure_ascii=False)


class ImageFiles:
    """Only the very same bytes match, so a name is never a guess."""

    def __init__(self, directories: Sequence[Path] = ()) -> None:
        self.directories = directories

    def source_of(self, pixels: Pixels | None) -> ImageFile | None:
        if not self.directories or pixels is None or pixels.type != enums.UNSIGNED_BYTE or pixels.format not in _MODES:
            return None
        for directory, path in self._by_size.get(pixels.size, ()):
            if pixels.digest in _digests(path, _MODES[pixels.format]):
                return ImageFile(path.relative_to(directory).as_posix(), path.stat().st_size)
        return None

    @cached_property
    def _by_size(self) -> dict[tuple[int, ...], list[tuple[Path, Path]]]:
        from PIL import Image

        found = defaultdict(list)
        for directory in self.directories:
            for path in sorted(directory.rglob("*")):
                if path.suffix.lower() in _SUFFIXES and path.is_file():
                    try:
                        with Image.open(path) as image:
                            found[tuple(image.size)].append((directory, path))
                    except (OSError, Image.DecompressionBombError):
                        continue  # Then it is not what the app decoded either.
        return found


def _digests(path: Path, mode: str) -> tuple[int, ...]:
    """Top row first, as LibGDX sends an image, and bottom row first, as GL counts."""
    from PIL import Image

    try:
        with Image.open(path) as image:
            converted = image.convert(mode)
    except OSError:
        return ()
    return hash(converted.tobytes()), hash(converted.transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes())

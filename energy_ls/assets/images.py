"""Reads the size of an image."""

from io import BytesIO

from energy_ls.assets.pages import Size

_PNG_SIGNATURE = b"\x89PNG"


def image_size(content: bytes) -> Size | None:
    """None if it is no image, or a PNG that is cut short. The pixels are not decoded."""
    import imagesize  # It brings in urllib, which takes longer than most checks.

    if content.startswith(_PNG_SIGNATURE) and b"IEND" not in content:
        return None
    width, height = imagesize.get(BytesIO(content), exif_rotation=False)
    return Size(int(width), int(height)) if width >= 1 and height >= 1 else None

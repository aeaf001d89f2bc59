"""Reads the files of LibGDX's particle editor: how many particles each emitter has, and when."""

from itertools import pairwise
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError

_Section = dict[str, str]
_IMAGES = ("Image Path", "Image Paths")


class Emitter(NamedTuple):
    """Times are in seconds, and `rate` is in particles a second. What varies has its mean."""

    name: str = ""
    delay: float = 0
    duration: float = 1
    fewest: int = 0
    most: int = 4
    rate: float = 0
    life: float = 1
    is_continuous: bool = False
    is_additive: bool = True
    is_premultiplied: bool = False
    sprite_mode: str = "single"
    images: tuple[str, ...] = ()


def parse_particles(content: bytes) -> list[Emitter]:
    """An emitter is its name and then its sections, of which the images are the last."""
    lines = [each.strip() for each in content.decode("utf-8-sig", "replace").splitlines() if each.strip()]
    starts = [at - 1 for at, line in enumerate(lines) if at and line == "- Delay -"]
    if not starts:
        raise EnergyLsError("it has no emitter")
    try:
        return [_emitter(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]
    except (KeyError, ValueError) as error:
        raise EnergyLsError("an emitter lacks a value") from error


def _emitter(lines: list[str]) -> Emitter:
    sections: dict[str, _Section] = {}
    title, images = "", []
    for line in lines[1:]:
        if line.startswith("- ") and line.endswith(" -"):
            title = line.strip("- ")
        elif title in _IMAGES:
            images.append(line.replace("\\", "/").rpartition("/")[2])
        else:
            key, _, value = line.partition(":")
            sections.setdefault(title, {})[key] = value.strip()
    options, count = sections["Options"], sections["Count"]
    return Emitter(
        lines[0],
        _middle(sections["Delay"], "low") / 1000 if sections["Delay"]["active"] == "true" else 0,
        _middle(sections["Duration"], "low") / 1000,
        int(count["min"]),
        int(count["max"]),
        _mean(sections["Emission"]),
        _mean(sections["Life"]) / 1000,
        options.get("continuous") == "true",
        options.get("additive") == "true",
        options.get("premultipliedAlpha") == "true",
        options.get("spriteMode", "single"),
        tuple(images),
    )


def _middle(section: _Section, end: str) -> float:
    return (_number(section[f"{end}Min"]) + _number(section[f"{end}Max"])) / 2


def _mean(section: _Section) -> float:
    """Of a value that goes between its low and its high along a curve, whose last point holds to the end."""
    count = int(section["timelineCount"])
    curve = [(_number(section[f"timeline{at}"]), _number(section[f"scaling{at}"])) for at in range(count)]
    curve += [(1, scale) for _, scale in curve[-1:]]
    share = sum((end - start) * (before + after) / 2 for (start, before), (end, after) in pairwise(curve))
    low, high = _middle(section, "low"), _middle(section, "high")
    return max(low + share * (high if section["relative"] == "true" else high - low), 0)


def _number(text: str) -> float:
    if not abs(number := float(text)) < 1e9:
        raise ValueError(text)
    return number

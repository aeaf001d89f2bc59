"""Reads the values of `--at` and `--threshold`, for `cost` and `frames`."""

import argparse
import math
import re
from statistics import NormalDist

from energy_ls.core.errors import EnergyLsError
from energy_ls.cost.studies.expectation import Choices

_QUANTILES = 1024
_LARGEST_INPUT = 1e19
_LARGEST_SIZE = 2**31 - 1


def add_comparison_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--compare", metavar="EARLIER.json", help="list what has grown since that report; exit with 1 if any"
    )
    parser.add_argument(
        "--threshold", type=read_percent, metavar="PERCENT", help="the rise that --compare allows (default: 10)"
    )


def threshold_of(arguments: argparse.Namespace) -> float:
    if arguments.threshold is not None and not arguments.compare:
        raise EnergyLsError("--threshold needs --compare")
    return 10 if arguments.threshold is None else float(arguments.threshold)


def read_input(written: str) -> tuple[str, Choices]:
    name, _, value = (each.strip() for each in written.rpartition("="))
    try:
        choices = _choices(value.replace(" ", ""))
    except (ValueError, OverflowError):
        choices = []
    whole = sum(chance for _, chance in choices)
    if (
        not name
        or not 0 < whole < math.inf
        or any(chance < 0 or abs(each) > _LARGEST_INPUT for each, chance in choices)
    ):
        raise argparse.ArgumentTypeError(f"{written!r} is not like n=100, n=1..100, n=normal(50,10) or n=8:0.9,512:0.1")
    return name, sorted((each, chance / whole) for each, chance in choices)


def read_size(written: str) -> tuple[str, float]:
    name, _, value = (each.strip() for each in written.rpartition("="))
    try:
        size = float(value)
    except ValueError:
        size = math.nan
    if not name or not 0 <= size <= _LARGEST_SIZE:
        raise argparse.ArgumentTypeError(f"{written!r} is not like enemies.size()=40, with 0 to {_LARGEST_SIZE:,}")
    return name, size


def read_percent(written: str) -> float:
    if not re.fullmatch(r"\d+(\.\d*)?\s*%?", written):
        raise argparse.ArgumentTypeError(f"{written!r} is not a percentage, such as 10")
    return float(written.rstrip("% "))


def _choices(written: str) -> Choices:
    if ".." in written:
        first, last = map(_whole, written.split(".."))
        count = min(last - first + 1, _QUANTILES)
        return [(first + (last - first) * step // max(count - 1, 1), 1) for step in range(count)]
    if normal := re.fullmatch(r"normal\((.*),(.*)\)", written):
        curve = NormalDist(float(normal[1]), float(normal[2]))
        return [(max(round(curve.inv_cdf((step + 0.5) / _QUANTILES)), 0), 1) for step in range(_QUANTILES)]
    if ":" in written:
        return [(_whole(value), float(chance)) for value, chance in (each.split(":") for each in written.split(","))]
    return [(_whole(written), 1)]


def _whole(written: str) -> int:
    value = float(written)
    if value != int(value):
        raise ValueError(written)
    return int(value)

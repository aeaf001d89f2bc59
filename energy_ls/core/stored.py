"""Reads the JSON files that energy-ls writes for itself, each of which states the version of its format."""

import json
from typing import TypeVar

from energy_ls.core.errors import EnergyLsError

Stored = TypeVar("Stored")


def parse_stored(text: bytes, name: object, kind: str, version: int, shape: type[Stored]) -> Stored:
    """`name` and `kind`, such as "a profile", are for the message. Keys that `shape` lacks are ignored."""
    import cattrs  # Slow to import, and a check with no findings reads no such file.

    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise EnergyLsError(f"{name}: not {kind}: {error}") from error
    if not isinstance(content, dict) or content.get("format") != version:
        raise EnergyLsError(f"{name}: not {kind} of format {version}")
    try:
        return cattrs.structure(content, shape)
    except cattrs.BaseValidationError as error:
        raise EnergyLsError(f"{name}: not {kind}: {cattrs.transform_error(error)[0]}") from error

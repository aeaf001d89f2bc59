"""The JSON schema of `energy-ls.toml`, derived from the settings classes, and checking values against it."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from difflib import get_close_matches
from types import UnionType
from typing import Annotated, Any, get_args, get_origin

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.settings import RULE_ID, SETTINGS_FORMAT, Form, Settings
from energy_ls.core.stored import version_fault
from energy_ls.rules.catalogue import all_rules, find_rule

Schema = dict[str, Any]

_MACRO = Form(r"^[A-Za-z_][A-Za-z0-9_]*(\(.*\))?$", "a macro's name")
_LARGEST_NUMBER = 100_000


def settings_schema() -> Schema:
    schema = _schema()
    for each in schema["properties"].values():
        if "enum" in each.get("items", ()):
            each["items"]["enum"] = list(all_rules())
    return schema


def validate_settings(content: Mapping[str, Any]) -> None:
    """Raise at the first fault, with its key and its cause. A null, which editors send, means "not set"."""
    if fault := version_fault(content.get("format", SETTINGS_FORMAT), SETTINGS_FORMAT):
        raise EnergyLsError(fault)
    _validate(content, _schema(), "")


def _schema() -> Schema:
    """With no rule ids, to list which all rules would have to be imported."""
    schema = _schema_of(Settings)
    version = {"description": "The version of this file's format.", "type": "integer", "const": SETTINGS_FORMAT}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "energy-ls.toml",
        **schema,
        "properties": {"format": version, **schema["properties"]},
    }


def _schema_of(kind: Any) -> Schema:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        schema = _schema_of(arguments[0])
        for note in arguments[1:]:
            schema |= {"description": note} if isinstance(note, str) else _schema_of_form(note)
        return schema
    if origin is UnionType:
        return _schema_of(arguments[0])
    if origin is tuple:
        return {"type": "array", "items": _schema_of(arguments[0])}
    if origin is Mapping:
        value = {"type": ["string", "integer"]}
        return {"type": "object", "propertyNames": _schema_of_form(_MACRO), "additionalProperties": value}
    if is_dataclass(kind):
        properties = {
            each.name.replace("_", "-"): _schema_of(each.type)
            | ({"default": each.default} if isinstance(each.default, str | int | float) else {})
            for each in fields(kind)
        }
        return {"type": "object", "additionalProperties": False, "properties": properties}
    if kind is float:
        return {"type": "number", "exclusiveMinimum": 0, "maximum": _LARGEST_NUMBER}
    return {"type": "boolean"} if kind is bool else {"type": "string", "minLength": 1}


def _schema_of_form(form: Form) -> Schema:
    if form is RULE_ID:
        return {"enum": []}
    return {"pattern": form.pattern, "patternErrorMessage": f"expected {form.expected}"}


def _validate(value: Any, schema: Schema, key: str) -> None:
    if cause := _fault(value, schema):
        raise EnergyLsError(f"{key}: {cause}")
    if isinstance(value, list | tuple):
        for item in value:
            _validate(item, schema["items"], key)
    elif isinstance(value, Mapping):
        for name, item in value.items():
            inner = f"{key}.{name}".lstrip(".") if name.isprintable() else repr(name)
            if "propertyNames" in schema:
                _validate(name, {"type": "string", **schema["propertyNames"]}, key)
                _validate(item, schema["additionalProperties"], inner)
            elif name not in schema["properties"]:
                raise EnergyLsError(f"{inner}: unknown key; did you mean {_nearest_key(name, key)}?")
            elif item is not None:
                _validate(item, schema["properties"][name], inner)


def _fault(value: Any, schema: Schema) -> str | None:
    """The cause, in a user's words. A schema library would be slow to import and speak of JSON."""
    found = f"found {_shown(value)}"
    match schema["type"]:
        case "object":
            return None if isinstance(value, Mapping) else f"expected a table, {found}"
        case "array":
            mended = f"; write [{_shown(value)}]" if isinstance(value, str) else ""
            return None if isinstance(value, list | tuple) else f"expected a list of strings, {found}{mended}"
        case "number":
            is_valid = type(value) in (int, float) and 0 < value <= schema["maximum"]
            return None if is_valid else f"expected a number above 0 and at most {schema['maximum']}, {found}"
        case "boolean":
            return None if isinstance(value, bool) else f"expected true or false, {found}"
        case "integer":
            return None if type(value) is int else f"expected a whole number, {found}"
        case "string":
            return _string_fault(value, schema)
        case _:
            return None if type(value) in (str, int) else f"expected a string or a whole number, {found}"


def _string_fault(value: Any, schema: Schema) -> str | None:
    if "pattern" in schema and not (isinstance(value, str) and re.match(schema["pattern"], value)):
        return f"{schema['patternErrorMessage']}, found {_shown(value)}"
    if not isinstance(value, str) or not value:
        return f"expected a string{' that is not empty' if value == '' else ''}, found {_shown(value)}"
    if any(character < " " for character in value):
        return f"{_shown(value)} has a control character; write a path with / and not \\"
    try:
        if "enum" in schema:
            find_rule(value)
    except EnergyLsError as unknown:
        return str(unknown)
    return None


def _nearest_key(name: str, table: str) -> str:
    """A key that is right but stands in the wrong table is looked for in the others."""
    top = _schema()["properties"]
    tables = {"": top} | {each: top[each]["properties"] for each in top if "properties" in top[each]}
    wanted = name.lower().replace("_", "-").rpartition(".")[2]
    home = next((each for each in (table, *tables) if wanted in tables[each]), table)
    nearest = get_close_matches(wanted, list(tables[home]), n=1, cutoff=0)[0]
    if home == table:
        return repr(nearest)
    return f"{nearest!r} under [{home}]" if home else f"{nearest!r} above the first table"


def _shown(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple):
        return "a table" if isinstance(value, Mapping) else "a list"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return json.dumps(value, ensure_ascii=False, default=str)[:80]

"""All that scripts, settings files and editor plugins can rely on. Add lines to surface.txt; never take one out."""

import argparse
import json
from dataclasses import fields, is_dataclass
from itertools import accumulate
from pathlib import Path

import energy_ls
from energy_ls.cli.main import COMMANDS, parser_for
from energy_ls.rules.catalogue import all_rules
from energy_ls.workspace.settings_schema import settings_schema
from tests.check_support import run_in
from tests.gl import traces
from tests.server.editor import Editor
from tests.stored.samples import copy_samples, leaves
from tests.support import REPOSITORY

PINNED = Path(__file__).with_name("surface.txt").read_text().splitlines()

JSON_COMMANDS = {
    "check": ["check", "project"],
    "cost": ["cost", "project", "--at", "n=8"],
    "frames": ["frames", REPOSITORY / "examples/gems"],
    "model log": ["model", "log", "meter.csv"],
    "atlas": ["atlas", REPOSITORY / "examples/gems"],
    "power": ["power", REPOSITORY / "examples/level-meter", "--advise"],
    "rule": ["rule"],
    "model list": ["model", "list"],
    "model show": ["model", "show", "models/time-derived.json"],
    "model fit": ["model", "fit", "cases.csv", "--target", "energy", "--output", "fitted.json"],
    "profile report": ["profile", "report", "project", "--copy", "run", "--cpu-time"],
    "trace stats": ["trace", "stats", "game.gltrace"],
    "trace check": ["trace", "check", "game.gltrace"],
    "trace to-c": ["trace", "to-c", "game.gltrace", "--output", "replay"],
}
TABLES_OF_NAMES = ("operations", "parameters", "sources", "threads")


def assert_kept(kind, lines):
    pinned = {each.removeprefix(f"{kind} ") for each in PINNED if each.startswith(f"{kind} ")}
    assert pinned
    assert sorted(pinned - set(lines)) == []


def test_commands_flags_and_their_choices():
    assert_kept("command", (line for name in COMMANDS for line in usages(parser_for([name]), "energy-ls")))


def test_json_keys(tmp_path):
    assert_kept("json", json_keys(copy_samples(tmp_path)))


def test_settings_keys():
    assert_kept("setting", setting_keys(settings_schema()))


def test_rules_and_their_severities():
    assert_kept("rule", (f"{each.id} {each.severity.value}" for each in all_rules().values()))


def test_the_python_api():
    assert_kept("api", api_names())


async def test_lsp_capabilities_commands_and_requests(tmp_path):
    editor = Editor(tmp_path)
    await editor.start()
    try:
        assert_kept("lsp", await lsp_offers(editor))
    finally:
        await editor.stop()


def usages(parser, command):
    yield command
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from usages(inner, f"{command} {name}")
        elif not isinstance(action, argparse._HelpAction):
            for flag in action.option_strings:
                yield from (f"{command} {flag} {choice}".strip() for choice in action.choices or [""])


def json_keys(directory):
    def reload(frame):
        return [*traces.new_texture(frame + 1, b"rgba"), *traces.sprite(), traces.delete_texture(frame + 1)]

    traces.write_gltrace(directory / "game.gltrace", [*traces.android_start(), *traces.frames(12, reload)])
    for name, arguments in JSON_COMMANDS.items():
        tables_of_names = ("functions",) if name == "trace stats" else TABLES_OF_NAMES
        for path, _ in leaves(json.loads(run_in(directory, *arguments, "--format", "json").out)):
            keys = zip(("", *path), path, strict=False)
            named = ("*" if table in tables_of_names else key for table, key in keys if isinstance(key, str))
            yield from (f"{name}: {each}" for each in accumulate(named, "{}.{}".format))


def setting_keys(schema, prefix=""):
    for name, inner in schema.get("properties", {}).items():
        yield prefix + name
        yield from setting_keys(inner, f"{prefix}{name}.")


def api_names():
    for name in energy_ls.__all__:
        value = getattr(energy_ls, name)
        parts = [each.name for each in fields(value)] if is_dataclass(value) else getattr(value, "_fields", ())
        keywords = getattr(value, "__kwdefaults__", None) or ()
        yield from (name, *(f"{name}.{each}" for each in (*parts, *keywords)))


async def lsp_offers(editor):
    capabilities = editor.initialized.capabilities
    offers = [name for name in dir(capabilities) if name.endswith("_provider") and getattr(capabilities, name)]
    offers += (f"command {each}" for each in capabilities.execute_command_provider.commands)
    offers += (f"action {getattr(each, 'value', each)}" for each in capabilities.code_action_provider.code_action_kinds)
    for request in ("hotSpots", "lineCosts", "models"):
        await editor.request(f"energy-ls/{request}", {"textDocument": {"uri": editor.uri("A.java")}})
        offers.append(f"request energy-ls/{request}")
    return offers

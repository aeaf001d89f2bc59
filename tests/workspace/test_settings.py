import re
import tomllib

import jsonschema
import pytest

from energy_ls.core.errors import EnergyLsError
from energy_ls.rules.catalogue import selected_rules
from energy_ls.workspace.project import Project
from energy_ls.workspace.settings_file import load_settings
from energy_ls.workspace.settings_schema import settings_schema, validate_settings
from tests.support import REPOSITORY

BROKEN = [
    ("selct = []", "selct: unknown key; did you mean 'select'?"),
    ("fps = 30", "fps: unknown key; did you mean 'fps' under [java]?"),
    ("[java]\nselect = []", "java.select: unknown key; did you mean 'select' above the first table?"),
    ("[java]\nframe_budget = '4 mJ'", "java.frame_budget: unknown key; did you mean 'frame-budget'?"),
    ("[Java]", "Java: unknown key; did you mean 'java'?"),
    ("java = 3", "java: expected a table, found 3"),
    ("exclude = 'gen'", 'exclude: expected a list of strings, found "gen"; write ["gen"]'),
    ("exclude = [1]", "exclude: expected a string, found 1"),
    ("ignore = ['unused-supression']", "ignore: unknown rule 'unused-supression'; did you mean 'unused-suppression'?"),
    ("[java]\nfps = '60'", 'java.fps: expected a number above 0 and at most 100000, found "60"'),
    ("[java]\nfps = true", "java.fps: expected a number"),
    ("[java]\nfps = 0", "java.fps: expected a number"),
    ("[xc]\nclock-mhz = inf", "xc.clock-mhz: expected a number"),
    ("[java]\nframe-budget = 4", "java.frame-budget: expected an energy"),
    ("[java]\nframe-budget = '4 MJ'", "java.frame-budget: expected an energy"),
    ("[java]\nframe-budget = '0.0 mJ'", "java.frame-budget: expected an energy"),
    ("[java]\nframe-budget = '4,5 mJ'", "java.frame-budget: expected an energy"),
    ("[java]\nframe-callbacks = ['update']", "java.frame-callbacks: expected a method with its class"),
    ("[java]\nframe-callbacks = ['a.Scene.update()']", "java.frame-callbacks: expected a method with its class"),
    ("[xc]\ndefines = { A = [] }", "xc.defines.A: expected a string or a whole number, found a list"),
    ("[xc]\ndefines = { '-DA' = '1' }", "xc.defines: expected a macro's name"),
    ("format = 2\nnew-key = 1", "format 2 is from a later energy-ls, and this one reads format 1"),
]
BROKEN_BEYOND_THE_SCHEMA = [
    ("[java]\nmodel = 'pixel'", "java.model: no model 'pixel'"),
    ("[java]\nfps = nan", "java.fps: expected a number"),
    ('[java]\nassets = ["core\\res"]', 'java.assets: "core\\res" has a control character'),
    ("[java]\nfps = sixty\n", "not valid TOML: Invalid value (at line 2, column 7): fps = sixty"),
    ("exclude = []".encode("utf-16"), "has NUL bytes, so it is binary or UTF-16"),
    (b"\nexclude = ['\xe9']", "line 2 is not UTF-8"),
]


def load(directory, content, overrides=None):
    file = directory / "energy-ls.toml"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(Project(directory.as_posix(), file.as_posix()), overrides)


@pytest.mark.parametrize(("content", "message"), BROKEN + BROKEN_BEYOND_THE_SCHEMA)
def test_broken_file_gives_one_line_with_file_key_and_cause(tmp_path, content, message):
    with pytest.raises(EnergyLsError) as raised:
        load(tmp_path, content)
    assert str(raised.value).startswith(f"{tmp_path.as_posix()}/energy-ls.toml: {message}")
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("content", [content for content, _ in BROKEN])
def test_schema_rejects_what_the_program_rejects(content):
    assert not jsonschema.Draft7Validator(settings_schema()).is_valid(tomllib.loads(content))


def test_documented_example_has_every_key_and_is_valid():
    example = re.search(r"```toml\n(.*?)```", (REPOSITORY / "docs/settings.md").read_text("utf-8"), re.DOTALL)[1]
    content, schema = tomllib.loads(example), settings_schema()
    jsonschema.validate(content, schema)
    assert content.keys() == schema["properties"].keys()
    for table in ("java", "xc"):
        assert content[table].keys() == schema["properties"][table]["properties"].keys()
    validate_settings(content)


@pytest.mark.parametrize("written", ["1.5 mJ", "1.5mJ", " 1500 uJ ", "1500 µJ", "1500 μJ", "1.5e-3 J", ".0015 J"])
def test_frame_budget_is_read_in_any_unit(tmp_path, written):
    assert load(tmp_path, f"[java]\nframe-budget = '{written}'").java.frame_budget_nj == pytest.approx(1.5e6)


def test_file_saved_on_windows_reads_the_same(tmp_path):
    settings = load(tmp_path, "\ufeff[java]\r\nassets = ['android\\assets']\r\n[xc]\r\ndefines = { N = 2 }\r\n")
    assert settings.java.assets == (f"{tmp_path.as_posix()}/android/assets",)
    assert settings.xc.defines == {"N": "2"}


def test_overrides_replace_only_the_keys_they_set(tmp_path):
    settings = load(tmp_path, "[java]\nfps = 30\nframe-budget = '1 J'", {"java": {"fps": 90, "frame-budget": None}})
    assert (settings.java.fps, settings.java.frame_budget) == (90, "1 J")


def test_overrides_are_validated_too(tmp_path):
    with pytest.raises(EnergyLsError, match=r"^java\.fps: expected a number"):
        load(tmp_path, "", {"java": {"fps": "fast"}})


def test_rule_selected_by_an_override_runs_although_the_file_ignores_it(tmp_path):
    content = "ignore = ['unused-suppression']\nextend-select = ['per-frame-resource']"
    assert "unused-suppression" not in [each.id for each in selected_rules(load(tmp_path, content))]
    overridden = load(tmp_path, content, {"select": ["unused-suppression"]})
    assert [each.id for each in selected_rules(overridden)] == ["unused-suppression"]

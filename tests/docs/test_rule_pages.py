"""Runs the examples in each rule's docstring: the first must be reported, the second must not.

The fenced blocks of a section make one project. `java` and `xc` blocks are source, a `toml` block is the settings, and
a block with `title="name"` is that file. Imports and images are supplied here, so that the manual can leave them out.
"""

import io
import re

import pytest
from PIL import Image

from energy_ls.rules.catalogue import all_rules
from tests.docs.pages import blocks_in
from tests.support import load_snapshot

_IMAGE = re.compile(r'(?:"|^)([\w/.-]+\.(?:png|jpg))(?:"|$)', re.MULTILINE)
_PACKAGES = ("", ".graphics", ".graphics.g2d", ".graphics.glutils", ".audio", ".assets", ".math", ".utils")
_MORE_PACKAGES = (".scenes.scene2d", ".scenes.scene2d.ui", ".backends.android")
_IMPORTS = (
    "".join(f"import com.badlogic.gdx{each}.*;\n" for each in _PACKAGES + _MORE_PACKAGES) + "import java.util.*;\n"
)

each_rule = pytest.mark.parametrize("rule", all_rules().values(), ids=all_rules())


@each_rule
def test_manual_has_a_summary_and_its_sections(rule):
    assert rule.summary.endswith(".")
    assert {"Why it costs energy", "Evidence", "Example", "Use instead"} <= sections_of(rule).keys()


@each_rule
def test_example_is_reported(rule, tmp_path):
    findings = findings_in(tmp_path, rule, files_in(sections_of(rule)["Example"]))
    assert findings
    assert "Fix safety" in sections_of(rule) or not any(each.fix for each in findings)


@each_rule
def test_what_to_use_instead_is_not_reported(rule, tmp_path):
    example, instead = (files_in(sections_of(rule)[each]) for each in ("Example", "Use instead"))
    assert instead
    inherited = {name: text for name, text in example.items() if not name.startswith("Example")}
    assert findings_in(tmp_path, rule, inherited | instead) == []


def sections_of(rule):
    _, *parts = re.split(r"^## (.+)\n", rule.manual, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def files_in(section):
    files = {}
    for number, block in enumerate(blocks_in(section)):
        language, title, text = block.language, block.title, block.text
        if title or language == "toml":
            files[title or "energy-ls.toml"] = text
        elif language in ("java", "xc"):
            needs_imports = language == "java" and not text.startswith("package ")
            files[f"Example{number}.{language}"] = _IMPORTS * needs_imports + text
    return files


def findings_in(directory, rule, files):
    images = {f"assets/{name}": image(name) for text in files.values() for name in _IMAGE.findall(text)}
    snapshot = load_snapshot(directory, files | images, select=[rule.id])
    findings, problems = snapshot.check()
    assert problems == []
    assert [path for path in snapshot.program.index.paths if snapshot.program.outline(path).syntax_errors] == []
    return findings


def image(name):
    content = io.BytesIO()
    Image.new("RGB", (64, 64)).save(content, "PNG" if name.endswith(".png") else "JPEG")
    return content.getvalue()

"""Writes the files that follow from the code: the rule pages and the JSON schema of the settings."""

import json
from pathlib import Path

from energy_ls.report.rule_page import rule_index, rule_page
from energy_ls.rules.catalogue import all_rules
from energy_ls.workspace.settings_schema import settings_schema

REPOSITORY = Path(__file__).parent.parent
RULE_PAGES = REPOSITORY / "docs" / "rules"

_NOTICE = "<!-- Generated from the rules' docstrings by tools/generate_docs.py. -->\n"


def generated_files() -> dict[Path, str]:
    return {
        REPOSITORY / "energy-ls.schema.json": json.dumps(settings_schema(), indent=2, ensure_ascii=False) + "\n",
        RULE_PAGES / "README.md": _NOTICE + rule_index(),
        **{RULE_PAGES / f"{each.id}.md": _NOTICE + rule_page(each) for each in all_rules().values()},
    }


def pages_of_removed_rules() -> list[Path]:
    others = set(RULE_PAGES.glob("*.md")) - set(generated_files())
    return sorted(each for each in others if each.read_text(encoding="utf-8").startswith(_NOTICE))


def main() -> None:
    files = generated_files()
    RULE_PAGES.mkdir(parents=True, exist_ok=True)
    for page in pages_of_removed_rules():
        page.unlink()
    for path, text in files.items():
        path.write_bytes(text.encode())


if __name__ == "__main__":
    main()

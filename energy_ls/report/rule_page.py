"""A rule's manual as a Markdown page, and the list of all rules."""

from functools import cache
from pathlib import Path

from energy_ls.core.errors import EnergyLsError
from energy_ls.rules.catalogue import Rule, all_rules
from energy_ls.workspace.disk import write_atomically


def rule_page(rule: Rule) -> str:
    sections = rule.manual.partition("\n\n")[2]
    return f"# {rule.id}\n\n{rule.summary}\n\nSeverity: {_default_state(rule)}.\n\n{sections}\n"


def rule_index() -> str:
    rows = (
        f"| [`{each.id}`]({each.id}.md) | {_default_state(each)} | {each.summary} |" for each in all_rules().values()
    )
    introduction = (
        "`energy-ls rule ID` prints a rule's page. [Settings](../settings.md) choose the rules, and a\n"
        "[comment](../check.md#suppression-comments) hides one finding. The command line shows a hint only if its\n"
        "rule is selected by name."
    )
    return "\n".join(("# Rules", "", introduction, "", "| Rule | Severity | Reports |", "|---|---|---|", *rows, ""))


def _default_state(rule: Rule) -> str:
    return rule.severity.value + ("" if rule.on_by_default else ", off unless selected")


@cache
def rule_page_uri(rule_id: str) -> str | None:
    """A link to the installed version's page, which works offline: a file in the user's cache."""
    from platformdirs import user_cache_path

    file = Path(user_cache_path("energy-ls", appauthor=False), "rules", f"{rule_id}.md")
    page = rule_page(all_rules()[rule_id]).encode()
    try:
        if not file.is_file() or file.read_bytes() != page:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(file, page)
    except (OSError, EnergyLsError):
        return None
    return file.as_uri()

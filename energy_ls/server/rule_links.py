"""Links from a diagnostic to its rule's page."""

from functools import cache
from pathlib import Path

from energy_ls.core.errors import EnergyLsError
from energy_ls.report.rule_page import rule_page
from energy_ls.rules.catalogue import all_rules
from energy_ls.workspace.disk import write_atomically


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

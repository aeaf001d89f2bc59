"""What a check outside an editor shows: the files that were asked for, and no hints unless their rule is named."""

from energy_ls.core.findings import Finding, Problem, Severity
from energy_ls.core.settings import Settings
from energy_ls.rules.catalogue import Rule
from energy_ls.rules.engine import CheckResult, run_rules
from energy_ls.workspace.selection import Selection
from energy_ls.workspace.snapshot import Snapshot


def check_selection(selection: Selection) -> CheckResult:
    snapshot = selection.snapshot
    findings, problems = run_rules(snapshot.program, shown_rules(snapshot))
    return CheckResult(shown_findings(selection, findings), selection.concerning(snapshot.problems() + problems))


def shown_rules(snapshot: Snapshot) -> list[Rule]:
    return [each for each in snapshot.rules() if _is_shown(each.id, each.severity, snapshot.settings)]


def shown_findings(selection: Selection, findings: list[Finding]) -> list[Finding]:
    asked, settings = set(selection.paths), selection.snapshot.settings
    return [each for each in findings if each.location.path in asked and _is_shown(each.rule, each.severity, settings)]


def checked_pairs(selection: Selection, problems: list[Problem]) -> set[tuple[str, str]]:
    """Each path with each rule that was run on it, so that no finding there means that there is none."""
    troubled = {each.path for each in problems}
    rules = shown_rules(selection.snapshot)
    return {(path, each.id) for path in selection.paths if path not in troubled for each in rules}


def _is_shown(rule_id: str, severity: Severity | None, settings: Settings) -> bool:
    return severity is not Severity.HINT or settings.names_rule(rule_id)

"""Runs rules and applies suppression comments. The failure of one rule costs only its own remaining findings."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.findings import Finding, Problem
from energy_ls.program.program import Program
from energy_ls.rules.catalogue import Rule
from energy_ls.rules.suppression.comments import is_suppressed
from energy_ls.rules.unused_suppression import review_suppressions, unused_suppression

_LOG = logging.getLogger(__name__)


class CheckResult(NamedTuple):
    findings: list[Finding]
    problems: list[Problem]


def run_rules(program: Program, rules: Iterable[Rule]) -> CheckResult:
    run = _Run(program)
    findings = [finding for rule in rules for finding in run.findings_of(rule) if not is_suppressed(program, finding)]
    findings.sort(key=lambda finding: (finding.location, finding.rule, finding.message))
    return CheckResult(findings, list(run.failures.values()))


class _Run:
    """Runs each rule at most once, although the review of suppressions asks for the others' findings too."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._findings: dict[str, list[Finding]] = {}
        self.failures: dict[str, Problem] = {}

    def findings_of(self, rule: Rule) -> list[Finding]:
        if rule.id not in self._findings:
            self._run(rule, self._findings.setdefault(rule.id, []))
        return self._findings[rule.id]

    def _run(self, rule: Rule, findings: list[Finding]) -> None:
        program = self._program
        try:
            is_review = rule is unused_suppression
            for finding in review_suppressions(program, self._all_of) if is_review else rule.check(program):
                findings.append(replace(finding, rule=rule.id, severity=finding.severity or rule.severity))
        except EnergyLsError:
            raise
        except Exception as error:
            _LOG.debug("rule %s failed", rule.id, exc_info=True)
            self.failures[rule.id] = Problem(program.root, f"internal error in {rule.id}: {error!r}", internal=True)

    def _all_of(self, rule: Rule) -> list[Finding] | None:
        findings = self.findings_of(rule)
        return None if rule.id in self.failures else findings

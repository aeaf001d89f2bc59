"""Runs rules, so that the failure of one costs only its own remaining findings."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.findings import Finding, Problem
from energy_ls.program.program import Program
from energy_ls.rules.catalogue import Rule

_LOG = logging.getLogger(__name__)


class CheckResult(NamedTuple):
    findings: list[Finding]
    problems: list[Problem]


def run_rules(program: Program, rules: Iterable[Rule]) -> CheckResult:
    result = CheckResult([], [])
    for rule in rules:
        try:
            for finding in rule.check(program):
                result.findings.append(replace(finding, rule=rule.id, severity=finding.severity or rule.severity))
        except EnergyLsError:
            raise
        except Exception as error:
            _LOG.debug("rule %s failed", rule.id, exc_info=True)
            result.problems.append(Problem(program.root, f"internal error in {rule.id}: {error!r}", internal=True))
    result.findings.sort(key=lambda finding: (finding.location, finding.rule, finding.message))
    return result

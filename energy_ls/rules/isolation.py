"""Keeps a fault of this program that one method brings out from costing the findings in the others."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.findings import Problem
from energy_ls.program.program import Program

_LOG = logging.getLogger(__name__)
_RUNNING = ContextVar[tuple[str, list[Problem]]]("running rule")


@contextmanager
def isolated(program: Program, subject: str) -> Iterator[None]:
    """Around a rule's work on one method, type or file. It belongs in the rule itself, and not in a query."""
    try:
        yield
    except EnergyLsError:
        raise
    except Exception as error:
        rule_id, failures = _RUNNING.get()
        _LOG.debug("rule %s failed on %s", rule_id, subject, exc_info=True)
        path, where = _place_of(program, subject)
        failures.append(Problem(path, f"internal error in {rule_id}{where}: {error!r}", internal=True))


@contextmanager
def collecting_failures(program: Program, rule_id: str) -> Iterator[list[Problem]]:
    """Around one run of a rule."""
    failures: list[Problem] = []
    outer = _RUNNING.set((rule_id, failures))
    try:
        with isolated(program, program.root):
            yield failures
    finally:
        _RUNNING.reset(outer)


def _place_of(program: Program, subject: str) -> tuple[str, str]:
    if home := program.index.homes[subject]:
        return home.path, f" on {program.name_of(subject)}"
    if path := program.path_of(subject):
        return path, f" on {program.type_name(subject)}"
    return subject, ""

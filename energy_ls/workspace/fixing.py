"""Applies fixes in rounds, as if a user took them one by one in an editor."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from energy_ls.core.edits import Edit, Fix, apply_edits
from energy_ls.core.findings import Finding
from energy_ls.workspace.snapshot import Snapshot

_MAX_ROUNDS = 500


class FixResult(NamedTuple):
    """`changes` maps a path to its content before and after."""

    fixed: int
    changes: dict[str, tuple[bytes, bytes]]


def apply_fixes(snapshot: Snapshot, wanted: Callable[[list[Finding]], Iterable[Finding]], *, unsafe: bool) -> FixResult:
    """Leave the fixed text in the snapshot's buffers; nothing is written.

    Two fixes for one file may choose the same name or add the same import, so a file takes one fix a round.
    """
    originals: dict[str, bytes] = {}
    fixed = 0
    for _ in range(_MAX_ROUNDS):
        fixes = [each.fix for each in wanted(snapshot.check().findings) if each.fix and (unsafe or each.fix.safe)]
        chosen = _independent(fixes)
        if not chosen:
            break
        fixed += len(chosen)
        for path, edits in _by_file(chosen).items():
            source = snapshot.program.lines(path).source
            originals.setdefault(path, source)
            snapshot.set_buffer(path, apply_edits(source, edits))
    return FixResult(fixed, {path: (source, snapshot.files.buffers[path]) for path, source in originals.items()})


def _independent(fixes: list[Fix]) -> list[Fix]:
    taken: set[str] = set()
    chosen = []
    for fix in fixes:
        paths = {edit.path for edit in fix.edits}
        if paths and taken.isdisjoint(paths):
            taken |= paths
            chosen.append(fix)
    return chosen


def _by_file(fixes: list[Fix]) -> dict[str, list[Edit]]:
    edits: dict[str, list[Edit]] = {}
    for edit in (edit for fix in fixes for edit in fix.edits):
        edits.setdefault(edit.path, []).append(edit)
    return edits

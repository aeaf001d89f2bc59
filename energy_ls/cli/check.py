"""`energy-ls check`."""

import argparse
import difflib
import json
import sys

from energy_ls.cli.projects import add_project_arguments, load_projects, print_problems
from energy_ls.core.findings import Finding, Severity
from energy_ls.report.check_json import check_json
from energy_ls.report.check_report import CheckedFile, CheckReport, ReportedFinding, relative
from energy_ls.report.check_text import check_text
from energy_ls.workspace.disk import write_atomically
from energy_ls.workspace.fixing import apply_fixes
from energy_ls.workspace.selection import Selection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_project_arguments(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("--select", type=_rule_ids, action="extend", metavar="R,..", help="run only these rules")
    parser.add_argument("--ignore", type=_rule_ids, action="extend", metavar="R,..", help="leave out these rules")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes")
    parser.add_argument("--unsafe-fixes", action="store_true", help="with --fix or --diff, take the unsafe ones too")
    parser.add_argument("--diff", action="store_true", help="print the fixes as a patch and write nothing")
    parser.add_argument("--exit-zero", action="store_true", help="exit with 0 even if there are findings")


def run(arguments: argparse.Namespace) -> int:
    report = CheckReport()
    for selection in load_projects(arguments.paths, arguments.model, select=arguments.select, ignore=arguments.ignore):
        if arguments.diff:
            _add_to_report(selection, report)
        if arguments.fix or arguments.diff:
            _fix(selection, arguments)
        if not arguments.diff:
            _add_to_report(selection, report)
    print_problems(report.problems)
    if not arguments.diff:
        print(json.dumps(check_json(report), indent=2) if arguments.format == "json" else check_text(report))
    if any(each.internal for each in report.problems) or (report.problems and not report.files):
        return 2
    return int(report.fails and not arguments.exit_zero)


def _add_to_report(selection: Selection, report: CheckReport) -> None:
    program = selection.snapshot.program
    findings, problems = selection.snapshot.check()
    outlines = filter(None, map(program.outline, selection.paths))
    report.files += [CheckedFile(outline.path, outline.syntax_errors) for outline in outlines]
    report.findings += [ReportedFinding(finding, program.lines) for finding in _shown(selection, findings)]
    report.problems += selection.concerning(problems)


def _shown(selection: Selection, findings: list[Finding]) -> list[Finding]:
    asked, named = set(selection.paths), selection.snapshot.settings.select
    return [
        each
        for each in findings
        if each.location.path in asked and (each.severity is not Severity.HINT or each.rule in named)
    ]


def _fix(selection: Selection, arguments: argparse.Namespace) -> None:
    result = apply_fixes(selection.snapshot, lambda found: _shown(selection, found), unsafe=arguments.unsafe_fixes)
    for path, (before, after) in sorted(result.changes.items()):
        if arguments.diff:
            sys.stdout.buffer.write(_patch(relative(path).encode(), before, after))
        else:
            write_atomically(path, after)


def _patch(name: bytes, before: bytes, after: bytes) -> bytes:
    lines = difflib.diff_bytes(
        difflib.unified_diff, before.splitlines(True), after.splitlines(True), b"a/" + name, b"b/" + name
    )
    return b"".join(
        line if line.endswith((b"\n", b"\r")) else line + b"\n\\ No newline at end of file\n" for line in lines
    )


def _rule_ids(written: str) -> list[str]:
    return [each.strip() for each in written.split(",") if each.strip()]

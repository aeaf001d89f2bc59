"""A check as text."""

from energy_ls.report.check_report import CheckReport, ReportedFinding, relative


def check_text(report: CheckReport) -> str:
    count, files = len(report.findings), len(report.files)
    summary = f"{count or 'No'} finding{'' if count == 1 else 's'} in {files} file{'' if files == 1 else 's'}."
    return "\n".join([*map(_finding, report.findings), summary])


def _finding(reported: ReportedFinding) -> str:
    finding = reported.finding
    if point := finding.trace_point:
        where = f"{relative(finding.location.path)}: frame {point.frame}, call {point.call}"
    else:
        where = ":".join(map(str, reported.region(finding.location)[:3]))
    lines = [f"{where}: {finding.severity.value if finding.severity else ''}[{finding.rule}] {finding.message}"]
    if finding.chain:
        lines.append("reached by " + " > ".join(step.message for step in finding.chain))
    if finding.waste:
        lines.append(f"costs {finding.waste.description}")
    lines += finding.notes
    if fix := finding.fix:
        lines.append(f"fix: {fix.title}" if fix.safe else f"unsafe fix: {fix.title} ({fix.caveat})")
    return "\n  ".join(lines) + "\n"

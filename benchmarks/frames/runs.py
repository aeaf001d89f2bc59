"""The table of runs: a row for each screen, separated by tabs."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.corpus import read_table

FIGURES = ("steady", "draw_calls", "draw_calls_min", "draw_calls_max", "uploads", "allocated_bytes", "cpu_ns")
COLUMNS = (
    "repo",
    "commit",
    "screen",
    "path",
    "style",
    *FIGURES,
    "paced_ns",
    "slowdown",
    "undisturbed_ns",
    "outcome",
    "opened",
)


def table(rows: Sequence[dict[str, str]]) -> str:
    lines = [COLUMNS, *([row.get(column, "") for column in COLUMNS] for row in rows)]
    return "".join("\t".join(line) + "\n" for line in lines)


def save(file: Path, rows: Sequence[dict[str, str]]) -> None:
    """The rows replace those of the same game, and other games' stay."""
    games = {row["repo"] for row in rows}
    others = [row for row in read_table(file) if row["repo"] not in games] if file.exists() else []
    file.write_text(table([*others, *rows]), encoding="utf-8")

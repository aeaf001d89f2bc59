"""Finds public projects in a folder of checkouts, and reads the tables that label them."""

import csv
import sys
from pathlib import Path


def checkout(corpus: Path, repository: str, commit: str = "") -> Path:
    """The folder of `owner/name` is called `name` or `owner+name`, and may end in `@` and seven digits of a commit."""
    names = repository.replace("/", "+"), repository.rpartition("/")[2]
    patterns = [*(f"{each}@{commit[:7] or '*'}" for each in names), *names]
    found = next((path for each in patterns for path in sorted(corpus.glob(each))), None)
    return found or sys.exit(f"{corpus} has no checkout of {repository} {commit}".rstrip())


def read_table(file: Path) -> list[dict[str, str]]:
    """Separated by tabs, with `#` before a comment."""
    lines = (line for line in file.read_text(encoding="utf-8-sig").splitlines() if not line.startswith("#"))
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))

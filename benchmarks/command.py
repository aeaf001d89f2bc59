"""Runs the product as its users do."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any


def energy_ls(*arguments: str | Path, cwd: Path | None = None, timeout: float | None = None) -> str:
    """What it prints. Findings are no failure."""
    command = [sys.executable, "-m", "energy_ls", *arguments]
    result = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, encoding="utf-8", timeout=timeout, check=False)
    if result.returncode != 1:
        result.check_returncode()
    return result.stdout


def json_report(*arguments: str | Path, cwd: Path | None = None) -> Any:
    return json.loads(energy_ls(*arguments, "--format", "json", cwd=cwd))

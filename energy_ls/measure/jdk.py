"""Finds the JDK's programs."""

import os
import shutil
from pathlib import Path

from energy_ls.core.errors import EnergyLsError


def jdk_tool(name: str) -> str:
    """From `JAVA_HOME` if it has the tool, as Maven and Gradle choose, and else from the `PATH`."""
    home = os.environ.get("JAVA_HOME")
    found = (home and shutil.which(name, path=Path(home) / "bin")) or shutil.which(name)
    if found is None:
        raise EnergyLsError(f"this needs a JDK, version 11 or later, and `{name}` is not on the PATH")
    return found

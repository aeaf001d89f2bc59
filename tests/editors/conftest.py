import os
import sys
from pathlib import Path

import pytest


@pytest.fixture
def environment(tmp_path):
    """The `energy-ls` under test comes first on PATH, and an editor stores nothing in the real home."""
    stores = {f"XDG_{name}_HOME": str(tmp_path / name.lower()) for name in ("CACHE", "CONFIG", "DATA", "STATE")}
    return {**os.environ, **stores, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

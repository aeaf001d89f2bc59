from functools import partial

import pytest

from tests.check_support import run_in
from tests.support import require_tool


@pytest.fixture
def apitrace():
    require_tool("apitrace")


@pytest.fixture
def trace_command(tmp_path, monkeypatch):
    """Runs `energy-ls trace ...` in an empty directory, and gives its status, output and complaints."""
    monkeypatch.chdir(tmp_path)
    return partial(run_in, tmp_path, "trace")

import pytest

from energy_ls.cli.main import main
from tests.support import require_tool


@pytest.fixture
def apitrace():
    require_tool("apitrace")


@pytest.fixture
def trace_command(capsys, tmp_path, monkeypatch):
    """Runs `energy-ls trace ...` in an empty directory, and gives its status, output and complaints."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(["trace", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run

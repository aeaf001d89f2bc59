"""The product as users get it, run from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import REPOSITORY, missing, require_tool


def from_wheel(directory):
    """Through a source distribution, so that a file that either of the two lacks is noticed."""
    subprocess.run([sys.executable, "-m", "build", "--outdir", directory, REPOSITORY], check=True, capture_output=True)
    return next(directory.glob("*.whl"))


def from_git(directory):
    require_tool("git")
    if not (REPOSITORY / ".git").exists():
        missing("this is not a git checkout")
    return f"git+{REPOSITORY.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_an_install_runs_the_main_job(source, tmp_path):
    require_tool("cc")
    site, project = tmp_path / "site", tmp_path / "project"
    install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source(tmp_path / "dist")]
    subprocess.run([sys.executable, *install], check=True, capture_output=True)
    shutil.copytree(REPOSITORY / "examples", project, ignore=shutil.ignore_patterns("target"))

    def run(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        result = subprocess.run(arguments, cwd=project, env=environment, capture_output=True, text=True, check=False)
        assert result.returncode in (0, 1), result.stderr
        return result.stdout

    def report(*arguments):
        return json.loads(run(site / "bin/energy-ls", *arguments, "--format", "json"))

    assert run(sys.executable, "-c", "import energy_ls.shipped_models as m; print(m.__file__)").startswith(str(site))
    [finding] = report("check", "gems", "--select", "per-frame-resource")["findings"]
    assert finding["energy"]["low_nj"] > 0
    assert report("check", "gems", "--select", "per-frame-resource", "--fix")["findings"] == []
    assert {each["model"] for each in report("cost", "gems")["functions"]} == {"pixel-5"}
    assert {each["model"] for each in report("cost", "level-meter")["functions"]} == {"xs1-o2"}

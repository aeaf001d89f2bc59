import os
import subprocess

from tests.support import REPOSITORY, require_tool


def test_the_extension_is_checked_packaged_and_used_in_vs_code(environment):
    for tool in ("npm", "code-server", "chromium"):
        require_tool(tool)
    build = [require_tool("make"), "vscode-check", "vsix"]
    session = [require_tool("node"), "editors/vscode/dist/test/editor.test.js"]
    for command, variables in ((build, os.environ), (session, environment)):
        result = subprocess.run(command, cwd=REPOSITORY, env=variables, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout + result.stderr

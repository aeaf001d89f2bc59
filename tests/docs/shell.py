"""Runs the command lines of a page, one after another, as a reader would."""

import re
import shlex
import tomllib

from energy_ls.cli.main import parser_for
from tests.check_support import run_in
from tests.docs.inputs import provide_inputs
from tests.support import QUICK, REPOSITORY, javac, run_cli, run_tool

# These take minutes or need a meter, so only their flags are checked. tests/measure runs shorter calibrations.
PARSED_ONLY = (["model", "calibrate"], ["server"])
# Other people's programs, which install something or need a display.
NOT_OURS = ("apt", "apitrace", "code", "git", "java", "mvn", "sudo")


class Shell:
    def __init__(self, directory):
        self.directory = directory
        self.may_fail = False

    def run(self, line):
        """What the line prints, on both streams."""
        words = shlex.split(line, comments=True)
        provide_inputs(self.directory, words)
        match words:
            case []:
                pass
            case ["cd", folder]:
                self.directory = (self.directory / folder).resolve(strict=True)
            case ["energy-ls", *arguments, ">", file]:
                (self.directory / file).write_text(self._energy_ls(arguments), encoding="utf-8")
            case ["energy-ls", *arguments]:
                return self._energy_ls(arguments)
            case ["make", "demo"]:
                recipe = run_tool("make", "--dry-run", "demo", cwd=REPOSITORY).decode()
                assert [self.run(each) for each in re.findall(r"bin/(energy-ls .*)", recipe)]
            case ["(cd", folder, "&&", "./gradlew", "run)"]:
                self._build_and_run(self.directory / folder)
            case _:
                check_other_command(words)
        return ""

    def _energy_ls(self, arguments):
        parser_for(arguments).parse_args(arguments)
        if any(arguments[: len(each)] == each for each in PARSED_ONLY):
            return ""
        if arguments[:2] == ["profile", "run"]:  # The program that it starts needs real streams.
            ended = run_cli(*arguments, cwd=self.directory)
            status, out, error = ended.returncode, ended.stdout, ended.stderr
        else:
            status, out, error = run_in(self.directory, *arguments)
        assert status != 2 or self.may_fail, f"energy-ls {shlex.join(arguments)}: {error}"
        return out + error

    def _build_and_run(self, copy):
        """Stands in for the reader's own build."""
        javac("-d", "classes", *copy.rglob("*.java"), cwd=copy)
        run_tool("java", QUICK, "-cp", "classes", "Workload", "50", cwd=copy)


def check_other_command(words):
    """A command that cannot be run here must at least name things that exist."""
    match words:
        case ["make", target, *_]:
            makefiles = (REPOSITORY / "Makefile", *REPOSITORY.glob("*/*/targets.mk"))
            assert any(re.search(f"^{target}:", each.read_text(), re.MULTILINE) for each in makefiles), target
        case ["python" | ".venv/bin/python", "-m", "venv", _]:
            pass
        case ["python" | ".venv/bin/python", "-m", module, *arguments]:
            stem = REPOSITORY / module.replace(".", "/")
            _check_script(stem / "__main__.py" if stem.is_dir() else stem.with_suffix(".py"), arguments)
        case ["python" | ".venv/bin/python", script, *arguments]:
            _check_script(REPOSITORY / script, arguments)
        case ["pip" | "pipx", "install", wanted]:
            extras = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["optional-dependencies"]
            assert wanted in (".", *(f".[{each}]" for each in extras))
        case _:
            assert words[0] in NOT_OURS, f"tests/docs/shell.py does not know how to check `{shlex.join(words)}`"


def _check_script(file, arguments):
    source = file.read_text(encoding="utf-8")
    assert [each for each in arguments if each.startswith("--") and f'"{each}"' not in source] == [], file

"""Runs every fenced block of the manual, a page at a time and from the top, in a directory that starts empty.

| Block | Is |
|---|---|
| `sh` | run, a line at a time |
| `console` | run at each `$ `, and what follows must be the output. `…` stands for any text, or any lines |
| `console varying` | the same, with any figures |
| any with `title="name"` | written to that file |
| `toml`, `python`, `c`, `jsonc` and editors' settings | checked by the functions below |

Any other block fails its page. The rules' own pages are run by test_rule_pages.py.
"""

import contextlib
import io
import json
import re
import tomllib

import pytest

from energy_ls.cli.main import parser_for
from energy_ls.core.energy import significant
from energy_ls.workspace.settings_schema import validate_settings
from tests.docs.inputs import provide_inputs
from tests.docs.pages import WRITTEN_PAGES, blocks_in, for_each
from tests.docs.shell import Shell
from tests.server.editor import Editor
from tests.support import REPOSITORY, run_tool, write_files

PROTOCOL = REPOSITORY / "docs/protocol.md"


@for_each([each for each in WRITTEN_PAGES if each != PROTOCOL])
def test_the_blocks_of_a_page_work(page, tmp_path):
    run_page(page.read_text(encoding="utf-8"), tmp_path)


async def test_the_protocols_messages_have_the_fields_shown(tmp_path):
    provide_inputs(tmp_path, ["examples"])
    editor, file = Editor(tmp_path), "examples/gems/src/main/java/gems/BoardView.java"
    await editor.start()
    try:
        editor.open(file)
        for block in blocks_in(PROTOCOL.read_text(encoding="utf-8")):
            assert block.language == "jsonc"
            if block.heading.startswith("`energy-ls/"):
                params = {"textDocument": {"uri": editor.uri(file)}} if "lineCosts" in block.heading else None
                message = await editor.request(block.heading.strip("`"), params)
            else:
                message = (await editor.until(lambda: editor.summaries))[-1]
            assert is_shown_by(as_json(block.text), plain(message), same=lambda *_: True), block.heading
    finally:
        await editor.stop()


@pytest.mark.parametrize(
    "block",
    [
        "```\nNo findings.\n```",
        "```sh\nenergy-ls check --fixes\n```",
        "```sh\nenergy-ls rule per-frame\n```",
        "```sh\nmake demos\n```",
        "```sh\ncurl example\n```",
        "```console\n$ energy-ls check\n1 finding …\n```",
        '```console\n$ energy-ls check --format json\n{"schema": 2}\n```',
        "```toml\n[java]\nframes = 60\n```",
        "```python\nimport energy_ls\nenergy_ls.check()\n```",
    ],
)
def test_a_wrong_or_unknown_block_fails(block, tmp_path):
    with pytest.raises(Exception):  # noqa: B017, PT011
        run_page(block, tmp_path)


def run_page(markdown, directory):
    shell = Shell(directory)
    for block in blocks_in(markdown):
        if block.title:
            write_files(shell.directory, {block.title: block.text})
        else:
            assert block.language in CHECKS, f"a block under {block.heading!r} is of no kind that is checked"
            CHECKS[block.language](block, shell)


def commands(block, shell):
    for line in block.text.replace("\\\n", "").splitlines():
        shell.run(line)


def session(block, shell):
    before, *steps = re.split(r"^\$ (.*)\n", block.text, flags=re.MULTILINE)
    assert not before
    for command, shown in zip(steps[::2], steps[1::2], strict=True):
        shell.may_fail = shown.startswith("energy-ls: ")
        output = shell.run(command)
        shell.may_fail = False
        if shown.startswith("{"):
            assert is_shown_by(as_json(shown), json.loads(output)), output
        elif "varying" in block.flags:
            assert matches(without_figures(shown), without_figures(output)), output
        else:
            assert matches(shown, output), output


def settings(block, shell):
    content = tomllib.loads(block.text)
    if helix := content.get("language-server", {}).get("energy-ls"):
        parse_command([helix["command"], *helix["args"]])
        content = helix["config"]
    validate_settings(content)


def python(block, shell):
    provide_inputs(shell.directory, re.findall(r'"([^"]*)"', block.text))
    with contextlib.chdir(shell.directory), contextlib.redirect_stdout(io.StringIO()) as output:
        exec(block.text, {})
    assert output.getvalue()


def generated_c(block, shell):
    assert block.text in (shell.directory / "replay/trace.c").read_text()


def neovim_settings(block, shell):
    """A plugin manager's specification is a table, whose `config` it calls."""
    code = block.text.replace("~/src/energy-ls", str(REPOSITORY))
    code = f"local spec = {code} spec.config({{ dir = '{REPOSITORY}' }})" if code.startswith("{") else code
    write_files(shell.directory, {"init.lua": f"{code}\nassert(vim.lsp.config.energy_ls.cmd)"})
    run_tool("nvim", "--clean", "-l", "init.lua", cwd=shell.directory)


def vscode_settings(block, shell):
    [kind] = json.loads(f"{{{block.text}}}")["editor.codeActionsOnSave"]
    assert f"`{kind}`" in PROTOCOL.read_text(encoding="utf-8")


def emacs_settings(block, shell):
    parse_command(re.findall(r'"([^"]*)"', block.text))


def pre_commit_hook(block, shell):
    shell.run(re.search(r"entry: (.*)", block.text)[1])


CHECKS = {
    "sh": commands,
    "console": session,
    "toml": settings,
    "python": python,
    "c": generated_c,
    "lua": neovim_settings,
    "json": vscode_settings,
    "elisp": emacs_settings,
    "yaml": pre_commit_hook,
}


def parse_command(words):
    assert words[0] == "energy-ls"
    parser_for(words[1:]).parse_args(words[1:])


def matches(shown, output):
    lines = (
        r"(?:.*\n)*?" if line.strip() == "…" else ".*".join(map(re.escape, line.rstrip().split("…"))) + " *\n"
        for line in shown.splitlines()
    )
    return re.fullmatch("".join(lines), output)


def without_figures(text):
    """Which lines are the costliest, and which are marked as doubtful, varies too."""
    text = re.sub(r"(?<=\.java:).*", "", text).replace(" ? ", " ")
    return re.sub(" +", " ", re.sub(r"-?\d[\d,.]*( [pnµm]?J)?", "#", text))


def as_json(text):
    return json.loads(re.sub(r"\s// .*", "", text))


def is_same_value(shown, real):
    """A float is shown to two digits."""
    return shown in ("…", real) or (isinstance(shown, float) and real is not None and significant(real, 2) == shown)


def is_shown_by(shown, real, same=is_same_value):
    """A page may leave out keys and elements."""
    if isinstance(shown, dict):
        return isinstance(real, dict) and all(key in real and is_shown_by(shown[key], real[key], same) for key in shown)
    if isinstance(shown, list):
        return isinstance(real, list) and all(any(is_shown_by(one, each, same) for each in real) for one in shown)
    return same(shown, real)


def plain(message):
    """pygls gives the objects of a message that it does not know as named tuples."""
    if hasattr(message, "_asdict") or isinstance(message, dict):
        return {key: plain(each) for key, each in getattr(message, "_asdict", lambda: message)().items()}
    return list(map(plain, message)) if isinstance(message, list) else message

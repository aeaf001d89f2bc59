"""Times the language server over stdio, as an editor sees it, against F: one full parse of the edited file.

python benchmarks/server.py PROJECT FILE [--edits N]
"""

import argparse
import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import tree_sitter
import tree_sitter_java

Message = dict[str, Any]

_CAPABILITIES = {"window": {"workDoneProgress": True}}
_CURSOR_MOVED = {"diagnostics": [], "triggerKind": 2}
_SCREEN_LINES = 60
_STATEMENT_END = re.compile(r"^\t\t+[a-z][\w.]*\(.*\);$|^ {8,}[a-z][\w.]*\(.*\);$", re.MULTILINE)


class Editor:
    """Just enough of a client. It reads only while it waits, so that it takes no time from the server."""

    def __init__(self, project: Path, file: Path) -> None:
        self.document = {"uri": file.as_uri()}
        self.text = file.read_text("utf-8", "replace")
        self.version = 1
        self.first_diagnostics: float | None = None
        self.indexed: float | None = None
        self._ids = count()
        command = [sys.executable, "-m", "energy_ls", "server"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("initialize", {"processId": None, "rootUri": project.as_uri(), "capabilities": _CAPABILITIES})
        self.started = time.perf_counter()
        self._send({"method": "initialized", "params": {}})
        opened = {**self.document, "languageId": "java", "version": 1, "text": self.text}
        self._send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})

    def ask(self, method: str, params: Message | None) -> float:
        start, request_id = time.perf_counter(), next(self._ids)
        self._send({"id": request_id, "method": method, "params": params})
        reply = self.wait(lambda message: message.get("id") == request_id and "method" not in message)
        if "error" in reply:
            raise SystemExit(f"{method}: {reply['error']}")
        return time.perf_counter() - start

    def edit(self, text: str) -> float:
        start, self.text = time.perf_counter(), text
        self.version += 1
        change = {"textDocument": {**self.document, "version": self.version}, "contentChanges": [{"text": text}]}
        self._send({"method": "textDocument/didChange", "params": change})
        self.wait(lambda message: (message.get("params") or {}).get("version") == self.version)
        return time.perf_counter() - start

    def wait(self, is_awaited: Callable[[Message], bool]) -> Message:
        while True:
            message = self._receive()
            params = message.get("params") or {}
            if "id" in message and "method" in message:
                self._send({"id": message["id"], "result": None})
            elif params.get("uri") == self.document["uri"] and self.first_diagnostics is None:
                self.first_diagnostics = time.perf_counter() - self.started
            elif params.get("value", {}).get("kind") == "end":
                self.indexed = time.perf_counter() - self.started
            if is_awaited(message):
                return message

    def _send(self, message: Message) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self) -> Message:
        length = int(self.process.stdout.readline().split(b":")[1])
        while self.process.stdout.readline().strip():
            pass
        return json.loads(self.process.stdout.read(length))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("file", type=Path)
    parser.add_argument("--edits", type=int, default=60)
    arguments = parser.parse_args()
    parse_seconds = _parse_seconds(arguments.file.read_bytes())
    chance = random.Random(1)
    times: dict[str, list[float]] = {}

    editor = Editor(arguments.project.resolve(), arguments.file.resolve())
    editor.wait(lambda _: editor.first_diagnostics is not None)
    while editor.indexed is None:
        _request_each(editor, chance, times, " while indexing")
        time.sleep(0.25)
    first_lenses = editor.ask("textDocument/codeLens", {"textDocument": editor.document})
    for number in range(arguments.edits):
        end = chance.choice(list(_STATEMENT_END.finditer(editor.text))).end()
        before, after = editor.text[:end], editor.text[end:]
        # Most keys leave the code half-typed, and an open brace is the dearest state to repair.
        for typed in (" if (", " if (true) {", f" int typed{number} = {number};"):
            times.setdefault("edit to diagnostics", []).append(editor.edit(before + typed + after))
        _request_each(editor, chance, times, " after an edit")

    print(f"F = {1000 * parse_seconds:.1f} ms")
    print(f"first diagnostics after {editor.first_diagnostics:.2f} s; indexed and checked after {editor.indexed:.2f} s")
    print(f"first lenses on the whole index {first_lenses:.2f} s")
    for name, seconds in times.items():
        median, p95 = (sorted(seconds)[int(fraction * (len(seconds) - 1))] / parse_seconds for fraction in (0.5, 0.95))
        print(f"{name:30} median {median:6.2f} F   p95 {p95:6.2f} F   ({len(seconds)} times)")
    _print_footprint(editor.process.pid)
    editor.process.stdin.close()
    editor.process.wait()


def _request_each(editor: Editor, chance: random.Random, times: dict[str, list[float]], when: str) -> None:
    offset = chance.choice(list(_STATEMENT_END.finditer(editor.text))).end() - 2
    position = {
        "line": editor.text.count("\n", 0, offset),
        "character": offset - editor.text.rfind("\n", 0, offset) - 1,
    }
    requests = {
        "hover": {"position": position},
        "codeAction": {"range": {"start": position, "end": position}, "context": _CURSOR_MOVED},
        "codeLens": {},
        "inlayHint": {"range": {"start": position, "end": {"line": position["line"] + _SCREEN_LINES, "character": 0}}},
    }
    for name, params in requests.items():
        seconds = editor.ask(f"textDocument/{name}", {"textDocument": editor.document, **params})
        times.setdefault(name + when, []).append(seconds)


def _parse_seconds(source: bytes) -> float:
    """In CPU time, so that a busy machine makes the ratios worse and never better."""
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_java.language()))
    seconds = []
    for _ in range(21):
        start = time.thread_time()
        parser.parse(source)
        seconds.append(time.thread_time() - start)
    return sorted(seconds)[len(seconds) // 2]


def _print_footprint(process_id: int) -> None:
    """From Linux's /proc."""
    process = Path(f"/proc/{process_id}")
    if not process.exists():
        return

    def busy_nanoseconds() -> int:
        return sum(int((task / "schedstat").read_text().split()[0]) for task in (process / "task").iterdir())

    time.sleep(2)
    before = busy_nanoseconds()
    time.sleep(3)
    peak = re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())
    print(f"peak memory {int(peak[1]) / 1024:.0f} MB; CPU in 3 idle seconds {(busy_nanoseconds() - before) / 1e6:g} ms")


if __name__ == "__main__":
    main()

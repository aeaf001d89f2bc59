"""An editor's side of the protocol. It notes whatever the server does that no server should."""

import json
import re
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import Future
from itertools import count
from pathlib import Path
from typing import Any

Message = dict[str, Any]

PATIENCE_SECONDS = 600

_CANCELLED = -32800
_LINE_END = re.compile(r"\r\n|\r|\n")
_CAPABILITIES = {
    "window": {"workDoneProgress": True},
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
    "textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}},
}


class Client:
    def __init__(self, folder: Path) -> None:
        self.faults: list[str] = []
        self.texts: dict[Path, str] = {}
        self.published: dict[str, Message] = {}
        """The last diagnostics for each URI."""
        self.cancelled = 0
        self._versions: dict[str, dict[int, str]] = {}
        """The texts that the server may still speak of. No version number is used twice."""
        self._numbers = count(1)
        self._waiting: dict[int, tuple[str, Future[Any]]] = {}
        self._writing = threading.Lock()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - `stop` closes it
        command = [sys.executable, "-m", "energy_ls", "server"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.ask("initialize", {"processId": None, "rootUri": folder.as_uri(), "capabilities": _CAPABILITIES})
        self.notify("initialized", {})

    def set_text(self, path: Path, text: str) -> None:
        """Opens the file if need be."""
        document = {"uri": path.as_uri(), "version": next(self._numbers)}
        self._versions.setdefault(path.as_uri(), {})[document["version"]] = text
        if path in self.texts:
            self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        else:
            self.notify("textDocument/didOpen", {"textDocument": {**document, "languageId": "", "text": text}})
        self.texts[path] = text

    def close(self, path: Path) -> None:
        del self.texts[path]
        self.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

    def settle(self) -> None:
        """Returns once all that was sent is analysed, published and answered: hot spots are worked out last."""
        for _, answer in list(self._waiting.values()):
            answer.result(PATIENCE_SECONDS)
        self.ask("energy-ls/hotSpots", {"limit": 0})
        for uri in map(Path.as_uri, self.texts):
            published, newest = self.published.get(uri, {}).get("version"), max(self._versions[uri])
            if published != newest and uri.endswith((".java", ".xc", ".c", ".h")):
                self.faults.append(f"{uri} is at version {newest}, and its diagnostics at {published}")

    def ask(self, method: str, params: Message | None) -> Any:
        return self.request(method, params).result(PATIENCE_SECONDS)

    def request(self, method: str, params: Message | None, *, cancel: bool = False) -> "Future[Any]":
        number, answer = next(self._numbers), Future()
        self._waiting[number] = method, answer
        self._send({"id": number, "method": method, "params": params})
        if cancel:
            self.notify("$/cancelRequest", {"id": number})
        return answer

    def notify(self, method: str, params: Message | None) -> None:
        self._send({"method": method, "params": params})

    def resident_megabytes(self) -> float:
        listed = subprocess.run(["ps", "-o", "rss=", "-p", str(self._process.pid)], capture_output=True, check=True)
        return int(listed.stdout) / 1024

    def stop(self) -> None:
        try:
            if self._process.poll() is None and not self._waiting:
                self.ask("shutdown", None)
                self.notify("exit", None)
                self._process.wait(PATIENCE_SECONDS)
        finally:
            self._process.kill()
            self._reader.join()
        with self._process, self._log:
            self._log.seek(0)
            if b"Traceback" in (log := self._log.read()) or self._process.wait():
                self.faults.append(f"exit status {self._process.wait()}: {log.decode(errors='replace')[-4000:]}")

    def _send(self, message: Message) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self._writing:
            self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self._process.stdin.flush()

    def _read(self) -> None:
        while header := self._process.stdout.readline():
            while self._process.stdout.readline().strip():
                pass
            self._take(json.loads(self._process.stdout.read(int(header.split(b":")[1]))))
        for method, answer in list(self._waiting.values()):
            answer.set_exception(ConnectionError(f"the server ended without answering {method}"))

    def _take(self, message: Message) -> None:
        method, params = message.get("method"), message.get("params")
        if method is None:
            self._take_answer(message)
        elif "id" in message:
            # From another thread, so that reading never waits for a full pipe.
            threading.Thread(target=self._send, args=({"id": message["id"], "result": None},), daemon=True).start()
        elif method == "textDocument/publishDiagnostics":
            self._take_diagnostics(params)
        elif method.startswith("window/") and "internal error" in params["message"]:
            self.faults.append(params["message"])

    def _take_answer(self, message: Message) -> None:
        if message["id"] not in self._waiting:
            self.faults.append(f"a second answer: {message}")
            return
        method, answer = self._waiting.pop(message["id"])
        if (error := message.get("error")) and error["code"] != _CANCELLED:
            self.faults.append(f"{method}: {error['message']}")
        self.cancelled += bool(error)
        answer.set_result(message.get("result"))

    def _take_diagnostics(self, params: Message) -> None:
        uri, version = params["uri"], params.get("version")
        self.published[uri] = params
        if version is None:
            return
        texts = self._versions[uri]
        if version not in texts:
            self.faults.append(f"{uri}: diagnostics for version {version} came after those for a later one")
            return
        for older in [each for each in list(texts) if each < version]:
            del texts[older]
        widths = [len(line.encode("utf-16-le")) // 2 for line in _LINE_END.split(texts[version])]
        for end in (each["range"]["end"] for each in params["diagnostics"]):
            if end["line"] >= len(widths) or end["character"] > widths[end["line"]]:
                self.faults.append(f"{uri}: a diagnostic ends at {end}, outside version {version}")

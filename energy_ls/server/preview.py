"""What can be said about one open file before its project is indexed."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from energy_ls.core.findings import Finding
from energy_ls.rules.catalogue import selected_rules
from energy_ls.rules.engine import run_rules
from energy_ls.server.documents import Document
from energy_ls.workspace.snapshot import Snapshot

# Other rules report that something is absent from the whole program, which a part of it cannot show.
_LOCAL_RULES = frozenset({"per-frame-resource"})
_SUPERTYPES = re.compile(rb"\b(?:extends|implements)\s[^{;]*")
_WORD = re.compile(rb"[\w$\x80-\xff]+")


class Preview:
    """A small snapshot of its own: the file and its supertypes, and on demand every file that it names."""

    def __init__(
        self, snapshot: Snapshot, path: str, sources: Iterable[str], documents: Mapping[str, Document]
    ) -> None:
        self.snapshot = snapshot
        self._path = path
        self._documents = documents
        self._unread: dict[bytes, list[str]] = {}
        for source in sources:
            if source != path:
                self._unread.setdefault(PurePosixPath(source).stem.encode(errors="replace"), []).append(source)
        self._read([path])

    def findings(self) -> list[Finding]:
        """Those whose whole chain is in the file, and that still stand once the files it names are read."""
        if not self._local_findings():
            return []
        self._read(self._named_in(self._text(self._path)))
        return self._local_findings()

    def _local_findings(self) -> list[Finding]:
        rules = [rule for rule in selected_rules(self.snapshot.settings) if rule.id in _LOCAL_RULES]
        return [
            finding
            for finding in run_rules(self.snapshot.program, rules).findings
            if {finding.location.path, *(step.location.path for step in finding.chain)} == {self._path}
        ]

    def _read(self, paths: list[str]) -> None:
        while paths:
            for path in self._documents.keys() & paths:
                self.snapshot.files.set_buffer(path, self._documents[path].text)
            self.snapshot.load(paths)
            clauses = (clause for path in paths for clause in _SUPERTYPES.findall(self._text(path)))
            paths = self._named_in(b" ".join(clauses))

    def _named_in(self, text: bytes) -> list[str]:
        return sorted(path for word in set(_WORD.findall(text)) for path in self._unread.pop(word, ()))

    def _text(self, path: str) -> bytes:
        return self.snapshot.files.read(path) or b""

"""Changes to files as a patch that `git apply` and `patch -p1` take."""

import difflib
import io
import os

from energy_ls.report.terminal import styled
from energy_ls.workspace.disk import relative

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def patch(path: str, before: bytes | None, after: bytes) -> bytes:
    name = os.fsencode(relative(path))
    if b" " in name:
        name += b"\t"  # Without it, `patch` takes what follows the space for a date.
    # To these tools only LF ends a line.
    old, new = io.BytesIO(before or b"").readlines(), io.BytesIO(after).readlines()
    lines = difflib.diff_bytes(
        difflib.unified_diff, old, new, b"/dev/null" if before is None else b"a/" + name, b"b/" + name
    )
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def patch_for_terminal(content: bytes, *, colour: bool) -> str:
    lines = (line.decode(errors="replace") for line in content.splitlines())
    return "".join(styled(line, _STYLES.get(line[:1], ""), colour) + "\n" for line in lines)

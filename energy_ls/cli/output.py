"""How every command prints: results to standard output, and all else to standard error."""

import json
import sys

from energy_ls.report.terminal import printable


def print_json(content: object) -> None:
    print(json.dumps(content, indent=2))


def warn(message: str) -> None:
    print(printable(f"energy-ls: {message}"), file=sys.stderr)


def tell_terminal(message: str) -> None:
    """Progress and confirmations, which a log or a pipe has no use for."""
    if sys.stderr.isatty():
        print(printable(message), file=sys.stderr)

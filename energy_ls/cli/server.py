"""`energy-ls server`: the language server, on standard input and output."""

import argparse
import logging
import os
import sys
from contextlib import redirect_stdout, suppress

from energy_ls.server.features import create_server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="talk over standard input and output (the default)")


def run(arguments: argparse.Namespace) -> int:
    if sys.stdin.isatty():
        print("energy-ls: waiting for an editor to speak LSP; Ctrl-D ends the server", file=sys.stderr)
    # A message passes between threads several times, and each time waits this long for a busy analysis thread.
    sys.setswitchinterval(0.0005)
    # It warns of harmless things, such as a cancellation that comes after the answer, and editors show that as errors.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    server = create_server()
    # The protocol gets the real output to itself, so that a stray `print` cannot corrupt a message.
    with suppress(BrokenPipeError), open(os.dup(sys.stdout.fileno()), "wb") as output, redirect_stdout(sys.stderr):
        server.start_io(sys.stdin.buffer, output)
    return 0 if server.was_shut_down else 1

"""Times energy-ls on a large Java project, beside tree-sitter alone, in one run.

    python benchmarks/speed.py PROJECT FILE

P is the time that tree-sitter takes to parse the project's files in one process, and F its time for FILE, which is
then edited through a real server, key by key.
"""

import argparse
import asyncio
import os
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from energy_ls.java.syntax import parse

COMMAND = [sys.executable, "-m", "energy_ls"]
TYPED = " if (count > limit) { total += step(count); }"
PLACES = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    project, file = arguments.project.resolve(), arguments.file.resolve()
    sources, edited = [path.read_bytes() for path in project.rglob("*.java")], file.read_bytes()
    whole = median_time(lambda: all(parse(source) for source in sources), 3)
    one = median_time(lambda: parse(edited), 30)
    print(f"P = {whole:.2f} s for {len(sources)} files; F = {one * 1000:.1f} ms; {os.cpu_count()} cores")

    check = [*COMMAND, "check", "--no-cache", "--exit-zero", "--format=json"]
    cold = median_time(lambda: subprocess.run(check, cwd=project, stdout=subprocess.DEVNULL, check=True), 3)
    print(f"cold check            {cold / whole:5.1f} P  {cold:.2f} s, {peak_megabytes()} MB")
    warm = warm_check_time(project, file)
    print(f"check, a file changed {warm / whole:5.1f} P  {warm:.2f} s")
    for name, times in asyncio.run(edit_through_server(project, file)).items():
        p95 = statistics.quantiles(times, n=20)[-1]
        print(f"{name:21} {p95 / one:5.1f} F  p95 {p95 * 1000:.1f} ms, median {statistics.median(times) * 1000:.1f} ms")
    print(f"peak memory           {peak_megabytes()} MB")


def warm_check_time(project: Path, file: Path) -> float:
    """On a copy of the sources, since the file has to change on disk."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(project, Path(scratch, "project"), ignore=shutil.ignore_patterns(".git"))
        changed, environment = copy / file.relative_to(project), {**os.environ, "ENERGY_LS_CACHE": scratch}

        def check() -> None:
            changed.write_bytes(changed.read_bytes().replace(b");", b"); ", 1))
            command = [*COMMAND, "check", "--exit-zero", "--format=json"]
            subprocess.run(command, cwd=copy, env=environment, stdout=subprocess.DEVNULL, check=True)

        check()
        return median_time(check, 3)


async def edit_through_server(project: Path, file: Path) -> dict[str, list[float]]:
    client, uri, text = LanguageClient("benchmark", "1"), file.as_uri(), file.read_text()
    versions, indexed = asyncio.Queue[int | None](), asyncio.Event()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
        lambda sent: sent.uri == uri and versions.put_nowait(sent.version)
    )
    client.feature(types.WINDOW_WORK_DONE_PROGRESS_CREATE)(lambda _: None)
    client.feature(types.PROGRESS)(lambda sent: sent.value["kind"] == "end" and indexed.set())
    await client.start_io(*COMMAND, "server")
    capabilities = types.ClientCapabilities(window=types.WindowClientCapabilities(work_done_progress=True))
    await client.initialize_async(types.InitializeParams(capabilities, root_uri=project.as_uri()))
    client.initialized(types.InitializedParams())
    client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "java", 0, text)))
    await indexed.wait()

    times: dict[str, list[float]] = {"edit to diagnostics": [], "hover after an edit": []}
    for version, (changed, cursor) in enumerate(typing(text), 1):
        started = time.perf_counter()
        change = types.TextDocumentContentChangeWholeDocument(changed)
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(version, uri), [change])
        )
        while await versions.get() != version:
            pass
        diagnosed = time.perf_counter()
        await client.text_document_hover_async(types.HoverParams(types.TextDocumentIdentifier(uri), cursor))
        times["edit to diagnostics"].append(diagnosed - started)
        times["hover after an edit"].append(time.perf_counter() - diagnosed)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return times


def typing(text: str) -> Iterator[tuple[str, types.Position]]:
    """The file after each key, with most of its states half-typed, at statements chosen with a fixed seed."""
    statement_ends = [found.end() for found in re.finditer(r"^(?:\t\t|        )\s*\w[^\n{}]*\);$", text, re.MULTILINE)]
    for end in random.Random(1).sample(statement_ends, PLACES):
        cursor = types.Position(text.count("\n", 0, end), end - text.rfind("\n", 0, end) - 3)
        for length in range(1, len(TYPED) + 1):
            yield text[:end] + TYPED[:length] + text[end:], cursor


def median_time(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def peak_megabytes() -> int:
    """Of the largest process that has ended so far."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024


if __name__ == "__main__":
    main()

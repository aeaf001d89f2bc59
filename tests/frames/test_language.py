"""A rehearsal computes what a virtual machine does."""

import re
from pathlib import Path

from energy_ls.frames.profiled import NO_VALUES
from energy_ls.frames.running.machine import Machine
from energy_ls.frames.running.typicals import Typicals
from tests.support import QUICK, load_snapshot, method_named, run_tool

SOURCE = Path(__file__).with_name("Programs.java")


class Unwatched:
    def watched(self, kind, method, callee):
        return callee

    def watched_creation(self, kind, create):
        return create


def test_each_program_gives_what_it_gives_in_java(tmp_path):
    names = re.findall(r"public static String (\w+)\(\)", SOURCE.read_text())
    expected = run_tool("java", QUICK, "-Duser.language=en", SOURCE, *names).decode().splitlines()
    program = load_snapshot(tmp_path, {SOURCE.name: SOURCE.read_bytes()}).program
    machine = Machine(program, [], Typicals(program, (), NO_VALUES), Unwatched(), lambda _: None)
    machine.allow(100_000)
    methods = [program.method(method_named(program, f"Programs.{name}")) for name in names]
    machine.initialise(machine.kind(methods[0].owner))
    assert [machine.linker.routine(each)(None, ()) for each in methods] == expected

from collections.abc import Iterator
from posixpath import basename

from energy_ls.core.edits import Fix
from energy_ls.core.findings import Finding, Severity
from energy_ls.core.spans import Location
from energy_ls.firmware.blocking import Blocks, blocks, firmware_bodies
from energy_ls.firmware.waste import issuing_waste
from energy_ls.ir.c_nodes import BuiltIn
from energy_ls.ir.concurrency import Task
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Node
from energy_ls.ir.statements import Block, Evaluate
from energy_ls.ir.traversal import find_all
from energy_ls.library.facts import LIBRARY
from energy_ls.program.call_graph import callers
from energy_ls.program.program import Program
from energy_ls.program.xc_target import firmware_editor
from energy_ls.rules.catalogue import rule
from energy_ls.rules.isolation import isolated

_MAX_CALLERS_UP = 2


@rule("fast-mode", severity=Severity.INFO)
def fast_mode(program: Program) -> Iterator[Finding]:
    """A thread in fast mode issues even while it waits.

    ## Why it costs energy
    A waiting thread is normally taken out of the pipeline. In fast mode it keeps its slot and retries, which answers
    an event a few cycles sooner. A thread that mostly waits then draws nearly as much as one that computes.

    The rule reports `set_core_fast_mode_on()` if the thread goes on to wait before it leaves the mode, in that
    function, in what it calls, or in its caller. Drivers of fast protocols may need the mode.

    ## Evidence
    XMOS's note AN01009 meters 25 mW less on an xcore.ai at 600 MHz when the USB thread leaves fast mode. It gives the
    thread high priority instead, which keeps its share of the slots. The [xcore.ai models](../models.md#power) are
    fitted to that figure. The XS1-L models take a slot to cost as much as an instruction.

    ## Example
    ```xc
    void relay(chanend from, chanend to) {
        set_core_fast_mode_on();
        while (1) {
            from :> int word;
            to <: word;
        }
    }
    ```

    ## Use instead
    ```xc
    void relay(chanend from, chanend to) {
        while (1) {
            from :> int word;
            to <: word;
        }
    }
    ```

    ## Fix safety
    The fix removes the call. It is unsafe: the thread wakes a few cycles later, which can break tight I/O timing.
    """
    for body in firmware_bodies(program, *LIBRARY.xcore.fast_mode_on):
        method_id = body.method.id
        with isolated(program, method_id):
            for call in find_all(body.root, BuiltIn):
                if call.name in LIBRARY.xcore.fast_mode_on and (wait := _wait_after(program, method_id, call)):
                    location = program.locate(method_id, call)
                    message = "In fast mode this thread issues even while it waits; leave it off unless timing needs it"
                    waste = issuing_waste(program, location.path, is_fast_mode=True)
                    note = f"it waits in the statement at {basename(wait.path)}:{program.line_number(wait)}"
                    yield Finding(location, message, waste=waste, fix=_removed(program, method_id, call), notes=(note,))


def _wait_after(program: Program, method_id: MethodId, call: Node, levels: int = _MAX_CALLERS_UP) -> Location | None:
    body = program.known_body(method_id)
    for parent, child in program.flow(method_id).ancestors(call):
        statements: list[Node] = list(parent.statements) if isinstance(parent, Block) else [child]
        for later in statements[statements.index(child) + 1 :]:
            if isinstance(later, Evaluate) and _leaves_fast_mode(later):
                return None
            if blocks(program, body, later) is Blocks.ON_SOME_PATH:
                return program.locate(method_id, later)
            if _leaves_fast_mode(later):
                return None
        if isinstance(parent, Task):
            return None
    waits = (_wait_after(program, *site, levels - 1) for site in (callers(program, method_id) if levels else ()))
    return next(filter(None, waits), None)


def _leaves_fast_mode(code: Node) -> bool:
    return any(each.name in LIBRARY.xcore.fast_mode_off for each in find_all(code, BuiltIn))


def _removed(program: Program, method_id: MethodId, call: BuiltIn) -> Fix | None:
    """Only for a statement of its own in a block, and not from a macro."""
    (statement, _), (block, _), *_ = program.flow(method_id).ancestors(call)
    place, around = program.locate(method_id, statement), program.locate(method_id, block)
    edits = firmware_editor(program, place.path).remove_call(place, around, call.name)
    fix = Fix("leave fast mode off", tuple(edits), safe=False, caveat="the thread wakes a few cycles later")
    return fix if edits and isinstance(block, Block) else None

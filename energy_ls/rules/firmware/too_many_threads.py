"""The rule for a `par` that starts more threads than a tile has."""

from collections.abc import Iterator

from energy_ls.core.findings import Finding, Severity
from energy_ls.core.wording import counted, some_of
from energy_ls.firmware.blocking import firmware_bodies
from energy_ls.firmware.crowding import Crowd, crowds
from energy_ls.firmware.wording import heading
from energy_ls.program.program import Program
from energy_ls.rules.catalogue import rule
from energy_ls.rules.isolation import isolated


@rule("too-many-threads", severity=Severity.ERROR)
def too_many_threads(program: Program) -> Iterator[Finding]:
    """A `par` puts more threads on a tile than it has.

    ## Why it costs energy
    The program does not link, so none of its figures hold. The usual way out is another tile, which draws its idle
    power whatever it runs. Tasks that mostly wait can share a thread for nothing.

    Every task counts, with those of the `par`s that it calls. Tasks under `[[combine]]` or on one `.core[n]` count
    once. A `[[distributable]]` task whose clients are on its tile does not count, nor does a task with no source
    that is given an interface, since it may be one.

    ## Evidence
    A tile of an XS1-L or an xcore.ai has eight threads, which is `threads` in its [model](../models.md#power).

    ## Example
    ```xc
    [[combinable]] void blink(int ticks) {
        timer t;
        unsigned due;
        t :> due;
        while (1) select { case t when timerafter(due) :> void: due += ticks; break; }
    }

    int main(void) {
        par (int i = 0; i < 9; i++) blink(100000 + i);
        return 0;
    }
    ```

    ## Use instead
    ```xc
    [[combinable]] void blink(int ticks) {
        timer t;
        unsigned due;
        t :> due;
        while (1) select { case t when timerafter(due) :> void: due += ticks; break; }
    }

    int main(void) {
        [[combine]] par (int i = 0; i < 9; i++) blink(100000 + i);
        return 0;
    }
    ```

    ## Fix safety
    If enough of the tasks are `[[combinable]]` and share no channel, the fix puts the least busy on one thread. It
    is unsafe: each then waits while another handles an event.
    """
    for body in firmware_bodies(program, "par"):
        with isolated(program, body.method.id):
            yield from (_finding(program, crowd) for crowd in crowds(program, body.method.id))


def _finding(program: Program, crowd: Crowd) -> Finding:
    names = some_of([name if copies == 1 else f"{name} × {copies}" for name, copies in crowd.tasks.items()])
    return Finding(
        heading(program, crowd.site),
        f"This puts {counted(crowd.threads, 'thread')} on {crowd.tile}, which has {crowd.limit}; "
        "combine some tasks, or move them to another tile",
        fix=crowd.fix,
        notes=(f"the tasks are {names}",),
    )

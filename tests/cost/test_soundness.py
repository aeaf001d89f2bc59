"""Generated programs are really run. The model prices only the addition in `tick()`, so a cost is a count of ticks."""

import os
import subprocess
from itertools import product

import pytest

from energy_ls.core.limits import run_deep
from energy_ls.cost.estimates import method_cost
from tests.cost.programs import CALLEES, LONE_CALLS, Generator
from tests.cost.support import load_priced
from tests.support import javac, method_named, require_tool

SEED = int(os.environ.get("SOUNDNESS_SEED", "1"))
PLAIN, LONE, TANGLED = 25, 120, int(os.environ.get("SOUNDNESS_FUNCTIONS", "50"))
FUEL = 20_000
INPUTS = [*product((-3, 0, 1, 2, 7, 12), (-1, 0, 3, 8), (0, 5))]

JAVA = """
class A {{
    static long ticks; static int g, state;
    static void tick() {{ ticks++; {stop} }}
    static boolean coin() {{ state = state * 1103515245 + 12345; return (state & 0x30000) != 0; }}
    {functions}
    {main}
}}
"""
JAVA_MAIN = """
static final Error SPENT = new Error();
public static void main(String[] arguments) {{
    StringBuilder out = new StringBuilder();
    for (int f = 0; f < {count}; f++) for (int[] input : new int[][] {{{inputs}}}) {{
        ticks = 0; g = input[2];
        try {{ switch (f) {{ {cases} }} }} catch (Error spent) {{ ticks = -1; }}
        out.append(ticks).append(' ');
    }}
    System.out.println(out);
}}
"""
C = """
{head}
static long long ticks; static int g; static unsigned state;
static void pong(int k);
static void tick(void) {{ ticks++; {stop} }}
static int coin(void) {{ state = state * 1103515245 + 12345; return (state & 0x30000) != 0; }}
{functions}
{main}
"""
C_MAIN = """
static int inputs[][3] = {{{inputs}}}, f, at;
int main(void) {{
    for (f = 0; f < {count}; f++) for (at = 0; at < sizeof inputs / sizeof *inputs; at++) {{
        int *input = inputs[at];
        ticks = 0; g = input[2];
        if (setjmp(spent)) ticks = -1; else switch (f) {{ {cases} }}
        printf("%lld ", ticks);
    }}
}}
"""


def run_java(directory, functions, parts):
    source = JAVA.format(stop=f"if (ticks > {FUEL}) throw SPENT;", functions=functions, main=JAVA_MAIN.format(**parts))
    (directory / "A.java").write_text(source)
    javac("A.java", cwd=directory)
    return subprocess.check_output([require_tool("java"), "-Xss64m", "-cp", ".", "A"], cwd=directory, timeout=120)


def run_c(directory, functions, parts):
    head = "#include <setjmp.h>\n#include <stdio.h>\nstatic jmp_buf spent;"
    stop = f"if (ticks > {FUEL}) longjmp(spent, 1);"
    (directory / "a.c").write_text(C.format(head=head, stop=stop, functions=functions, main=C_MAIN.format(**parts)))
    subprocess.run([require_tool("gcc"), "-w", "-fwrapv", "a.c"], cwd=directory, check=True)
    return subprocess.check_output([directory / "a.out"], timeout=120)


@pytest.mark.parametrize("language", ["java", "c"])
def test_real_counts_lie_between_the_bounds(language, tmp_path, tmp_path_factory):
    generator = Generator(f"{SEED} {language}")
    bodies = [*(generator.plain_nest() for _ in range(PLAIN)), *(generator.block(2 + at % 2) for at in range(TANGLED))]
    bodies += [*LONE_CALLS, *(generator.lone_loop() for _ in range(LONE))]
    functions = CALLEES + "\n".join(f"static void f{at}(int n, int m) {{ {body} }}" for at, body in enumerate(bodies))
    parts = {
        "count": len(bodies),
        "inputs": ", ".join(f"{{{n}, {m}, {g}}}" for n, m, g in INPUTS),
        "cases": " ".join(f"case {at}: f{at}(input[0], input[1]); break;" for at in range(len(bodies))),
    }
    if language == "java":
        functions = functions.replace("(void)", "()")
        files, owner = {"A.java": JAVA.format(stop="", functions=functions, main="")}, "A."
    else:
        files, owner = {"a.c": C.format(head="", stop="", functions=functions, main="")}, ""
    counts = iter(
        map(int, (run_java if language == "java" else run_c)(tmp_path_factory.mktemp("run"), functions, parts).split())
    )
    program = load_priced(tmp_path, files, {"add.long": 1}).program
    checked, faults = 0, []
    for at, body in enumerate(bodies):
        estimate = run_deep(lambda at=at: method_cost(program, method_named(program, f"{owner}f{at}")))
        for values, ticks in zip(INPUTS, [next(counts) for _ in INPUTS], strict=True):
            inputs = dict(zip("nmg", values, strict=True))
            if any(need.evaluate(lambda each, inputs=inputs: inputs[each.name]) < 0 for need in estimate.caveats.needs):
                continue
            lower = estimate.lower.at(inputs).nj
            upper = estimate.upper.at(inputs).nj if estimate.status == "bounded" else float("inf")
            is_right = upper > FUEL if ticks < 0 else lower - 1e-6 <= ticks <= upper + 1e-6
            if at < PLAIN:
                is_right = lower == pytest.approx(ticks) == upper
            checked += estimate.status == "bounded"
            if not is_right:
                faults.append((len(body), f"{lower} <= {ticks} <= {upper} at {inputs}: {body}"))
                break
    assert not faults, f"{len(faults)} faults:\n" + "\n".join(text for _, text in sorted(faults)[:6])
    assert checked > len(bodies) * len(INPUTS) / 2

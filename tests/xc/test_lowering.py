import random

import pytest

from energy_ls.ir.c_nodes import StackSlot
from energy_ls.ir.expressions import Assign, Binary, Call, Convert, FieldAccess, Local
from energy_ls.ir.traversal import find_all, walk
from energy_ls.report.cost_report import function_reports
from energy_ls.report.cost_text import function_text
from energy_ls.workspace.disk import absolute
from tests.support import REPOSITORY, load_snapshot
from tests.xc.support import body_of, errors_in, operations_in, program_of, returned

DECLARATIONS = """
typedef unsigned char octet;
typedef struct { char tag; int values[3]; short last; } record;
union either { long long wide; octet bytes[5]; };
enum { FIRST = 4, SECOND, THIRD = (FIRST) - 1 };
static const int LIMIT = SECOND * 2;
const volatile int SENSED = 1;
record table[] = {{0}, {1}};
int changing = 3;
"""


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("-7 / 2 * 10 + -7 % 2", -31),
        ("-1 < 1u", 0),
        ("0u - 1", 2**32 - 1),
        ("0xFFFFFFFF > 0", 1),
        ("1ll << 40", 2**40),
        ("(octet) -1", 255),
        ("(char) 200", 200),
        ("(int) (2.5 * 3)", 7),
        ("0b101 + 017 + '\\n'", 30),
        ("(SECOND) - 1 * 2", 3),
        ("2 * (SECOND) * (THIRD) & (LIMIT)", 10),
        ("sizeof(record) + sizeof(union either) + sizeof(long)", 32),
        ("sizeof(table) / sizeof(table[0])", 2),
        ("0 && changing", 0),
        ("changing", None),
        ("SENSED", None),
        ("1 / 0", None),
    ],
)
def test_constants_fold_as_on_the_xcore(tmp_path, expression, value):
    assert returned(program_of(tmp_path, f"{DECLARATIONS} long long f() {{ return {expression}; }}")) == value


def test_a_bracketed_variable_is_no_cast(tmp_path):
    root = body_of(program_of(tmp_path, "int f(int a, int b[]) { return (a) - (b[0]) * (a) + (g(a)) -1; }")).root
    assert [each.operator for each in find_all(root, Binary)] == ["-", "+", "-", "*"]
    assert (len(find_all(root, Call)), find_all(root, Convert)) == (1, [])


def test_comparisons_take_the_unsigned_type(tmp_path):
    (test,) = find_all(body_of(program_of(tmp_path, "int f(int i, size_t n) { return i < n; }")).root, Binary)
    assert str(test.left.type) == str(test.right.type) == "unsigned int"


@pytest.mark.parametrize(
    "statement",
    [
        "c :> n;",
        "p :> >> n;",
        "p <: >> n;",
        "p <: 0 @ n;",
        "{n, void} = two();",
        "change(n);",
        "i.get(n);",
        'asm("ldc %0, 1" : "=r"(n));',
        "crc32(n, 1, 2);",
    ],
)
def test_every_way_to_write_a_variable_is_an_assignment(tmp_path, statement):
    text = f"""
        interface source {{ void get(int &value); }};
        void change(int &value);
        void f(chanend c, port p, client interface source i, int n) {{ {statement} }}
    """
    targets = [each.target for each in find_all(body_of(program_of(tmp_path, text)).root, Assign)]
    assert [each.variable.name for each in targets if isinstance(each, Local)] == ["n"]


def test_a_variable_whose_address_is_taken_is_memory_from_its_first_use(tmp_path):
    root = body_of(program_of(tmp_path, {"a.c": "int f() { int n = 1, m = n; g(&n); return n + m; }"})).root
    assert [each.operand.variable.name for each in find_all(root, StackSlot)] == ["n"] * 3


def test_calls_and_globals_link_across_files(tmp_path):
    files = {
        "app/main.xc": '#include "api.h"\nextern int n;\nvoid f(client api i) { g(); hidden(); i.twice(); n++; }',
        "app/api.h": "typedef interface api { void once(); } api;\n"
        "extends client interface api : { static inline void twice(client api self) { self.once(); self.once(); } }",
        "app/g.c": "int n; void g() {} static void hidden() {}",
        "other/g.c": "int n; void g() {}",
    }
    program = program_of(tmp_path, files)
    root = body_of(program).root
    homes = [call.target and call.target.owner.rsplit("/", 2)[1:] for call in find_all(root, Call)]
    assert homes == [["app", "g.c"], None, ["app", "api.h"]]
    assert find_all(root, FieldAccess)[0].field.owner.endswith("app/g.c")
    assert operations_in(program)["call.interface"] == 2


@pytest.mark.parametrize(
    ("name", "text", "checks"),
    [
        ("a.xc", "int f(int a[], int i) { return a[i]; }", 1),
        ("a.xc", "int a[4]; int f() { return a[2]; }", 0),
        ("a.xc", "int f(int * unsafe a, int i) { unsafe { return a[i]; } }", 0),
        ("a.xc", "#pragma unsafe arrays\nint f(int a[], int i) { return a[i]; }", 0),
        ("a.xc", "#pragma unsafe arrays\nvoid g() {}\nint f(int a[], int i) { return a[i]; }", 1),
        ("a.c", "int f(int a[], int i) { return a[i]; }", 0),
    ],
)
def test_array_bounds_checks(tmp_path, name, text, checks):
    assert operations_in(program_of(tmp_path, {name: text})).get("array.check", 0) == checks


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("c <: 1;", {"channel.word": 1, "channel.handshake": 1, "wait.channel": 1, "traffic.channel": 1}),
        ("s <: 1ll;", {"channel.word": 2, "wait.channel": 1, "traffic.channel": 2}),
        ("s :> int x;", {"channel.word": 1, "wait.channel": 1}),
        ("t :> void;", {"timer.read": 1}),
        ("t when timerafter(9) :> void;", {"timer.read": 1, "resource.condition": 1, "wait.timer": 1}),
        ("p @ 5 <: 1;", {"port.transfer": 1, "instruction": 1, "wait.port": 1}),
        ("select { case p :> void: break; }", {"select": 1, "select.enable": 1, "wait.select": 1, "port.transfer": 1}),
        ("select { case p :> void: break; default: break; }", {"select": 1, "select.enable": 1, "port.transfer": 1}),
        ('asm("add r0, r0, 1\\n .align 4\\n here: nop; nop");', {"instruction": 3}),
    ],
)
def test_operations_of_communication(tmp_path, statement, expected):
    program = program_of(tmp_path, f"void f(chanend c, streaming chanend s, port p, timer t) {{ {statement} }}")
    plain = ("local.", "constant", "function.entry", "parameter", "jump")
    assert {name: n for name, n in operations_in(program).items() if not name.startswith(plain)} == expected


def test_old_style_definitions_have_parameters(tmp_path):
    body = body_of(program_of(tmp_path, {"a.c": "int f(a, n) short a[]; { return a[n]; }"}))
    assert [(each.name, str(each.type)) for each in body.parameters] == [("a", "short*"), ("n", "int")]


@pytest.mark.parametrize("typed", ["if (x) {", "g(1, ", "}", "select { case", "int y = ;", "for (int i = 0;"])
def test_half_typed_code_leaves_the_other_functions_whole(tmp_path, typed):
    program = program_of(tmp_path, f"int e() {{ return 1; }}\nvoid g(int x) {{\n  {typed}\n}}\nint f() {{ return 2; }}")
    assert errors_in(program) > 0
    assert (returned(program, "e"), returned(program)) == (1, 2)
    assert [body_of(program, name).broken for name in "egf"] == [False, True, False]


def test_damaged_source_never_crashes_and_spans_stay_inside(tmp_path):
    text = (REPOSITORY / "examples/level-meter/src/main.xc").read_bytes()
    snapshot, path, chooser = (
        load_snapshot(tmp_path, {"main.xc": text}),
        absolute(tmp_path / "main.xc"),
        random.Random(0),
    )
    for _ in range(30):
        start, copied = chooser.randrange(len(text)), chooser.randrange(len(text))
        damaged = text[:start] + text[copied : copied + chooser.randrange(12)] + text[start + chooser.randrange(40) :]
        snapshot.set_buffer(path, damaged)
        for report in function_reports(snapshot.program, [path]):
            function_text(report, in_detail=True)
        assert snapshot.problems() == []
        for unit in snapshot.program.outline(path).units.values():
            nodes = walk(snapshot.program.body(unit.id).root)
            assert all(0 <= node.start <= node.end <= len(unit.text) for node in nodes)


def test_a_macro_of_an_absent_header_is_a_symbol(tmp_path):
    program = program_of(tmp_path, '#include "absent.h"\nvoid f(port p) { for (int i = 0; i < PINS; i++) p <: i; }')
    assert operations_in(program, PINS=7)["port.transfer"] == 7


def test_a_select_function_waits_once_however_it_is_used(tmp_path):
    text = """
        select ready(chanend c) { case c :> int x: break; }
        void f(chanend c) { ready(c); }
        void g(chanend c) { select { case ready(c); } }
    """
    program = program_of(tmp_path, text)
    assert [operations_in(program, name)["wait.select"] for name in "fg"] == [1, 1]


def test_a_cost_that_a_header_states_holds_where_it_is_included(tmp_path):
    files = {
        "main.xc": '#include "board.h"\nint f() { return sample(3); }',
        "board.h": '#include "adc.h"',
        "adc.h": "#pragma trust sample(n) : (energy <= 90 nJ * n)\nint sample(int n);",
    }
    assert operations_in(program_of(tmp_path, files))["trusted"] == 270


@pytest.mark.parametrize("inline", ["", "static inline int twice(int x) { return 2 * x; }"])
def test_a_budget_in_a_header_is_checked_where_the_function_is_defined(tmp_path, inline):
    files = {
        "sum.h": f"#pragma check sum(count) : (count <= 999) ==> (energy <= 90 nJ)\nint sum(int n);\n{inline}",
        "sum.xc": '#include "sum.h"\n\nint sum(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }',
        "main.xc": '#include "sum.h"\nint main() { return sum(3); }',
    }
    snapshot = load_snapshot(tmp_path, files, select=["energy-budget"])
    (finding,), _ = snapshot.check()
    assert (finding.location.path, snapshot.program.line_number(finding.location)) == (f"{tmp_path}/sum.xc", 3)
    assert "broken for" in finding.message

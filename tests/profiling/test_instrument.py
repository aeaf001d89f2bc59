import json
import random
import zipfile
from pathlib import Path

import pytest

from energy_ls.core.errors import EnergyLsError
from energy_ls.measure.calibration.counting import counting_copy
from energy_ls.measure.calibration.jvm import support_source
from energy_ls.measure.profiling.plan import PLAN_FILE
from tests.profiling.support import (
    PROGRAMS,
    compiled,
    copied,
    expected_counts,
    instrumented_copy,
    output_of,
    recorded_operations,
)
from tests.support import contents, fetch_artifact, library_class_path, run_cli, write_files


@pytest.mark.parametrize(("name", "release"), [("Constructs", "8"), ("Modern", "17")])
def test_a_copy_prints_the_same_and_counts_its_lines(tmp_path, name, release):
    tree, copy = copied(name.lower(), tmp_path), tmp_path / 'a "copy" \\u0022'
    before = contents(tree)
    instrumented_copy(tree, copy)
    assert contents(tree) == before
    original = output_of(compiled(tree, "--release", release), name)
    assert output_of(compiled(copy, "--release", release), name) == original
    report = json.loads(run_cli("profile", "report", tree, "--copy", copy, "--format", "json").stdout)
    counts = {}
    for line in (line for method in report["methods"] for line in method["lines"]):
        counts[line["line"]] = max(counts.get(line["line"], 0), line["count"])
    expected = expected_counts(tree / f"{name}.java")
    assert {line: counts[line] for line in expected} == expected


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_lines_keep_their_numbers_whatever_ends_them(tmp_path, line_end):
    source = (PROGRAMS / "constructs" / "Constructs.java").read_bytes()
    write_files(tmp_path, {"clean/C.java": source, "saved/C.java": b"\xef\xbb\xbf" + source.replace(b"\n", line_end)})
    clean, saved = (instrumented_copy(tmp_path / each, tmp_path / f"{each}-copy") for each in ("clean", "saved"))
    assert (saved.routines, saved.sites) == (clean.routines, clean.sites)
    assert [each.digest for each in saved.methods] == [each.digest for each in clean.methods]
    written = (tmp_path / "saved-copy" / "C.java").read_bytes()
    assert written[3:].splitlines() == (tmp_path / "clean-copy" / "C.java").read_bytes().splitlines()
    assert written.count(line_end) == source.count(b"\n")


def test_a_variable_may_have_the_name_of_the_runtimes_package(tmp_path):
    files = {
        "Base.java": "class Base { static int energyls = 7; }",
        "Main.java": "class Main extends Base { public static void main(String[] a) { System.out.print(1); } }",
    }
    write_files(tmp_path / "tree", files)
    instrumented_copy(tmp_path / "tree", tmp_path / "copy")
    assert output_of(compiled(tmp_path / "copy"), "Main") == b"1"


def test_path_counts_agree_with_plain_block_counters(tmp_path):
    generator = RandomCode(random.Random(7))
    methods = "".join(f"static int m{at}(int x) {{ {generator.block(4)} return x; }}\n" for at in range(40))
    calls = "".join(f"sum += m{at}(i);" for at in range(40))
    source = f"""public class Mix {{ {methods}
        public static void main(String[] a) {{ int sum = 0; for (int i = 0; i < 50; i++) {{ {calls} }} }} }}"""
    plain = counting_copy({"Mix.java": source.encode()})
    driver = f"""public class Driver {{ public static void main(String[] a) {{
        Counters.hits = new long[{len(plain.operations)}]; Mix.main(a);
        System.out.println(java.util.Arrays.toString(Counters.hits)); }} }}"""
    write_files(
        tmp_path / "plain", {**plain.sources, "Counters.java": support_source("Counters.java"), "Driver.java": driver}
    )
    hits = json.loads(output_of(compiled(tmp_path / "plain"), "Driver"))
    write_files(tmp_path / "tree", {"Mix.java": source})
    plan = instrumented_copy(tmp_path / "tree", tmp_path / "copy")
    output_of(compiled(tmp_path / "copy"), "Mix")
    totals = plain.totals(dict(enumerate(hits)))
    assert totals["loop.turn"] > 1000
    assert recorded_operations(tmp_path / "copy", plan) == totals


class RandomCode:
    """Nested branches, loops and jumps, all reachable and all ending."""

    def __init__(self, generator):
        self.random, self.names = generator, iter(range(10**6))

    def block(self, depth, loops=()):
        return " ".join(self.statement(depth, loops) for _ in range(self.random.randint(1, 3)))

    def test(self):
        simple = [f"(x >> {self.random.randrange(5)}) % {self.random.randint(2, 5)} == 0" for _ in range(2)]
        return self.random.choice([simple[0], " && ".join(simple), " || ".join(simple)])

    def statement(self, depth, loops):
        n, kind = next(self.names), self.random.randrange(9 if depth else 3)

        def inner(*more):
            return self.block(depth - 1, (*loops, *more))

        match kind:
            case 0:
                return f"x = x * 31 + {n} & 0xffff;"
            case 1:
                return f"x += {self.test()} ? (int) (x * 0.5f) : x / 3;"
            case 2:
                jumps = [f"{jump} l{loop}" for loop in loops for jump in ("break", "continue")]
                return f"if ({self.test()} && x % 3 == 0) {self.random.choice([*jumps, 'return x - 1'])};"
            case 3:
                return f"if ({self.test()}) {{ {inner()} }}"
            case 4:
                return f"if ({self.test()}) {{ {inner()} }} else {{ {inner()} }}"
            case 5:
                return f"l{n}: for (int i{n} = 0; i{n} < (x & 3) && i{n} < 3; i{n}++) {{ {inner(n)} }}"
            case 6:
                return f"int i{n} = 0; l{n}: do {{ {inner(n)} }} while (++i{n} < 2);"
            case 7:
                return f"l{n}: for (int i{n} : new int[x & 1]) {{ {inner(n)} }}"
        return f"switch (x & 3) {{ case 0: {inner()} case 1: {inner()} break; case 2: {inner()} }}"


def test_a_real_library_gives_the_same_output(tmp_path):
    jar = next(Path(each) for each in library_class_path().split(":") if Path(each).name.startswith("json-"))
    artifact = f"org.json:json:{jar.parent.name}:jar:sources"
    sources = jar.with_name(f"{jar.stem}-sources.jar")
    if not sources.exists():
        fetch_artifact(artifact, tmp_path)
    tree = tmp_path / "tree"
    with zipfile.ZipFile(sources) as archive:
        archive.extractall(tree)
    driver = """
        import org.json.*;
        public class Driver {
            public static void main(String[] arguments) throws Exception {
                String[] texts = {"{a: [1, 2.5e3, 0x1f, null], 'b': {c: 'é\\\\n<'}}", "{a: [1,", "{a 1}"};
                for (String text : texts) {
                    try {
                        JSONObject read = new JSONObject(text);
                        System.out.println(read.toString(2) + XML.toJSONObject(XML.toString(read, "root")));
                    } catch (JSONException failure) {
                        failure.printStackTrace(System.out);
                    }
                }
                System.out.println(CDL.toString(CDL.toJSONArray("x, y\\n1, 'two, three'\\n")));
            }
        }"""
    write_files(tree, {"Driver.java": driver})
    plan = instrumented_copy(tree, tmp_path / "copy")
    original = output_of(compiled(tree), "Driver")
    assert b"JSONTokener.java:" in original
    assert output_of(compiled(tmp_path / "copy"), "Driver") == original
    assert len(plan.methods) > 150


def test_the_runtime_needs_only_what_android_has(tmp_path):
    write_files(tmp_path / "tree", {"A.java": "class A { int f(int n) { return n > 0 ? 1 : 2; } }"})
    instrumented_copy(tmp_path / "tree", tmp_path / "copy")
    android = next(each for each in library_class_path().split(":") if Path(each).name.startswith("android-"))
    assert (
        compiled(tmp_path / "copy", "--release", "8", "-Xlint:all,-options,-path", "-Werror", "-cp", android)
        / "A.class"
    ).exists()
    imported = [
        line for line in (tmp_path / "copy/energyls/Probe.java").read_text().splitlines() if line.startswith("import")
    ]
    assert all(
        line.startswith(("import java.io.", "import java.util.", "import java.lang.reflect.")) for line in imported
    )


def test_the_copy_has_all_that_a_build_needs_and_one_runtime(tmp_path):
    files = {
        "settings.gradle": "include 'core', 'desktop'",
        "core/src/main/java/a/b/A.java": "package a.b; class A { void f() {} }",
        "core/build/Old.class": b"",
        "desktop/src/B.java": "class B { void f() {} }",
        "desktop/src/C.java": "class C { void f( { } void g() { int = ; } }",
        "assets/sky.png": b"\x89PNG",
    }
    write_files(tmp_path, files)
    (tmp_path / "desktop/src/Linked.java").symlink_to(tmp_path / "desktop/src/B.java")
    for _ in range(2):
        result = run_cli("profile", "instrument", cwd=tmp_path)
    assert "is not profiled: it has a syntax error" in result.stderr
    copy = tmp_path / ".energy-ls" / "instrumented"
    added = {PLAN_FILE, "core/src/main/java/energyls/Probe.java", "desktop/src/Linked.java"}
    assert set(contents(copy)) == {*files, *added} - {"core/build/Old.class"}
    assert (tmp_path / "desktop/src/B.java").read_text() == files["desktop/src/B.java"]


@pytest.mark.parametrize(("copy", "cause"), [("tree", "original"), (".", "original"), ("tree/src", "not empty")])
def test_a_copy_never_replaces_other_files(tmp_path, copy, cause):
    write_files(tmp_path / "tree", {"src/A.java": "class A { void f() {} }"})
    before = contents(tmp_path)
    with pytest.raises(EnergyLsError, match=cause):
        instrumented_copy(tmp_path / "tree", tmp_path / copy)
    assert contents(tmp_path) == before

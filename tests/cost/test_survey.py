"""A whole project is costed in bounded memory, and a fault in one method costs that method alone."""

import json
import os
import sys

import pytest

from energy_ls.cli.main import main
from energy_ls.cost.values.execution import Execution
from energy_ls.report.cost_report import FunctionReport
from tests.support import REPOSITORY, write_files

FILES = {
    "A.java": """
        class A {
            int caller(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += B.faulty(n); return sum; }
            int apart(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }
        }""",
    "B.java": "class B { static int faulty(int n) { while (n > 0) n--; return n; } }",
}


def costs(capsys, *arguments):
    status = main(["cost", "--format", "json", *map(str, arguments)])
    output, errors = capsys.readouterr()
    return status, {each["name"]: each for each in json.loads(output)["functions"]}, errors


@pytest.fixture
def failing_analysis(tmp_path, monkeypatch):
    write_files(tmp_path, FILES)
    run = Execution.run

    def failing(self, *arguments):
        return 1 / 0 if self.memory.body.method.name == "faulty" else run(self, *arguments)

    monkeypatch.setattr(Execution, "run", failing)


@pytest.mark.usefixtures("failing_analysis")
@pytest.mark.parametrize("most_results", [0, 10**6])
def test_a_fault_in_a_callee_is_an_unknown_to_its_callers(tmp_path, monkeypatch, capsys, most_results):
    monkeypatch.setattr("energy_ls.report.cost_survey.MOST_RESULTS", most_results)
    status, functions, errors = costs(capsys, tmp_path / "A.java")
    assert status == 2
    assert "B.java: internal error in B.faulty: ZeroDivisionError" in errors
    assert (functions["A.apart"]["status"], functions["A.caller"]["status"]) == ("bounded", "unknown")
    assert "an internal error in B.faulty" in functions["A.caller"]["unknown"][0]["reason"]


@pytest.mark.usefixtures("failing_analysis")
def test_a_method_that_fails_is_listed_as_unknown(tmp_path, capsys):
    assert main(["cost", str(tmp_path)]) == 2
    assert "B.faulty(int) cost unknown\n  line 1: its analysis failed" in capsys.readouterr().out


@pytest.mark.parametrize("format_", ["text", "json", "html"])
def test_a_fault_in_reporting_leaves_the_other_functions(tmp_path, monkeypatch, capsys, format_):
    write_files(tmp_path, FILES)
    monkeypatch.setattr(FunctionReport, "signature", property(lambda self: 1 / 0 if self.name == "A.caller" else "()"))
    assert main(["cost", "--format", format_, str(tmp_path)]) == 2
    output, errors = capsys.readouterr()
    assert ("A.apart" in output, "B.faulty" in output, "A.caller" in output) == (True, True, False)
    assert errors.count("internal error in A.caller") == 1


def test_forgetting_changes_no_result(monkeypatch, capsys):
    remembering = costs(capsys, REPOSITORY / "examples")
    monkeypatch.setattr("energy_ls.report.cost_survey.MOST_RESULTS", 0)
    monkeypatch.setattr("energy_ls.cost.values.methods._VALUES_KEPT", 1)
    assert len(remembering[1]) > 10
    assert costs(capsys, REPOSITORY / "examples") == remembering


def test_a_project_that_declares_java_lang_costs_what_any_other_does(tmp_path, capsys):
    user = """
        class A {
            int size(CharSequence text) { return 1; }
            int size(int number) { return 2; }
            Object f(String name, Integer count, Object any) { return size("a") + name + (count + 1) + any.hashCode(); }
            public int hashCode() { return size(1) * 31; }
        }"""
    platform = {
        "java/lang/Object.java": "package java.lang; public class Object {}",
        "java/lang/CharSequence.java": "package java.lang; public interface CharSequence { int length(); }",
        "java/lang/Integer.java": "package java.lang; public final class Integer {}",
        "java/lang/String.java": """package java.lang;
            public final class String { byte[] value; int of(String other) { return other.value.length; } }""",
    }
    write_files(tmp_path, {"A.java": user})
    plain = costs(capsys, tmp_path)[1]
    write_files(tmp_path, platform)
    with_platform = costs(capsys, tmp_path)[1]
    assert with_platform["A.f"] == plain["A.f"]
    assert with_platform["String.of"]["blocks"][0]["operations"] == {"array.length": 1, "field.read": 1}


@pytest.fixture
def two_processes(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("only Linux forks")
    monkeypatch.setattr("energy_ls.cli.cost.usable_processes", lambda: 2)
    monkeypatch.setattr("energy_ls.report.cost_survey.FILES_WORTH_PROCESSES", 2)
    monkeypatch.setattr("energy_ls.report.cost_survey._FILES_PER_TASK", 1)


@pytest.mark.usefixtures("failing_analysis")
def test_two_processes_give_the_results_and_the_failures_of_one(tmp_path, capsys, request):
    alone = costs(capsys, tmp_path)
    request.getfixturevalue("two_processes")
    assert costs(capsys, tmp_path) == alone


@pytest.mark.usefixtures("two_processes")
def test_the_work_of_a_process_that_dies_is_done_by_the_first(tmp_path, monkeypatch, capsys):
    write_files(tmp_path, FILES)
    first = os.getpid()
    monkeypatch.setattr(FunctionReport, "signature", property(lambda _: "()" if os.getpid() == first else os._exit(1)))
    status, functions, _ = costs(capsys, tmp_path)
    assert (status, sorted(functions)) == (0, ["A.apart", "A.caller", "B.faulty"])

import pytest

from energy_ls.core.queries import CycleError, Database, Inputs, Interrupted, query


class Sheet:
    def __init__(self):
        self.database = Database()
        self.values = {}
        self.cells = Inputs(self.database, "cells", lambda key: self.values.get(key, 0))
        self.runs = []

    def set(self, key, value):
        self.values[key] = value
        self.cells.reload(key)

    @query
    def parity(self, key):
        self.runs.append("parity")
        return self.cells[key] % 2

    @query
    def label(self, key):
        self.runs.append("label")
        return "odd" if self.parity(key) else "even"

    @query
    def inverse(self, key):
        return 1 / self.cells[key]

    @query
    def inverse_or_none(self, key):
        try:
            return self.inverse(key)
        except ZeroDivisionError:
            return None

    @query
    def circular(self):
        return self.circular()


def test_an_equal_result_stops_a_change():
    sheet = Sheet()
    assert sheet.label("a") == "even"
    sheet.runs.clear()
    sheet.set("a", 2)
    sheet.set("other", 1)
    assert (sheet.label("a"), sheet.runs) == ("even", ["parity"])
    sheet.set("a", 3)
    assert (sheet.label("a"), sheet.runs) == ("odd", ["parity", "parity", "label"])


def test_interrupted_work_is_taken_up_again():
    sheet = Sheet()
    sheet.label("a")
    sheet.set("a", 1)

    def interrupt_label():
        if sheet.runs[-1] == "parity" and len(sheet.runs) > 2:
            raise Interrupted

    sheet.database.checkpoint = interrupt_label
    with pytest.raises(Interrupted):
        sheet.label("a")
    sheet.database.checkpoint = None
    assert sheet.label("a") == "odd"


def test_a_handled_failure_follows_its_cause():
    sheet = Sheet()
    for value, expected in [(0, None), (2, 0.5), (0, None), (4, 0.25)]:
        sheet.set("a", value)
        assert sheet.inverse_or_none("a") == expected


def test_a_cycle_is_an_error():
    with pytest.raises(CycleError):
        Sheet().circular()


def test_results_that_stay_stale_are_forgotten():
    sheet = Sheet()
    for key in range(10_000):
        sheet.label(key)
        sheet.set(key, 1)
        assert sheet.label("kept") == "even"
        sheet.database.forget_disused()
    assert sum(map(len, sheet.database.results.values())) < 9_000
    assert sheet.runs.count("label") == 10_001
    assert sheet.label(0) == "odd"


def test_a_result_that_still_holds_outlives_its_disuse():
    sheet = Sheet()
    sheet.label("kept")
    for value in range(5_000):
        sheet.set("typed", value)
        sheet.label("typed")
        sheet.database.forget_disused()
    sheet.runs.clear()
    assert sheet.label("kept") == "even"
    assert not sheet.runs

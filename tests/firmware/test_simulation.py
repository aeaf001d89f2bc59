"""Rates, loads and deadlines against a cycle-level simulation of seeded random task graphs."""

import pytest

from benchmarks.firmware.comparison import compared
from benchmarks.firmware.graphs import random_graph


@pytest.mark.parametrize("seed", range(24))
def test_rates_loads_and_deadlines_agree_with_the_simulation(tmp_path, seed):
    for task in compared(tmp_path, random_graph(seed, most_tasks=8), turns=24):
        assert task.rate_error <= 0.05, task
        assert task.load_error <= 0.05, task
        assert task.verdict in (None, task.is_on_time), task


def test_a_decimating_task_works_while_its_overloaded_receiver_does(tmp_path):
    for task in compared(tmp_path, random_graph(1022), turns=12):
        assert max(task.rate_error, task.load_error) <= 0.05, task


@pytest.mark.parametrize("seed", [1081, 1107], ids=["a queue at a server", "tasks that wake together"])
def test_tasks_that_hold_each_other_up_are_slower_than_their_loads_suggest(tmp_path, seed):
    for task in compared(tmp_path, random_graph(seed), turns=24):
        assert max(task.rate_error, task.load_error) <= 0.05, task

"""Lets an answer leave out the parts that would make it late."""

from collections.abc import Callable
from math import inf
from time import perf_counter
from typing import ParamSpec, TypeVar

from energy_ls.core.queries import Database, Interrupted

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _OutOfTime(Interrupted):
    pass


class Deadline:
    """`at` is a reading of `perf_counter`. What is cached can still be had after it."""

    def __init__(self, database: Database, at: float = inf) -> None:
        self.was_missed = False
        self._database = database
        self._at = at

    def attempt(
        self, work: Callable[Arguments, Result], *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> Result | None:
        """None if time ran out. The queries that were finished stay cached."""
        usual = self._database.checkpoint

        def checkpoint() -> None:
            if usual:
                usual()
            if perf_counter() > self._at:
                raise _OutOfTime

        self._database.checkpoint = checkpoint
        try:
            return work(*arguments, **named)
        except _OutOfTime:
            self.was_missed = True
            return None
        finally:
            self._database.checkpoint = usual

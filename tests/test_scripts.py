"""Benchmarks and tools are run by hand, so a renamed function would break them unnoticed."""

from importlib import import_module

import pytest

from tests.support import REPOSITORY

SCRIPTS = sorted(each for folder in ("benchmarks", "tools") for each in (REPOSITORY / folder).rglob("*.py"))
MODULES = [".".join(each.relative_to(REPOSITORY).with_suffix("").parts) for each in SCRIPTS if each.stem != "__main__"]


@pytest.mark.parametrize("name", MODULES)
def test_a_script_can_be_imported_and_says_what_it_is(name):
    assert import_module(name).__doc__

"""Seeded damage to good input. `FUZZ_TIMES=100 pytest tests/fuzz` runs a hundred times as many, and other ones."""

import json
import os
import re
from contextlib import contextmanager
from copy import deepcopy
from functools import reduce
from operator import getitem
from random import Random

from tests.stored.samples import leaves

TIMES = int(os.environ.get("FUZZ_TIMES", "1"))

_NUMBERS = [
    b"0",
    b"-1",
    b"1",
    b"7",
    b"0.5",
    b"1e-320",
    b"1e29",
    b"1e308",
    b"1e999",
    b"nan",
    b"inf",
    b"9" * 18,
    b"9" * 5000,
]
_PIECES = [
    *(bytes([each]) for each in b"\0\n\r\t \"'\\,;:.()[]{}#-=\xff"),
    *(each.encode() for each in "²٣\ufeff\u2028"),
]
_VALUES = [
    None,
    True,
    "",
    "x",
    "\ud800",
    "\0",
    "<b>",
    [],
    {},
    [[]],
    -1,
    0,
    1,
    2,
    3,
    0.5,
    1e-320,
    1e29,
    1e308,
    10**18,
    10**400,
]
_VALUES += float("nan"), float("inf")


def chances(count):
    return (Random(f"{TIMES} {number}") for number in range(count * TIMES))


def damaged(sample, chance):
    for _ in range(chance.choice((1, 1, 2, 4))):
        at, lines = chance.randint(0, len(sample)), sample.splitlines(keepends=True) or [b""]
        line = chance.randrange(len(lines))
        match chance.randrange(8):
            case 0:
                sample = sample[:at] + chance.choice(_PIECES) + sample[at + chance.randrange(2) :]
            case 1:
                sample = sample[:at] + sample[at + chance.choice((1, 1, 4, 30, len(sample))) :]
            case 2:
                sample = sample[:at] + chance.randbytes(1) + sample[at + 1 :]
            case 3:
                sample = b"".join([*lines[:line], chance.choice(lines), *lines[line + chance.randrange(2) :]])
            case 4:
                sample = b"".join(lines[:line] + lines[line + 1 :])
            case _:
                numbers = [each.span() for each in re.finditer(rb"\d[\d.]*", sample)]
                start, end = chance.choice(numbers or [(at, at)])
                sample = sample[:start] + chance.choice(_NUMBERS) + sample[end:]
    return sample


def damaged_json(sample, chance):
    """Mostly still JSON, so that the damage gets past the first check."""
    if chance.random() < 0.1:
        return damaged(sample, chance)
    content = json.loads(sample)
    *way, key = chance.choice(
        [*dict.fromkeys(path[:end] for path, _ in leaves(content) for end in (1, 2, 3, 4, 5, 99))]
    )
    holder = reduce(getitem, way, content)
    if chance.random() < 0.2:
        del holder[key]
    else:
        holder[key] = deepcopy(chance.choice(_VALUES))
    return json.dumps(content).encode()


def wild_formula(chance, depth=3):
    """Well formed, but with no regard for sense or size."""
    if not depth:
        return chance.choice(["n", "n", "0", "1", "2", "12", "0.5", "1e99", "1e-99", "9" * 200])
    forms = ["{} + {}", "{} - {}", "{} * {}", "{} / {}", "({}) ^ ({})", "2 ^ {}", "-{}", "log2({})", "min({}, {})"]
    return chance.choice(forms).format(*(wild_formula(chance, chance.randrange(depth)) for _ in range(2)))


@contextmanager
def trying(content):
    try:
        yield
    except BaseException as failure:
        failure.add_note(f"The input was {content!r:.6000}")
        raise

"""The pages of the manual, cut into their fenced blocks and their spans of code."""

import re
from typing import NamedTuple

import pytest

from tests.support import REPOSITORY
from tools.generate_docs import generated_files

PAGES = [REPOSITORY / "README.md", REPOSITORY / "examples/gems/README.md", *sorted(REPOSITORY.glob("docs/**/*.md"))]
WRITTEN_PAGES = [each for each in PAGES if each not in generated_files()]

_BLOCK = re.compile(r"^( *)```(\w*)(.*)\n((?s:.*?))^\1```$", re.MULTILINE)


class Block(NamedTuple):
    """`flags` are the words after the language. A `title="name"` among them makes the block a file of that name."""

    language: str
    flags: str
    text: str
    heading: str

    @property
    def title(self):
        found = re.search(r'title="([^"]+)"', self.flags)
        return found and found[1]


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(REPOSITORY).as_posix())


def blocks_in(markdown):
    return [
        Block(found[2], found[3], found[4], ["", *headings_in(markdown[: found.start()])][-1])
        for found in _BLOCK.finditer(markdown)
    ]


def headings_in(markdown):
    return re.findall(r"^#+ (.+)", prose_of(markdown), re.MULTILINE)


def prose_of(markdown):
    return _BLOCK.sub("", markdown)


def spans_in(markdown):
    return [" ".join(each.split()) for each in re.findall(r"`([^`]+)`", prose_of(markdown))]

"""What the rest of the product asks of the xCORE's tools: the target of a build, assembly, macros, and edits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from energy_ls.core.edits import Edit
from energy_ls.core.spans import Location, Spanned
from energy_ls.ir.outline import Annotation

MODULE_BUILD_FILES = ("module_build_info", "lib_build_info.cmake")
BUILD_FILES = ("Makefile", "CMakeLists.txt", *MODULE_BUILD_FILES)


class Family(NamedTuple):
    title: str
    names: Sequence[str]
    model: str
    macro: str
    mhz: float
    differs: str = ""


class Target(NamedTuple):
    """`family` is None for a board that is not known and has no `.xn` file. `tiles` are those of the `.xn` file."""

    name: str
    build_file: str
    family: Family | None
    mhz: float | None
    tiles: tuple[str, ...]
    is_optimised: bool

    @property
    def model(self) -> str | None:
        return f"{self.family.model}-o{2 if self.is_optimised else 0}" if self.family else None


class CountedLoop(NamedTuple):
    """The operations of its longest turn. `again` is how often it goes round, if no formula of `needs` is negative.

    Those are formulas as the library's data writes them, in which a to d are the arguments.
    """

    turn: tuple[str, ...]
    again: str
    needs: tuple[str, ...] = ()


class Routine(NamedTuple):
    """The operations of its shortest and longest paths, with one turn of each loop.

    With an `obstacle`, such as "calls another routine", they are empty. If that is a main loop, which waits for a
    transfer on every turn, `main_turn` is its longest.
    """

    shortest: tuple[str, ...] = ()
    longest: tuple[str, ...] = ()
    loops: tuple[CountedLoop, ...] = ()
    obstacle: str = ""
    main_turn: tuple[str, ...] = ()


class FirmwareEditor(Protocol):
    """Gives edits of one file, or none where the code is not written out plainly, as when it comes from a macro."""

    def remove_call(self, statement: Spanned, block: Spanned, function: str) -> list[Edit]:
        """Of a function that takes no arguments."""

    def remove_default(self, case: Spanned) -> list[Edit]: ...

    def block_on_input(self, loop: Spanned, statement: Spanned, wait: "Wait", *, tests_first: bool) -> list[Edit]:
        """Replace a loop, whose one statement is an input, by an input that waits."""

    def is_plain_call(self, statement: Spanned, function: str) -> bool: ...

    def divide_clock_before(self, statement: Spanned, divider: int) -> list[Edit]:
        """Make a block of a task's statement, which first divides the clock of the tile that it runs on."""

    def divide_clock_in(self, body: Spanned, divider: int) -> list[Edit]:
        """The same at the start of a function's body."""

    def place_on_core(self, tile_index: Spanned, core: int) -> list[Edit]: ...

    def combine(self, tasks: Sequence[Spanned]) -> list[Edit]:
        """Gather tasks of one `par` where the first stands."""

    def stepping_by(self, counter: str, sign: str, stride: int) -> bytes: ...


class Wait(NamedTuple):
    """An input from `resource` into a variable, once a condition of the vendor's library holds for an `argument`."""

    resource: Spanned
    variable: str
    condition: str
    argument: bytes


class Toolchain(Protocol):
    """It reads through the project's `Files`, so a query that asks it is redone when they change."""

    def target(self, directory: str) -> Target | None:
        """What the nearest build names. A library's own build names nothing."""

    def routines(self, usual: Target | None, *, is_flat: bool) -> Iterator[tuple[str, Routine]]:
        """Those of the assembly files, by name. `usual` stands in where a file's build names no target."""

    def comment_annotations(self, path: str) -> Sequence[Annotation]:
        """Also of a header with no functions, whose outline is empty."""

    def macro_values(self, name: str, paths: Iterable[str], main: str) -> list[Location]:
        """Where these files, and the build of the file `main`, give a value to a macro that has no parameters."""

    def editor(self, path: str, source: bytes) -> FirmwareEditor: ...


def usual_model(targets: Iterable[Target]) -> str | None:
    """One model prices a whole project, since its applications share their libraries: that of most of its builds."""
    models = Counter(sorted(each.model for each in targets if each.model))
    return models.most_common(1)[0][0] if models else None

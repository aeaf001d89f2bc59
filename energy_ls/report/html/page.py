"""What the page shows, as plain data, and its rendering. Every string is escaped by the template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from energy_ls.core.energy import format_energy
from energy_ls.core.wording import percent
from energy_ls.report.html.listing import SourceLine
from energy_ls.report.html.plot import Plot, draw

_MOST_OPERATIONS = 7
_LEAST_SHARE = 0.005


class Remark(NamedTuple):
    """`kind` is "unknown", "assumes", "holds", "broken" or "undecided"."""

    kind: str
    text: str


class Share(NamedTuple):
    name: str
    nj: float
    fraction: float


@dataclass(frozen=True, slots=True)
class Function:
    """`nj` ranks it and sizes its bar; `label` is its cost in words; `operations` maps an operation to its energy."""

    name: str
    signature: str
    place: str
    nj: float
    label: str
    source: Sequence[SourceLine]
    operations: Mapping[str, float]
    facts: Sequence[tuple[str, str]] = ()
    remarks: Sequence[Remark] = ()
    plot: Plot | None = None
    line_anchors: Mapping[int, str] = field(default_factory=dict)

    @property
    def breakdown(self) -> list[Share]:
        """The costliest operations, and the rest as one."""
        ranked = sorted(((nj, name) for name, nj in self.operations.items() if nj > 0), key=lambda each: -each[0])
        total = sum(nj for nj, _ in ranked)
        shown = min(sum(nj >= total * _LEAST_SHARE for nj, _ in ranked), _MOST_OPERATIONS - 1)
        if len(rest := ranked[shown:]) > 1:
            ranked[shown:] = [(sum(nj for nj, _ in rest), f"{len(rest)} others")]
        return [Share(name, nj, nj / total) for nj, name in ranked]

    @property
    def remarks_by_kind(self) -> dict[str, list[str]]:
        return {each.kind: [text for kind, text in self.remarks if kind == each.kind] for each in self.remarks}

    @property
    def flag(self) -> str:
        """The gravest kind of remark, which the list of hot spots shows."""
        kinds = {each.kind for each in self.remarks}
        return next((each for each in ("broken", "undecided", "unknown") if each in kinds), "")


class Group(NamedTuple):
    """Functions whose figures can be compared, costliest first."""

    title: str
    functions: Sequence[Function]


class Spot(NamedTuple):
    """A hot spot of a typical frame. `anchor` is that of its costliest line, if the page shows that."""

    name: str
    nj: float
    figure: str
    label: str
    anchor: str


class Page(NamedTuple):
    """`basis` says where the figures come from, a sentence each; `footnotes` how to read them."""

    title: str
    basis: Sequence[str]
    groups: Sequence[Group]
    footnotes: Sequence[str] = ()
    spots: Sequence[Spot] = ()


def template_environment() -> Environment:
    return Environment(
        loader=PackageLoader("energy_ls.report.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render_page(page: Page) -> str:
    environment = template_environment()
    environment.filters |= {"energy": format_energy, "percent": percent, "drawing": draw}
    shown = page._replace(groups=[each for each in page.groups if each.functions])
    # A file name that is not UTF-8 holds surrogates, which could not be written out.
    return environment.get_template("page.html").render(page=shown).encode(errors="replace").decode()

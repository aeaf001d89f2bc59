"""What the editor shows for the code under the pointer."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from posixpath import basename
from typing import NamedTuple, TypeVar

from energy_ls.analysis.callbacks import is_frame_callback
from energy_ls.core.deadlines import Deadline
from energy_ls.core.energy import format_energy, two_digits
from energy_ls.core.platforms import Platform
from energy_ls.core.spans import Span, Spanned, contains
from energy_ls.core.wording import capitalised, first_of, listed, some_of
from energy_ls.cost.assumptions import particular_assumptions
from energy_ls.cost.estimates import Estimate, loop_cost, method_cost, node_cost
from energy_ls.cost.facts.reach import is_tractable
from energy_ls.cost.frame_power import is_frame_code, power_words
from energy_ls.cost.own_work import own_work
from energy_ls.cost.steps import steps_of
from energy_ls.cost.values.methods import NO_OVERFLOW
from energy_ls.cost.work.amounts import NOTHING, added
from energy_ls.cost.work.bounds import TYPICAL_SIZE, Bound
from energy_ls.cost.work.caveats import GapKind
from energy_ls.cost.work.prices import TEXTURE, prices, vocabulary
from energy_ls.firmware.waiting import budgets_with_waiting, headline, with_waiting
from energy_ls.games.animation.hover import ScreenReport, what_keeps_awake
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, Call, Expression, Lambda, Local, Node, is_implied_conversion
from energy_ls.ir.operations import without_package
from energy_ls.ir.statements import Block, Body, Case, Catch, Evaluate, ForEach, Loop, Statement
from energy_ls.ir.traversal import nodes_at
from energy_ls.program.program import Program
from energy_ls.report.frames_report import ScreenReport as FrameReport
from energy_ls.report.frames_views import screen_hover, screens_in, share_hover
from energy_ls.report.markdown import code, escaped, with_code
from energy_ls.report.power_views import power_notes
from energy_ls.report.rehearsed import NO_FRAMES, Rehearsed
from energy_ls.report.xc_notes import notes, target_notes

Part = TypeVar("Part")

_CHEAPEST_PATH = "its cheapest path"
_EACH_FRAME = "whether it runs on every frame"
_POWER = "its rate and power"
_SCREEN = "whether it draws a screen"
_SHARE = "its share of the method"
_TIMING = "its timing"
_NOT_REHEARSED = "Its typical frame is being worked out."
_WORST_CASE = "Worst case of this method, without presenting:  \n"
_SHOWN = 3
_SHOWN_CAUSES = 5


class Hover(NamedTuple):
    markdown: str
    span: Span


def hover_at(
    program: Program, path: str, offset: int, deadline: Deadline | None = None, rehearsed: Rehearsed | None = NO_FRAMES
) -> Hover | None:
    """Parts that miss the deadline are named and left out. None for `rehearsed` is not ready."""
    parts = _Parts(deadline or Deadline(program.database), rehearsed or NO_FRAMES)
    hover = _cost_hover(program, path, offset, parts)
    name = _name_at(program, path, offset)
    frame = _frame_text(program, path, offset, parts.rehearsed)
    screen = parts.attempt(_SCREEN, what_keeps_awake, program, path, offset) if name else None
    if screen and rehearsed is None:
        frame = _NOT_REHEARSED
    if (frame or screen) and (span := name or (hover and hover.span)):
        bound = hover and f"{_WORST_CASE * bool(frame)}{hover.markdown}"
        sections = [frame, screen and _screen_text(program, screen), bound]
        hover = Hover("\n\n---\n\n".join(filter(None, sections)), span)
    if hover and parts.missing:
        note = f"Still working out {some_of(parts.missing)}. Hover again to wait for it."
        return hover._replace(markdown=f"{hover.markdown}\n\n{note}")
    return hover


class _Parts:
    """Keeps the names of the parts that missed the deadline."""

    def __init__(self, deadline: Deadline, rehearsed: Rehearsed) -> None:
        self.deadline = deadline
        self.rehearsed = rehearsed
        self.missing: list[str] = []

    def attempt(self, name: str, work: Callable[..., Part], *arguments: object) -> Part | None:
        done = self.deadline.attempt(lambda: [work(*arguments)])
        if done is None and name not in self.missing:
            self.missing.append(name)
        return done[0] if done else None

    def lines(self, name: str, work: Callable[..., list[str]], *arguments: object) -> list[str]:
        return self.attempt(name, work, *arguments) or []


def _name_at(program: Program, path: str, offset: int) -> Span | None:
    outline = program.outline(path)
    if outline is None:
        return None
    names = (*outline.type_names.values(), *((each.name_start, each.name_end) for each in outline.places.values()))
    return next((Span(start, end) for start, end in names if start <= offset <= end), None)


def _frame_text(program: Program, path: str, offset: int, rehearsed: Rehearsed) -> str:
    """For the name of a screen, or the head of a method that stands for a whole frame."""
    screens: Sequence[FrameReport] = [
        report for name, report in screens_in(program, rehearsed, path) if name.start <= offset <= name.end
    ]
    found = program.method_at(path, offset)
    if found and not screens and (body := program.body(found[0])) and found[1] < body.root.start:
        screens = rehearsed.entries.get(found[0], ())
    return screen_hover(screens) if screens else ""


def _screen_text(program: Program, screen: ScreenReport) -> str:
    causes = [
        f"{with_code(words)} ({escaped(basename(at.path))}:{program.line_number(at)})" for at, words in screen.causes
    ]
    return "\n- ".join([with_code(screen.summary), *first_of(causes, _SHOWN_CAUSES)])


def _cost_hover(program: Program, path: str, offset: int, parts: _Parts) -> Hover | None:
    found = program.method_at(path, offset)
    body = program.body(found[0]) if found else None
    if found is None or body is None:
        return None
    method_id, inner = found
    around = nodes_at(body.root, inner)
    node = _subject(body, around)
    if node is None:
        _, place = program.place_of(method_id)
        is_on_name = place.name_start <= offset < place.name_end
        span = Span(place.name_start, place.name_end) if is_on_name else Span(place.start, place.end)
        text = _method_text(program, body, parts) or _own_work_text(program, body, body.root, "method", parts)
        return Hover("  \n".join([*share_hover(program, parts.rehearsed, method_id, None), text]), span)
    location = program.locate(method_id, node)
    is_in_lambda = any(isinstance(each, Lambda) and each is not node for each in around[: around.index(node)])
    text = _node_text(program, body, node, is_in_lambda, parts) or _own_work_text(
        program, body, node, _kind(node), parts
    )
    typical = share_hover(program, parts.rehearsed, method_id, node) if isinstance(node, Statement | Call) else []
    return Hover("  \n".join([*typical, text]), Span(location.start, location.end))


def _subject(body: Body, around: list[Node]) -> Node | None:
    """The innermost node that does something. None stands for the method."""
    performs = vocabulary(body.platform).operations_of
    for parent, node in reversed(list(pairwise(around))):
        if isinstance(node, Case | Catch):
            continue
        is_implied = is_implied_conversion(node)
        is_stored = isinstance(parent, Assign) and node is parent.target
        if isinstance(node, Statement) or (performs(node) and not (is_implied or is_stored or isinstance(node, Local))):
            return parent if isinstance(parent, Evaluate) else node
    return None


def _kind(node: Node) -> str:
    if isinstance(node, Loop | ForEach):
        return "loop"
    return "expression" if isinstance(node, Expression) else "block" if isinstance(node, Block) else "statement"


def _method_text(program: Program, body: Body, parts: _Parts) -> str | None:
    """None if its figure is not ready in time."""
    method_id = body.method.id
    estimate = parts.deadline.attempt(method_cost, program, method_id)
    shown = parts.deadline.attempt(headline, program, method_id, estimate) if estimate else None
    if estimate is None or shown is None:
        return None
    lines = [f"**{escaped(shown.label)}** of {code(program.name_of(method_id))}"]
    lines += parts.lines(_CHEAPEST_PATH, _range, program, method_id, shown)
    if not parts.rehearsed.screens:
        lines += parts.lines(_EACH_FRAME, _frame_lines, program, method_id, estimate, estimate.upper)
    budgets = parts.attempt("any budgets", budgets_with_waiting, program, method_id) or ()
    lines += [escaped(capitalised(each.text)) for each in budgets]
    lines += map(escaped, parts.lines(_TIMING, notes, program, method_id, None, estimate))
    if body.platform is Platform.XCORE:
        lines += map(with_code, parts.lines(_POWER, power_notes, program, method_id, None, estimate))
    lines += map(escaped, parts.lines(_TIMING, target_notes, program, method_id))
    return _finished(program, body, with_waiting(program, method_id, estimate), lines, parts)


def _node_text(program: Program, body: Body, node: Node, is_in_lambda: bool, parts: _Parts) -> str | None:
    """None if its figure is not ready in time."""
    method_id = body.method.id
    figure = parts.deadline.attempt(_node_figure, program, method_id, node)
    if figure is None:
        return None
    estimate, lines, has_range = figure
    lines += parts.lines(_CHEAPEST_PATH, _range, program, method_id, estimate) if has_range else ()
    if not is_in_lambda:
        whole = parts.attempt(_SHARE, method_cost, program, method_id)
        in_all = parts.attempt(_SHARE, _over_one_call, program, method_id, node, estimate) if whole else None
        if whole and in_all:
            lines += _share(program, method_id, in_all, whole)
            if not parts.rehearsed.screens:
                lines += parts.lines(_EACH_FRAME, _frame_lines, program, method_id, estimate, *in_all)
        elif not parts.rehearsed.screens:
            parts.missing.append(_EACH_FRAME)
    lines += map(escaped, parts.lines(_TIMING, notes, program, method_id, node, estimate))
    if body.platform is Platform.XCORE:
        lines += map(with_code, parts.lines(_POWER, power_notes, program, method_id, node, estimate))
    return _finished(program, body, estimate, lines, parts)


def _node_figure(program: Program, method_id: MethodId, node: Node) -> tuple[Estimate, list[str], bool]:
    """The estimate, its words, and whether those are for the whole node and not one turn of it."""
    if not isinstance(node, Loop | ForEach):
        estimate = node_cost(program, method_id, node)
        return estimate, [f"**{escaped(estimate.at_most)}** for this {_kind(node)}"], True
    loop = loop_cost(program, method_id, node)
    if loop.most is None:
        return loop.total, [f"**{escaped(loop.turn.at_most)}** for one turn"], False
    turns = escaped(f"{loop.how_often}, {loop.turn.at_most} a turn")
    return loop.total, [f"**{escaped(loop.total.at_most)}** for this loop", turns], True


def _own_work_text(program: Program, body: Body, node: Node, kind: str, parts: _Parts) -> str:
    nj, calls = own_work(program, body, node)
    parts.missing.append(f"the cost of {listed(list(map(code, calls)), _SHOWN)}" if calls else "the rest")
    figure = f"**≈ {format_energy(nj)} + unknown**" if nj else "**Unknown**"
    model = program.model(body.platform)
    return (
        f"{figure} for this {kind} so far: only its own operations, each counted once"
        f"\n\n*Model {escaped(model.name)}, {model.basis}*"
    )


def _over_one_call(program: Program, method_id: MethodId, node: Spanned, estimate: Estimate) -> tuple[Bound, float]:
    """What a call of the method spends on the steps that a node has, or is part of; and the node's part of that."""
    steps = steps_of(program, method_id)
    own = [step for step in steps if contains(node, step.node)] or [s for s in steps if contains(s.node, node)][:1]
    once = in_all = NOTHING
    for step in own:
        once, in_all = added(once, step.once), added(in_all, step.in_all)
    is_part = bool(own) and not contains(node, own[0].node)
    step_nj = Bound(once, is_upper=True).typical_nj
    return Bound(in_all, is_upper=True), min(estimate.upper.typical_nj / step_nj, 1) if is_part and step_nj else 1


def _share(program: Program, method_id: MethodId, in_all: tuple[Bound, float], whole: Estimate) -> list[str]:
    if not whole.upper.typical_nj:
        return []
    percent = min(100 * in_all[0].typical_nj * in_all[1] / whole.upper.typical_nj, 100)
    sizes = f", with {_sizes(whole.upper)}" if whole.upper.shows_symbols else ""
    known = "the known part of " if whole.gaps else ""
    figure = two_digits(percent) if percent >= 0.1 or not percent else "under 0.1"
    return [f"{figure} % of {known}{code(program.name_of(method_id))}{sizes}"]


def _range(program: Program, method_id: MethodId, estimate: Estimate) -> list[str]:
    if estimate.status != "bounded" and not is_tractable(program, method_id):
        return []  # It would take a second pass through a large component of callees, for half of a range.
    is_exact = estimate.lower.pretty == estimate.upper.pretty or not estimate.lower.amount
    return [] if is_exact else [escaped(f"Cheapest path ≈ {estimate.lower.pretty}")]


def _frame_lines(program: Program, method_id: MethodId, estimate: Estimate, spent: Bound, part: float = 1) -> list[str]:
    """`spent` is for one call, and only a callback is known to be called exactly once a frame."""
    nj = spent.typical_nj * part
    if not nj or not is_frame_code(program, method_id):
        return []
    lead = "At most" if is_frame_callback(program, method_id) else "With one call a frame, at most"
    sizes = f", with {_sizes(spent)}" if spent.shows_symbols else ""
    rest = " + unknown" if estimate.is_partial else ""
    return [f"{lead} ≈ {format_energy(nj)} a frame{rest}: {power_words(program, estimate, nj)}{sizes}"]


def _sizes(bound: Bound) -> str:
    return f"{code(bound.symbols[0])} at {TYPICAL_SIZE}" if len(bound.symbols) == 1 else f"sizes of {TYPICAL_SIZE}"


def _finished(program: Program, body: Body, estimate: Estimate, lines: list[str], parts: _Parts) -> str:
    if costliest := _costliest(program, body, estimate):
        lines.append(f"Costliest: {costliest}")
    unbounded = list(dict.fromkeys(gap.reason for gap in estimate.gaps if gap.is_unbounded))
    lines += [f"Unknown: {with_code(reason)}" for reason in unbounded[:2]]
    if unpriced := estimate.caveats.names(GapKind.UNPRICED):
        lines.append(f"Not modelled: {listed(list(map(code, unpriced)), _SHOWN)}")
    taken = parts.lines("what it assumes", lambda: estimate.assumes) if estimate.status == "bounded" else []
    particular = particular_assumptions(estimate.caveats)
    if assumes := [each for each in dict.fromkeys((*particular, *taken)) if each != NO_OVERFLOW]:
        lines.append(f"Assumes {listed(list(map(code, assumes)), _SHOWN)}")
    model = estimate.model
    basis: str = model.basis
    if (upload := model.texture_upload) and TEXTURE in estimate.upper.typical_parts({}):
        basis += f"; texture loads as {upload.fixed.basis} for a {escaped(upload.device)}"
    return "  \n".join(lines) + f"\n\n*Model {escaped(model.name)}, {basis}*"


def _costliest(program: Program, body: Body, estimate: Estimate) -> str:
    table, whole = prices(program, body.platform), estimate.upper.typical_nj
    spent = [
        (price.nj * count, str(operation))
        for operation, count in estimate.upper.typical_parts({}).items()
        if (price := table[str(operation)]) and price.nj
    ]
    # The threads of a `par` cost less than their operations do one by one.
    whole = max(whole, sum(nj for nj, _ in spent))
    ranked = sorted(spent, key=lambda each: (-each[0], each[1]))[:_SHOWN]
    return ", ".join(
        f"{code(without_package(name))} {100 * nj / whole:.0f} %" for nj, name in ranked if whole and nj >= whole / 200
    )

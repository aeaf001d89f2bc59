"""Turns an attribution into a profile, and into execution cases for `model fit`."""

import csv
import io
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from energy_ls.core.energy import significant
from energy_ls.measure.profiling.attribution import Attribution
from energy_ls.measure.profiling.counted_frames import counted_branches, counted_screens
from energy_ls.measure.profiling.plan import FIRST_SITE, OUTSIDE, Plan, PlannedMethod
from energy_ls.measure.profiling.recording import Recording
from energy_ls.models.model import Basis, Model
from energy_ls.models.profile import (
    PROFILE_FORMAT,
    BlockProfile,
    BranchProfile,
    LineProfile,
    MethodProfile,
    OperationProfile,
    Profile,
    Totals,
)

RADIO_TAIL = "radio.tail"


def summarise(attribution: Attribution, recording: Recording, plan: Plan, model: Model) -> Profile:
    tallies, branches = _tallies(attribution, plan), counted_branches(attribution, plan)
    methods = [tally.profile(plan.methods[number], branches.get(number, [])) for number, tally in tallies.items()]
    threads: dict[str, float] = defaultdict(float)
    for number, nj in attribution.threads.items():
        threads[recording.thread_names[number]] += nj
    totals = Totals(
        code_nj=float(attribution.blocks.sum()),
        library_nj=float(attribution.calls[FIRST_SITE:].sum()),
        tail_nj=float(attribution.tails.sum()),
        outlier_nj=attribution.outlier_nj,
        outside_nj=float(attribution.calls[OUTSIDE]),
        idle_nj=attribution.idle_nj,
    )
    return Profile(
        format=PROFILE_FORMAT,
        basis=attribution.basis,
        source=attribution.source,
        model=model.name,
        started=recording.started,
        seconds=recording.seconds,
        is_complete=recording.is_complete,
        threads=dict(sorted(threads.items(), key=lambda each: -each[1])),
        totals=totals,
        quality=attribution.quality,
        methods=sorted(methods, key=lambda each: (-each.nj, each.path, each.line)),
        screens=counted_screens(attribution, recording, plan),
    )


def cases_csv(attribution: Attribution, plan: Plan) -> str:
    """A CSV row for each ordinary window. Timed calls have no column, as their energy has been taken out."""
    counts = (attribution.row_counts @ attribution.activity.performed).toarray()
    timed = {site.operation for site in plan.sites}
    names = attribution.activity.operations
    columns = sorted(
        (at for at, name in enumerate(names) if name not in timed and counts[:, at].any()), key=names.__getitem__
    )
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*(names[at] for at in columns), target_column(attribution.basis)])
    for row, energy in zip(counts[:, columns], attribution.row_energy, strict=True):
        writer.writerow(f"{each:.12g}" for each in (*row, energy))
    return text.getvalue()


def target_column(basis: Basis) -> str:
    return "energy (nJ)" if basis == "measured" else f"{basis} energy (nJ)"


@dataclass(slots=True)
class _Sum:
    count: float = 0
    nj: float = 0.0
    library_nj: float = 0.0
    tail_nj: float = 0.0
    undecided_nj: float = 0.0
    lines: set[int] = field(default_factory=set)

    @property
    def too_little_data(self) -> bool:
        return self.undecided_nj > self.nj / 2

    def as_line(self, line: int) -> LineProfile:
        energies = _short(self.nj), _short(self.library_nj), _short(self.tail_nj)
        return LineProfile(line, round(self.count), *energies, self.too_little_data)


class _Tally:
    def __init__(self) -> None:
        self.calls = 0
        self.lines: dict[int, _Sum] = defaultdict(_Sum)
        self.blocks: dict[tuple[int, int], _Sum] = defaultdict(_Sum)
        self.operations: dict[str, _Sum] = defaultdict(_Sum)

    def profile(self, method: PlannedMethod, branches: list[BranchProfile]) -> MethodProfile:
        lines = [each.as_line(line) for line, each in sorted(self.lines.items())]
        blocks = [
            BlockProfile(min(each.lines), max(each.lines), round(each.count), _short(each.nj), each.too_little_data)
            for each in self.blocks.values()
            if each.lines
        ]
        operations = {
            name: OperationProfile(each.count, _short(each.nj))
            for name, each in self.operations.items()
            if each.count or each.nj
        }
        nj = _short(sum(each.nj for each in self.lines.values()))
        identity = method.path, method.name, method.signature, method.line, method.digest
        return MethodProfile(*identity, self.calls, nj, lines, blocks, operations, branches=branches)


def _tallies(attribution: Attribution, plan: Plan) -> dict[int, _Tally]:
    activity, tallies = attribution.activity, defaultdict[int, _Tally](_Tally)
    prices = dict(zip(activity.operations, attribution.costs.operations.tolist(), strict=True))
    counts = np.maximum(activity.counts.sum(axis=0), 0).tolist()
    ran = zip(activity.blocks, counts, attribution.blocks.tolist(), attribution.costs.is_decided, strict=True)
    for (number, at), count, nj, is_decided in ran:
        routine = plan.routines[number]
        block, tally = routine.blocks[at], tallies[routine.method]
        whole = tally.blocks[number, at if block.part_of is None else block.part_of]
        whole.count = max(whole.count, count) if block.part_of is None else whole.count
        if at == 0 and not routine.is_lambda:
            tally.calls = round(count)
        cost = sum(prices[name] * times for line in block.lines.values() for name, times in line.items())
        for line, operations in block.lines.items():
            whole.lines.add(line)
            tally.lines[line].count = max(tally.lines[line].count, count)
            for name, times in operations.items():
                tally.operations[name].count += count * times
                for each in (tally.lines[line], whole, tally.operations[name]):
                    each.nj += (part := nj * prices[name] * times / cost if cost else 0)
                    each.undecided_nj += 0 if is_decided else part
    for number, site in enumerate(plan.sites, FIRST_SITE):
        inside, tail = float(attribution.calls[number]), float(attribution.tails[number])
        if inside or tail:
            routine = plan.routines[site.routine]
            tally, part_of = tallies[routine.method], routine.blocks[site.block].part_of
            for each in (
                tally.lines[site.line],
                tally.blocks[site.routine, site.block if part_of is None else part_of],
            ):
                # A path that was under way when the run ended was never counted, but a call on it was timed.
                each.count, each.nj = max(each.count, 1), each.nj + inside + tail
                each.library_nj, each.tail_nj = each.library_nj + inside, each.tail_nj + tail
            tally.calls = max(tally.calls, int(not routine.is_lambda))
            tally.operations[site.operation].nj += inside
            tally.operations[RADIO_TAIL].nj += tail
    return tallies


def _short(nj: float) -> float:
    return significant(nj, 6)

"""A recording as matrices: what each thread ran in each window, and where it spent the time."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from energy_ls.measure.fitting import Vector
from energy_ls.measure.profiling.plan import FIRST_SITE, Plan, PlannedBlock
from energy_ls.measure.profiling.recording import Integers, Recording


@dataclass(frozen=True, slots=True, eq=False)
class Activity:
    """A slice is one thread in one window; slices are in order of thread, then of window.

    `blocks` are those of the routines that ran, each as its routine and its place there. `counts` is slices by
    blocks, `performed` blocks by `operations`, and `cpu` and `wall` slices by sites, in seconds.
    """

    windows: Integers
    threads: Integers
    blocks: list[tuple[int, int]]
    operations: list[str]
    counts: csr_array
    performed: csr_array
    cpu: csr_array
    wall: csr_array
    lacks_cpu_time: Vector


def activity_of(recording: Recording, plan: Plan) -> Activity:
    paths, pieces, windows = recording.paths, recording.pieces, len(recording.window_ends)
    path_keys, piece_keys = (each[:, 1] * windows + each[:, 0] for each in (paths, pieces))
    keys = np.union1d(path_keys, piece_keys)
    path_slices, piece_slices = np.searchsorted(keys, path_keys), np.searchsorted(keys, piece_keys)
    timed = {plan.sites[each - FIRST_SITE].routine for each in np.unique(pieces[:, 2]) if each >= FIRST_SITE}
    routines = sorted({*np.unique(paths[:, 2]).tolist(), *timed})
    blocks = [(routine, at) for routine in routines for at in range(len(plan.routines[routine].blocks))]
    stride = int(paths[:, 3].max()) + 1
    taken, columns = np.unique(paths[:, 2] * stride + paths[:, 3], return_inverse=True)
    path_counts = csr_array((paths[:, 4].astype(float), (path_slices, columns)), shape=(len(keys), len(taken)))
    counts = csr_array(path_counts @ _blocks_on_paths(plan, [divmod(int(each), stride) for each in taken], blocks))
    operations, performed = _performed([plan.routines[routine].blocks[at] for routine, at in blocks])

    def by_site(nanoseconds: Integers) -> csr_array:
        shape = len(keys), FIRST_SITE + len(plan.sites)
        return csr_array((np.maximum(nanoseconds, 0) / 1e9, (piece_slices, pieces[:, 2])), shape=shape)

    cpu, wall = by_site(pieces[:, 5]), by_site(pieces[:, 4] - pieces[:, 3])
    lacks = np.bincount(piece_slices, pieces[:, 5] < 0, len(keys)).astype(float)
    return Activity(keys % windows, keys // windows, blocks, operations, counts, performed, cpu, wall, lacks)


def summing(groups: Integers, count: int | None = None) -> csr_array:
    """The matrix that adds up the rows of each group."""
    shape = int(groups.max()) + 1 if count is None else count, len(groups)
    return csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))), shape=shape)


def _blocks_on_paths(plan: Plan, paths: list[tuple[int, int]], blocks: list[tuple[int, int]]) -> csr_array:
    column_of = {block: column for column, block in enumerate(blocks)}
    entries = []
    for row, (number, path) in enumerate(paths):
        routine = plan.routines[number]
        times = dict.fromkeys(routine.blocks_on(path), 1.0)
        for at, block in enumerate(routine.blocks):
            if derived := sum(times.get(source, 0) * weight for source, weight in block.derived.items()):
                times[at] = derived
        entries += [(row, column_of[number, at], each) for at, each in times.items()]
    return _matrix(entries, (len(paths), len(blocks)))


def _performed(blocks: list[PlannedBlock]) -> tuple[list[str], csr_array]:
    columns: dict[str, int] = {}
    entries = [
        (row, columns.setdefault(operation, len(columns)), float(count))
        for row, block in enumerate(blocks)
        for line in block.lines.values()
        for operation, count in line.items()
    ]
    return list(columns), _matrix(entries, (len(blocks), len(columns)))


def _matrix(entries: list[tuple[int, int, float]], shape: tuple[int, int]) -> csr_array:
    rows, columns, values = np.array(entries).reshape(-1, 3).T
    return csr_array((values, (rows.astype(int), columns.astype(int))), shape=shape)

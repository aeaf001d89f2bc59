"""Finds the profile that covers a file, and matches its methods to the code as it is now."""

import logging
from collections.abc import Mapping, Sequence
from posixpath import dirname, join
from typing import NamedTuple

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.queries import query
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.statements import Body, ForEach, If, Loop
from energy_ls.ir.traversal import walk
from energy_ls.models.profile import PROFILE_FILE, MethodProfile, Profile, parse_profile, text_digest
from energy_ls.program.program import Program

_LOG = logging.getLogger(__name__)


class Identity(NamedTuple):
    """What a profile knows a method by. `line` is where its text starts, counted from 1."""

    name: str
    signature: str
    line: int
    digest: str


class Profiled(NamedTuple):
    """A method that ran. `moved` is how many lines further down it stands now."""

    profile: Profile
    method: MethodProfile
    is_stale: bool
    moved: int


def identity_of(program: Program, method_id: MethodId) -> Identity:
    outline, place = program.place_of(method_id)
    method = program.method(method_id)
    return Identity(
        program.name_of(method_id),
        f"({', '.join(map(str, method.parameters if method else ()))})",
        program.lines(outline.path).line_of(place.start) + 1,
        text_digest(outline.source[place.start : place.end]),
    )


def branches_of(body: Body) -> list[If | Loop | ForEach]:
    """In the order in which a profile numbers them."""
    found = (each for each in walk(body.root, into_lambdas=True) if isinstance(each, If | Loop | ForEach))
    return sorted(found, key=lambda each: each.start)


def profile_above(program: Program, path: str) -> Profile | None:
    found = _nearest_profile(program, dirname(path))
    return found.profile if found else None


def files_profiled_with(program: Program, path: str) -> Mapping[str, Sequence[MethodProfile]]:
    """What ran in the nearest profile above a file."""
    found = _nearest_profile(program, dirname(path))
    return found.by_file if found else {}


@query
def profiled_methods(program: Program, path: str) -> Mapping[MethodId, Profiled]:
    """The methods of a file that ran in the nearest profile above it."""
    found, outline = _nearest_profile(program, dirname(path)), program.outline(path)
    if found is None or outline is None or path not in found.by_file:
        return {}
    now = {method_id: identity_of(program, method_id) for method_id in outline.places}
    matched: dict[MethodId, Profiled] = {}
    waiting = list(found.by_file[path])
    # Anonymous classes share names, so unchanged text claims its figures first, and then the nearest namesake does.
    for is_stale in (False, True):
        for ran in list(waiting):
            candidates = [
                (abs(each.line - ran.line), method_id)
                for method_id, each in now.items()
                if (each.name, each.signature) == (ran.name, ran.signature)
                and method_id not in matched
                and (is_stale or each.digest == ran.digest)
            ]
            if candidates:
                method_id = min(candidates)[1]
                matched[method_id] = Profiled(found.profile, ran, is_stale, now[method_id].line - ran.line)
                waiting.remove(ran)
    return matched


class _Found(NamedTuple):
    profile: Profile
    by_file: Mapping[str, Sequence[MethodProfile]]


@query
def _nearest_profile(program: Program, directory: str) -> _Found | None:
    file = join(directory, PROFILE_FILE)
    if (text := program.files.read(file)) is None:
        is_top = directory in (program.root, dirname(directory))
        return None if is_top else _nearest_profile(program, dirname(directory))
    try:
        profile = parse_profile(text, file)
    except EnergyLsError as refusal:
        _LOG.warning("%s", refusal)
        return None
    by_file: dict[str, list[MethodProfile]] = {}
    for method in profile.methods:
        by_file.setdefault(join(directory, method.path), []).append(method)
    return _Found(profile, by_file)

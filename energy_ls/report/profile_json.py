"""`energy-ls profile report --format json`."""

from collections.abc import Sequence
from dataclasses import asdict
from posixpath import join
from typing import Any

from energy_ls.models.profile import Profile
from energy_ls.report.frames_profiled import ProfiledFrame
from energy_ls.report.profile_report import operation_totals
from energy_ls.workspace.disk import relative


def profile_json(profile: Profile, tree: str, predicted: Sequence[ProfiledFrame] = ()) -> dict[str, Any]:
    """The profile's own fields, with paths from the working directory, and the operations of the whole run."""
    content = asdict(profile)
    del content["format"]
    for method in content["methods"]:
        del method["digest"], method["branches"]
        method["path"] = relative(join(tree, method["path"]))
    content["quality"]["too_poor_to_trust"] = profile.quality.is_poor
    for screen, each in zip(content["screens"], profile.screens, strict=True):
        frame = {"cpu_seconds": each.cpu_seconds / each.frames, "nj": each.nj / each.frames} if each.frames else None
        screen["frame"] = frame
        screen["predicted"] = [
            {"screen": it.screen, "nj": it.predicted_nj, "complete": it.is_complete, "changed": list(it.changed)}
            for it in predicted
            if it.name == each.name
        ]
    ranked = sorted(operation_totals(profile.methods).items(), key=lambda each: -each[1][1])
    return {"schema": 1, **content, "operations": {name: {"count": count, "nj": nj} for name, (count, nj) in ranked}}

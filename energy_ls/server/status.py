"""Tells the editor how the background work stands: progress, and when figures have become stale."""

import asyncio
from contextlib import suppress
from itertools import count
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from energy_ls.core.settings import Settings
from energy_ls.server.connection import NAME, Connection
from energy_ls.server.projects import Projects
from energy_ls.server.watching import Watcher, patterns_outside_folders

ANALYSED = f"{NAME}/analysed"

_QUIET_SECONDS = 0.3
"""Figures are refreshed when typing pauses, not on every key."""
_PERCENT_PER_REPORT = 5

_Report = types.WorkDoneProgressReport | None


class Status:
    """`indexing` and `settled` are called on the analysis thread, and the rest runs on the protocol's."""

    def __init__(self, server: Connection, watcher: Watcher) -> None:
        self._server = server
        self._watcher = watcher
        self._percent: int | None = None
        self._tokens = (f"{NAME}/indexing/{number}" for number in count())
        self._reports: asyncio.Queue[_Report] | None = None
        self._refresh: asyncio.TimerHandle | None = None

    def indexing(self, done: int, total: int) -> None:
        percent = 100 * done // max(total, 1)
        if self._percent is None or abs(percent - self._percent) >= _PERCENT_PER_REPORT or done == total:
            self._percent = percent
            message = f"{done:,} of {total:,} files" if done < total else "checking"
            report = types.WorkDoneProgressReport(message=message, percentage=percent)
            self._server.post(self._report, report)

    def settled(self) -> None:
        self._percent = None
        projects = self._server.projects
        summary = [
            {"root": project.root, **_figures(each.settings), "fault": projects.settings.fault(project)}
            for project, each in projects.open.items()
        ]
        self._server.post(self._watcher.watch_outside, patterns_outside_folders(projects))
        self._server.post(self._finish, summary)

    def _report(self, report: types.WorkDoneProgressReport) -> None:
        if self._server.supports("window.work_done_progress"):
            if self._reports is None:
                self._reports = asyncio.Queue()
                self._server.spawn(self._show_progress(next(self._tokens), self._reports))
            self._reports.put_nowait(report)

    async def _show_progress(self, token: str, reports: "asyncio.Queue[_Report]") -> None:
        progress = self._server.work_done_progress
        with suppress(JsonRpcException):
            await progress.create_async(token)
            progress.begin(token, types.WorkDoneProgressBegin(title=f"{NAME}: indexing", percentage=0))
            while report := await reports.get():
                progress.report(token, report)
            progress.end(token, types.WorkDoneProgressEnd())

    def _finish(self, summary: list[dict[str, Any]]) -> None:
        if self._reports:
            self._reports.put_nowait(None)
            self._reports = None
        if self._refresh:
            self._refresh.cancel()
        self._refresh = asyncio.get_running_loop().call_later(_QUIET_SECONDS, self._announce, summary)

    def _announce(self, summary: list[dict[str, Any]]) -> None:
        if not self._server.was_shut_down:
            self._server.change(Projects.typing_paused)
            refresh_decorations(self._server)
            if self._server.supports("experimental.energyLsAnalysed"):
                self._server.protocol.notify(ANALYSED, {"projects": summary})


def refresh_decorations(server: Connection) -> None:
    if server.supports("workspace.code_lens.refresh_support"):
        server.workspace_code_lens_refresh(None)
    if server.supports("workspace.inlay_hint.refresh_support"):
        server.workspace_inlay_hint_refresh(None)


def _figures(settings: Settings) -> dict[str, Any]:
    return {"models": {"java": settings.java.model, "xc": settings.xc.model}, "fps": settings.java.fps}

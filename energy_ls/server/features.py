"""Puts the server together. Each feature is a module with a `register` function."""

import asyncio
from functools import partial
from importlib.metadata import version

from lsprotocol import types

from energy_ls.server import (
    atlas_command,
    code_actions,
    configuration,
    cost_requests,
    edit_commands,
    hover,
    inlay_hints,
    lenses,
    synchronisation,
)
from energy_ls.server.chores import Chores
from energy_ls.server.client_process import exit_after
from energy_ls.server.connection import NAME, Connection
from energy_ls.server.diagnostics import Diagnostics, as_declared
from energy_ls.server.documents import Document, file_uri
from energy_ls.server.status import Status
from energy_ls.server.watching import Watcher

_FEATURES = (
    synchronisation,
    configuration,
    hover,
    code_actions,
    edit_commands,
    lenses,
    inlay_hints,
    cost_requests,
    atlas_command,
)


def create_server() -> Connection:
    server = Connection(version(NAME))
    for feature in _FEATURES:
        feature.register(server)
    watcher = Watcher(server)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        server.loop = asyncio.get_running_loop()
        if params.process_id:
            exit_after(params.process_id)
        configuration.apply(server, params.initialization_options)

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        if server.has_started:
            return
        server.has_started = True
        send = partial(server.post, _publish, server, {})
        diagnostics = Diagnostics(server.projects, server.positions, send, server.log)
        synchronisation.take_folders(server)
        watcher.watch_folders()
        configuration.start(server)
        chores = Chores(server.projects, diagnostics, Status(server, watcher), server.scheduler.interlude)
        server.scheduler.start(chores.next)

    @server.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        server.was_shut_down = True

    return server


def _publish(
    server: Connection,
    shown_at: dict[str, str],
    path: str,
    document: Document | None,
    diagnostics: list[types.Diagnostic],
) -> None:
    """Nothing is published for a text that the editor no longer has. Its successor is already being analysed."""
    if server.documents.get(path) is not document and (diagnostics or path in server.documents):
        return
    unsaved = next((uri for uri, each in server.unsaved_paths.items() if each == path), None)
    uri = document.uri if document else unsaved or file_uri(path)
    version = document.version if document and path in server.documents else None
    if (earlier := shown_at.pop(path, uri)) != uri:
        # The editor has a second name for this file, and would list its findings twice.
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(earlier, []))
    if diagnostics:
        shown_at[path] = uri
    diagnostics = as_declared(server, diagnostics)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

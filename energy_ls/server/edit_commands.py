"""Edits that an editor does not get inside a code action: it resolves them later, or runs a command."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from energy_ls.core.edits import Edit
from energy_ls.server.connection import NAME, Connection, FileView
from energy_ls.server.scheduler import NeedsIndexError, Urgency
from energy_ls.server.workspace_edits import edits_between, to_workspace_edit
from energy_ls.workspace.fixing import apply_fixes

FIX_ALL_TITLE = "Fix all energy findings in this file"

_APPLY_EDIT = f"{NAME}.applyEdit"
_FIX_ALL = f"{NAME}.fixAll"
_CHANGED = "the text has changed; ask for the fix again"


def register(server: Connection) -> None:
    @server.feature(types.CODE_ACTION_RESOLVE)
    async def resolve(action: types.CodeAction) -> types.CodeAction:
        match action.data:
            case {"fixAll": str(uri)}:
                action.edit = await _fix_all_edit(server, uri)
                if action.edit is None:
                    raise JsonRpcException(_CHANGED, types.LSPErrorCodes.ContentModified)
        return action

    @server.command(_FIX_ALL)
    async def fix_all(uri: str) -> None:
        await _apply(server, FIX_ALL_TITLE, await _fix_all_edit(server, uri))

    @server.command(_APPLY_EDIT)
    async def apply_edit(title: str, uri: str, version: int | None, edit: types.WorkspaceEdit) -> None:
        document = server.documents.get(server.path_of(uri) or "")
        await _apply(server, title, edit if version == (document.version if document else None) else None)


def defer_fix_all(server: Connection, action: types.CodeAction, uri: str) -> bool:
    """Makes the action do its work only when it is chosen. False for an editor that has no way to ask for that."""
    resolved = server.capability("text_document.code_action.resolve_support.properties") or ()
    if takes_literals(server) and "edit" in resolved and server.supports("text_document.code_action.data_support"):
        action.data = {"fixAll": uri}
    elif server.supports("workspace.apply_edit"):
        action.command = types.Command(action.title, command=_FIX_ALL, arguments=[uri])
    return bool(action.data or action.command)


def takes_literals(server: Connection) -> bool:
    return server.supports("text_document.code_action.code_action_literal_support")


def as_command(server: Connection, action: types.CodeAction, view: FileView) -> types.Command | None:
    """For an editor that takes no literals. None if it could not carry the action out."""
    if action.command or not server.supports("workspace.apply_edit"):
        return action.command
    arguments = [action.title, view.positions.uri(view.path), view.version, action.edit]
    return types.Command(action.title, command=_APPLY_EDIT, arguments=arguments)


def all_safe_edits(view: FileView) -> tuple[Edit, ...]:
    """Fixes are tried out in the snapshot, one after another, and then taken back."""
    snapshot = view.project.snapshot
    buffers = dict(snapshot.files.buffers)
    try:
        result = apply_fixes(
            snapshot, lambda findings: (each for each in findings if each.location.path == view.path), unsafe=False
        )
    finally:
        for path, text in list(snapshot.files.buffers.items()):
            if text is not buffers.get(path):
                snapshot.set_buffer(path, buffers.get(path))
    return tuple(edit for path, (old, new) in result.changes.items() for edit in edits_between(path, old or b"", new))


async def _fix_all_edit(server: Connection, uri: str) -> types.WorkspaceEdit | None:
    """For the text as it is when the action is chosen. None if an edit overtakes the work."""

    def answer(view: FileView) -> types.WorkspaceEdit:
        if not view.project.is_indexed:
            raise NeedsIndexError
        edits = () if view.project.is_excluded(view.path) else all_safe_edits(view)
        return to_workspace_edit(server, edits, view.positions) or types.WorkspaceEdit({})

    path = server.path_of(uri) or ""
    document = server.documents.get(path)
    edit = await server.ask_about(uri, Urgency.PROMPT, answer)
    return edit if server.documents.get(path) is document else None


async def _apply(server: Connection, title: str, edit: types.WorkspaceEdit | None) -> None:
    if edit is None:
        server.warn(_CHANGED)
    elif not server.supports("workspace.apply_edit"):
        server.warn("this editor does not take edits from a command")
    elif edit.changes or edit.document_changes:
        outcome = await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, title))
        if not outcome.applied:
            server.warn(f"the editor did not apply the fix: {outcome.failure_reason or 'it gave no reason'}")

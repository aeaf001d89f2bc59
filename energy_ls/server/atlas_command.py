"""Writes TexturePacker's input. It copies images, which an edit of text cannot do, so it is a command."""

from lsprotocol import types

from energy_ls.core.errors import EnergyLsError
from energy_ls.server.connection import NAME, Connection, FileView
from energy_ls.server.scheduler import Urgency
from energy_ls.workspace.atlas_folders import write_atlas_folders_in_project

RULE = "unpacked-textures"

_WRITE_INPUT = f"{NAME}.writeAtlasInput"


def register(server: Connection) -> None:
    @server.command(_WRITE_INPUT)
    async def write_atlas_input(uri: str) -> None:
        # First wait for the index. Then write as a change, which is never abandoned half way and run again.
        await server.ask_about(uri, Urgency.WHOLE, lambda _: None)
        if outcome := await server.ask_about(uri, Urgency.CHANGE, _write):
            server.window_show_message(outcome)


def command_for(uri: str) -> types.Command:
    return types.Command(title="Write TexturePacker input for these images", command=_WRITE_INPUT, arguments=[uri])


def _write(view: FileView) -> types.ShowMessageParams:
    try:
        directory = write_atlas_folders_in_project(view.program)
    except EnergyLsError as refusal:
        return types.ShowMessageParams(types.MessageType.Error, f"{NAME}: {refusal}")
    return types.ShowMessageParams(types.MessageType.Info, f"Wrote the input for TexturePacker to {directory}")

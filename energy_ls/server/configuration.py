"""Takes the editor's settings: those of `energy-ls.toml`, and the switches of `Display`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from energy_ls.core.settings import Settings
from energy_ls.server.connection import NAME, Connection, Display
from energy_ls.server.projects import Projects
from energy_ls.server.status import refresh_decorations

_SWITCHES = frozenset(each.name for each in fields(Display))
_KEYS = _SWITCHES | {each.name.replace("_", "-") for each in fields(Settings)}
_CLIENTS_OWN = frozenset({"path", "trace", "heat-map"})
"""Editors keep these in the same section."""


def register(server: Connection) -> None:
    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        """Editors differ: one sends our section, one all of its settings, one only word that something changed."""
        sent = params.settings
        if isinstance(sent, dict) and NAME in sent:
            apply(server, sent)
        elif (fetched := await _fetch(server)) is not None:
            apply(server, fetched)
        elif isinstance(sent, dict) and sent and sent.keys() <= _KEYS:
            apply(server, sent)


def start(server: Connection) -> None:
    async def take_first() -> None:
        if fetched := await _fetch(server):
            apply(server, fetched)

    server.spawn(take_first())
    if server.supports("workspace.did_change_configuration.dynamic_registration"):
        registration = types.Registration("configuration", types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": NAME})
        server.client_register_capability(types.RegistrationParams([registration]))


def apply(server: Connection, settings: object) -> None:
    """`settings` are our section, or a table that holds it."""
    if isinstance(settings, dict):
        settings = settings.get(NAME, settings)
    section = _without_unset(settings) if isinstance(settings, dict) else {}
    display = Display(**{key: bool(section[key]) for key in _SWITCHES & section.keys()})
    if display != server.display:
        server.display = display
        if server.has_started:
            refresh_decorations(server)

    def override(projects: Projects) -> None:
        projects.settings.overrides = {key: section[key] for key in section.keys() - _SWITCHES - _CLIENTS_OWN}
        projects.reload_settings()

    server.change(override)


async def _fetch(server: Connection) -> Any:
    if server.supports("workspace.configuration"):
        with suppress(JsonRpcException):
            asked = types.ConfigurationParams([types.ConfigurationItem(section=NAME)])
            return next(iter(await server.workspace_configuration_async(asked) or ()), None)
    return None


def _without_unset(table: Mapping[str, Any]) -> dict[str, Any]:
    """A settings form cannot leave a key out. What is empty there leaves the file's value."""
    cleaned = {key: _without_unset(value) if isinstance(value, dict) else value for key, value in table.items()}
    return {key: value for key, value in cleaned.items() if value not in (None, "", [], {})}

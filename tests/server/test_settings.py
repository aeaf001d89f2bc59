import json
from importlib.resources import files

from lsprotocol import types

from tests.server.editor import SCREEN
from tests.support import write_files

IGNORING = 'ignore = ["per-frame-resource"]\n'


async def test_the_settings_file_applies_at_once_and_a_broken_one_changes_nothing(editor):
    write_files(editor.directory, {"Menu.java": SCREEN})
    await editor.start()
    editor.open("Menu.java")
    assert len(await editor.findings("Menu.java")) == 1

    write_files(editor.directory, {"energy-ls.toml": IGNORING})
    editor.report("energy-ls.toml", change=types.FileChangeType.Created)
    assert await editor.findings("Menu.java") == []

    write_files(editor.directory, {"energy-ls.toml": "[java]\nfsp = 30\n"})
    editor.report("energy-ls.toml")
    editor.report("energy-ls.toml")
    editor.edit("Menu.java", SCREEN + "\n")
    assert await editor.findings("Menu.java") == []
    (message,) = editor.client.messages
    assert all(part in message.message for part in ("energy-ls.toml", "java.fsp", "'fps'", "last good"))

    (editor.directory / "energy-ls.toml").unlink()
    editor.report("energy-ls.toml", change=types.FileChangeType.Deleted)
    assert len(await editor.findings("Menu.java")) == 1
    assert len(editor.client.messages) == 1


async def test_the_editor_overrides_the_file_except_with_empty_values(editor):
    project = {"Menu.java": SCREEN, "assets/sky.png": bytes(9_000), "energy-ls.toml": "[java]\nfps = 30\n"}
    write_files(editor.directory, project)
    await editor.start(options={"java": {"fps": 120}})
    assert "120 fps" in (await editor.findings("Menu.java"))[0].message

    editor.configure({"java": {"fps": None, "model": ""}, "select": [], "path": "energy-ls"})
    assert "30 fps" in (await editor.findings("Menu.java"))[0].message

    editor.configure({"java": {"model": "no-such-phone"}})
    assert "30 fps" in (await editor.findings("Menu.java"))[0].message
    assert ["no-such-phone" in each.message for each in editor.client.messages] == [True]

    editor.client.set_configuration({"ignore": ["per-frame-resource"]}, section="energy-ls")
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
    await editor.until(lambda: "per-frame-resource" not in [each.code for each in editor.published[-1].diagnostics])


async def test_settings_that_are_broken_from_the_start_give_way_to_the_defaults(editor):
    write_files(editor.directory, {"Menu.java": SCREEN, "energy-ls.toml": "ignore = ["})
    await editor.start()
    assert len(await editor.findings("Menu.java")) == 1
    assert len(editor.client.messages) == 1
    summary = (await editor.until(lambda: editor.summaries))[-1]
    assert "energy-ls.toml" in summary.projects[0].fault


async def test_an_excluded_file_stays_quiet_while_it_is_open(editor):
    write_files(editor.directory, {"old/Menu.java": SCREEN, "energy-ls.toml": 'exclude = ["old"]'})
    await editor.start()
    editor.open("old/Menu.java")
    assert await editor.findings("old/Menu.java") == []


async def test_a_model_file_is_read_again_when_it_changes(editor):
    model = json.loads((files("energy_ls.shipped_models") / "pixel-5.json").read_bytes())
    project = {"Sum.java": "class Sum { int of(int a, int b) { return a * b + a; } }", "mine.json": json.dumps(model)}
    write_files(editor.directory, {**project, "energy-ls.toml": '[java]\nmodel = "mine.json"'})
    await editor.start()
    (before,) = await editor.request("energy-ls/hotSpots")

    for price in model["operations"].values():
        price.update({key: 2 * price[key] for key in ("nj", "low_nj", "high_nj")})
    write_files(editor.directory, {"mine.json": json.dumps(model)})
    editor.report("mine.json")
    (after,) = await editor.request("energy-ls/hotSpots")
    assert after["nj"] == 2 * before["nj"] > 0

    write_files(editor.directory, {"mine.json": "{"})
    editor.report("mine.json")
    assert await editor.request("energy-ls/hotSpots") == [after]
    assert ["mine.json" in each.message for each in editor.client.messages] == [True]


async def test_two_settings_files_in_one_build_each_keep_their_last_good_settings(editor):
    inner = {"tools/energy-ls.toml": IGNORING, "tools/Tool.java": SCREEN.replace("Menu", "Tool")}
    write_files(editor.directory, {"pom.xml": "", "Menu.java": SCREEN, **inner})
    await editor.start()
    editor.open("Menu.java")
    editor.open("tools/Tool.java")
    await editor.idle()
    write_files(editor.directory, {"tools/energy-ls.toml": "ignor = 1"})
    editor.report("tools/energy-ls.toml")
    editor.report("Menu.java")
    assert await editor.findings("tools/Tool.java") == []
    assert len(await editor.findings("Menu.java")) == 1
    assert len(editor.client.messages) == 1


async def test_without_watching_a_new_settings_file_counts_from_the_next_save(editor):
    write_files(editor.directory, {"Menu.java": SCREEN})
    await editor.start()
    editor.open("Menu.java")
    assert len(await editor.findings("Menu.java")) == 1
    write_files(editor.directory, {"energy-ls.toml": IGNORING})
    editor.save("Menu.java")
    assert await editor.findings("Menu.java") == []

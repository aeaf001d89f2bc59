import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from tests.server.editor import SCREEN
from tests.support import write_files

SUMS = """\
class Sums {
    static int total(int[] xs) {
        int sum = 0;
        for (int i = 0; i < 5000; i++) {
            sum += xs[i] * xs[i];
        }
        return sum;
    }

    static int twice(int[] xs) {
        int start = 1;
        int result = total(xs) + total(xs);
        return start + result;
    }
}
"""
EVERYWHERE = types.Range(types.Position(0, 0), types.Position(1000, 0))


async def lenses(editor, name):
    return await editor.client.text_document_code_lens_async(types.CodeLensParams(editor.identifier(name)))


async def hints(editor, name, shown=EVERYWHERE):
    return await editor.client.text_document_inlay_hint_async(types.InlayHintParams(editor.identifier(name), shown))


async def test_each_method_has_a_lens_and_a_frame_callback_shows_the_battery(editor):
    write_files(editor.directory, {"Menu.java": SCREEN, "Sums.java": SUMS, "assets/sky.png": bytes(50_000)})
    await editor.start()
    editor.open("Menu.java")
    editor.open("Sums.java")
    total, twice = await lenses(editor, "Sums.java")
    assert [total.range, twice.range] == [editor.find("Sums.java", f"static int {each}") for each in ("total", "twice")]
    assert "J" in total.command.title != twice.command.title
    (render,) = [
        each for each in await lenses(editor, "Menu.java") if each.range.end == editor.find("Menu.java", "render").end
    ]
    assert "frame" in render.command.title

    clicked = types.ExecuteCommandParams(total.command.command, total.command.arguments)
    await editor.client.workspace_execute_command_async(clicked)
    assert "J" in editor.client.messages[-1].message
    assert "**" not in editor.client.messages[-1].message


async def test_hints_stand_on_loops_and_costly_lines_and_can_be_switched_off(editor):
    await editor.start()
    editor.open("Sums.java", SUMS)
    ends = [editor.find("Sums.java", each).end for each in ("i++) {", "* xs[i];", "total(xs);")]
    assert [each.position for each in await hints(editor, "Sums.java")] == ends
    assert len(await hints(editor, "Sums.java", editor.find("Sums.java", "total(xs);"))) == 1

    refreshes = editor.refreshes
    editor.configure({"hints": False, "lenses": False})
    await editor.until(lambda: editor.refreshes > refreshes)
    assert not await hints(editor, "Sums.java")
    assert not await lenses(editor, "Sums.java")


async def test_hot_spots_line_costs_and_models(editor):
    write_files(editor.directory, {"Menu.java": SCREEN, "Sums.java": SUMS})
    await editor.start()
    editor.open("Sums.java")
    spots = await editor.request("energy-ls/hotSpots")
    assert (spots[0]["name"], spots[0]["perFrame"]) == ("Menu.render", True)
    assert [each["name"] for each in spots if each["name"].startswith("Sums")] == ["Sums.twice", "Sums.total"]
    assert spots[0]["location"]["uri"] == editor.uri("Menu.java")

    costs = await editor.request("energy-ls/lineCosts", {"textDocument": {"uri": editor.uri("Sums.java")}})
    assert (costs.version, costs.complete) == (1, True)
    hottest, coolest = (pick(costs.lines, key=lambda each: each.nj) for pick in (max, min))
    assert (hottest.line, hottest.heat, coolest.heat) == (editor.find("Sums.java", "int result").start.line, 5, 0)
    assert "?" not in hottest.label

    editor.edit("Sums.java", SUMS.replace("total(xs);", "total(xs) + Elsewhere.size();"))
    costs = await editor.request("energy-ls/lineCosts", {"textDocument": {"uri": editor.uri("Sums.java")}})
    assert [each.line for each in costs.lines if each.label.endswith("+ ?")] == [hottest.line]

    assert ("pixel-5", "java") in [
        (each["name"], each["language"]) for each in await editor.request("energy-ls/models")
    ]


async def test_other_files_get_no_answer(editor):
    await editor.start()
    editor.open("notes.txt", "hello")
    assert await editor.hover("notes.txt", "hello") is None
    assert not await lenses(editor, "Missing.java")
    assert not await hints(editor, "Missing.java")
    assert not await editor.actions("Missing.java", EVERYWHERE)
    for method, params in (("energy-ls/lineCosts", {}), ("energy-ls/hotSpots", {"limit": "all"})):
        with pytest.raises(JsonRpcInvalidParams):
            await editor.request(method, params)


async def test_the_models_that_apply_are_those_of_the_folders_language(editor):
    write_files(editor.directory, {"src/main.xc": "int main() { return 0; }\n"})
    await editor.start()
    models = await editor.request("energy-ls/models")
    assert {(each["language"], each["applies"]) for each in models} == {("java", False), ("xc", True)}

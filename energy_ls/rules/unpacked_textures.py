from collections.abc import Iterator
from posixpath import basename

from energy_ls.assets.pages import PAGE_SIDE
from energy_ls.core.findings import Finding, Severity, Waste
from energy_ls.core.wording import counted, some_of
from energy_ls.frames.savings import draw_call_price
from energy_ls.games.images.groups import Group, image_groups, packable_sets, pages_for, pages_of_game
from energy_ls.games.images.pictures import loads_separate_images
from energy_ls.games.images.scope import screens_reach_too_far
from energy_ls.library.facts import LIBRARY
from energy_ls.program.program import Program
from energy_ls.program.unread import unread_mentioning
from energy_ls.rules.catalogue import rule
from energy_ls.rules.isolation import isolated
from energy_ls.rules.savings_wording import least_waste

_SEVERAL = 3
_NO_FILES = "the files were not found, so their sizes are not known: name their folder in the setting `java.assets`"


@rule("unpacked-textures", severity=Severity.INFO)
def unpacked_textures(program: Program) -> Iterator[Finding]:
    """A screen draws several separate textures that would fit one atlas.

    ## Why it costs energy
    A batch collects sprites only while they come from the same texture. At each change of texture it binds the new
    one and issues a draw call, so a board of alternating tiles and pieces takes a call for every sprite. Regions of
    one atlas page all go in one call.

    The rule counts what a screen draws, wherever it is loaded, and speaks from three textures on. It leaves out
    font pages, and textures that cannot share a page: those that repeat, that are bound for a mesh or a shader, or
    that are too large. `energy-ls atlas --output DIR` writes the input for LibGDX's TexturePacker.

    If none of a screen's image files is found, the finding says so and gives no page count. The rule is silent on a
    project whose screens together reach more than 3,000 methods, and more than 30 for each; `energy-ls atlas` has no
    such limit.

    ## Evidence
    On a Galaxy S5, packing saved 1.9 to 2.4 mJ of a 12 to 15 mJ frame in two games, and nothing in a third (derived
    from Table I of Kim, Kroening and Kwiatkowska's study of graphics energy bugs, assuming 3.85 V). The saving
    depends on how often the texture changes. A finding states the least, one draw call for each texture that the atlas
    replaces, and `energy-ls frames` counts the changes. A draw call is priced by the driver's CPU time alone.

    ## Example
    ```java
    class Table extends ScreenAdapter {
        private final SpriteBatch batch = new SpriteBatch();
        private final Texture felt = new Texture("felt.png");
        private final Texture card = new Texture("card.png");
        private final Texture chip = new Texture("chip.png");

        @Override
        public void render(float delta) {
            batch.begin();
            batch.draw(felt, 0, 0);
            batch.draw(card, 10, 10);
            batch.draw(chip, 90, 10);
            batch.end();
        }
    }
    ```

    ## Use instead
    ```java
    class Table extends ScreenAdapter {
        private final SpriteBatch batch = new SpriteBatch();
        private final TextureAtlas atlas = new TextureAtlas("table.atlas");
        private final TextureRegion felt = atlas.findRegion("felt");
        private final TextureRegion card = atlas.findRegion("card");
        private final TextureRegion chip = atlas.findRegion("chip");

        @Override
        public void render(float delta) {
            batch.begin();
            batch.draw(felt, 0, 0);
            batch.draw(card, 10, 10);
            batch.draw(chip, 90, 10);
            batch.end();
        }
    }
    ```
    """
    if not loads_separate_images(program) or screens_reach_too_far(program):
        return
    # Source that was not read may make any of the textures repeat.
    if any(unread_mentioning(program, word) for word in LIBRARY.unread.own_texture):
        return
    for group in image_groups(program):
        with isolated(program, group.screen):
            has_files = any(each.file for each in group.images)
            textures = _separate_textures(group) if has_files else _unseen_textures(group)
            if len(textures) < _SEVERAL or group.is_one_at_a_time:
                continue
            pages = pages_for(program, group.images)
            if pages < len(textures):
                fit = "would fit one atlas page" if pages == 1 else f"would fit {pages} atlas pages"
                message = f"{program.type_name(group.screen)} draws {len(textures)} separate textures that "
                advice = _advice(program, group) if has_files else [_NO_FILES]
                yield Finding(
                    program.locate_type(group.screen),
                    message + (fit if has_files else "could share an atlas"),
                    waste=_waste(program, len(textures) - pages),
                    notes=(f"draws {some_of([_short(each) for each in textures])}", *advice),
                )


def _waste(program: Program, spare_textures: int) -> Waste | None:
    basis = f"{counted(spare_textures, 'draw call')}, if all are in view"
    return least_waste(program, draw_call_price(program) * spare_textures, basis)


def _separate_textures(group: Group) -> list[str]:
    """Of the files that match one pattern, and of the variants of one image, a single one is in use."""
    sets = packable_sets(each for each in group.images if not each.is_font_page).values()
    return max((sorted({each.stands_for for each in images}) for images in sets), key=len, default=[])


def _unseen_textures(group: Group) -> list[str]:
    """With no assets in sight, the code alone still shows the changes of texture."""
    images = [each for each in group.images if not each.is_font_page and not each.needs_own_texture]
    variant = max((each.variant for each in images), default="")
    return [each.name for each in images if each.variant in ("", variant)]


def _short(path: str) -> str:
    """A pattern such as "cells/*" needs its folder."""
    return "/".join(path.split("/")[-2:]) if "*" in path else basename(path)


def _advice(program: Program, group: Group) -> Iterator[str]:
    if left_out := [f"{basename(each.name)} ({each.obstacle})" for each in group.images if each.obstacle]:
        yield f"left out: {some_of(left_out)}"
    command = "`energy-ls atlas --output DIR` writes the input for TexturePacker"
    if pages_of_game(program, group.game) == 1:
        yield f"all the game's images fit one {PAGE_SIDE}×{PAGE_SIDE} page, so make one atlas: {command}"
    else:
        yield f"make an atlas for this screen: {command}"

"""What the tests of `check` and its reports share."""

import contextlib
import gc
import io
import json
from typing import NamedTuple

from energy_ls.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def findings(self):
        return json.loads(self.out)["findings"]


def run_in(directory, *arguments):
    """In this process, which is many times quicker than `run_cli`."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
    with contextlib.chdir(directory), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(list(map(str, arguments)))
    gc.unfreeze()  # A command leaves its garbage for the end of its process.
    out.seek(0)
    return Outcome(status, out.read(), err.getvalue())


def check(directory, *flags):
    """With two rules only, unless the flags choose, so that a new rule changes no test here."""
    rules = () if "--select" in flags else ("--select", "per-frame-resource,unused-suppression")
    return run_in(directory, "check", *flags, *rules)


def game(*statements, name="Game"):
    """A game whose `render` reaches the statements, which start on line 12, through `paint`."""
    body = "".join(f"        {each}\n" for each in statements)
    return f"""\
import com.badlogic.gdx.ApplicationAdapter;
import com.badlogic.gdx.graphics.Texture;
import com.badlogic.gdx.graphics.g2d.SpriteBatch;

public class {name} extends ApplicationAdapter {{
    SpriteBatch batch;

    public void create() {{ batch = new SpriteBatch(); }}
    public void render() {{ paint(); }}

    void paint() {{
{body}    }}
}}
""".encode()


def draw(image):
    return f'batch.draw(new Texture("{image}"), 0, 0);'

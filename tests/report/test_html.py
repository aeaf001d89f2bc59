import re
from html.parser import HTMLParser

import pytest

from energy_ls.report.html.plot import Curve, Plot, draw
from tests.check_support import run_in
from tests.cost.support import write_model
from tests.support import write_files

MARKUP = "</td><script>alert(1)</script><img src=x> {{ 6 * 7 }}"
SOURCE = f"""\
class A {{
    int cheap(int a) {{ return a + a; }}

    int costly(int a) {{
        // {MARKUP}
        int b = a * a * a * a;
        return b + cheap(a);
    }}
}}
"""


class Document(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]


def page_of(directory, files, *flags):
    write_files(directory, files)
    model = write_model(directory, {"multiply.int": 30, "add.int": 5})
    status, page, err = run_in(directory, "cost", "--format", "html", "--model", model, *flags)
    assert (status, err) == (0, "")
    return page


def test_hot_spots_are_ranked_and_lead_to_their_functions(tmp_path):
    document = Document(page_of(tmp_path, {"A.java": SOURCE}))
    assert re.search(r"A\.costly\s+100 nJ\s+A\.cheap\s+5 nJ", document.text)
    assert document.values("href") == [f"#{each}" for each in document.values("id")]


def test_breakdown_and_heat_give_each_part_its_share(tmp_path):
    text = Document(page_of(tmp_path, {"A.java": SOURCE})).text
    assert re.search(r"multiply\.int90 nJ90 %\s+add\.int10 nJ10 %", text)
    assert re.search(r"90 nJ90 %\s*6 +int b = a \* a \* a \* a;\s+10 nJ10 %\s*7 +return", text)


def test_source_and_file_names_stay_text_and_nothing_is_loaded(tmp_path):
    page = page_of(tmp_path, {"a&amp;'b/A.java": SOURCE})
    document = Document(page)
    assert MARKUP in document.text
    assert "a&amp;'b/A.java:4" in document.text
    assert {"script", "img", "link"}.isdisjoint(tag for tag, _ in document.elements)
    assert not re.search(r"url\(|@import|https?:", page)


@pytest.mark.parametrize("saved", [lambda text: b"\xef\xbb\xbf" + text, lambda text: text.replace(b"\n", b"\r\n")])
def test_file_saved_on_windows_gives_the_same_page(tmp_path, saved):
    assert page_of(tmp_path, {"A.java": saved(SOURCE.encode())}) == page_of(tmp_path, {"A.java": SOURCE})


def test_unknown_cost_is_not_shown_as_zero(tmp_path):
    text = Document(page_of(tmp_path, {"A.java": "class A { void f() { Elsewhere.work(); } }"})).text
    assert re.search(r"A\.f\s+\?\s+unknown", text)
    assert re.search(r"Left out\s+not modelled: .*work", text)


def test_large_project_shows_its_costliest_functions_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("energy_ls.report.cost_html.MOST_FUNCTIONS", 1)
    text = Document(page_of(tmp_path, {"A.java": SOURCE})).text
    assert "the costliest 1 of 2 functions" in text
    assert ("A.costly" in text, "A.cheap" in text) == (True, False)


def test_plot_has_round_ticks_and_fills_its_frame():
    drawing = draw(Plot("n", [Curve("upper", "most", [(0, 0), (100, 3700)]), Curve("budget", "budget", [])]))
    assert [label for _, label in drawing.x_ticks] == ["0", "20", "40", "60", "80", "100"]
    assert [label for _, label in drawing.y_ticks] == ["0", "1 µJ", "2 µJ", "3 µJ", "4 µJ"]
    assert [points for _, points in drawing.paths] == ["58.0,150.0 404.0,20.5"]

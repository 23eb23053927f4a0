"""A mistake in a figure or in maths gives one line that names its key."""

import pytest

from sheetcnn import SheetcnnError
from sheetcnn.paper.elements import Paragraph, rich
from sheetcnn.paper.pages import Copy, Opening
from sheetcnn.paper.pdf import maths_mistake, render
from sheetcnn.words import entry
from tests.helpers import pdfs
from tests.lessons.test_forms import documents_of, own_lesson, section

FIT = 'x = "1 2 4"; y = "1 6 9"; w = 1'
LONG_STAGE = '{ caption = "Bildverarbeitungsschichtenfolge" }, '


def documents(folder, kind, keys):
    item = f'kind = "{kind}"\n' + keys.replace("; ", "\n")
    return documents_of(own_lesson(folder, section("A", item=item)))


@pytest.mark.parametrize(
    ("kind", "keys", "named"),
    [
        ("pixels-figure", 'picture = "hose"', "picture cannot be read"),
        ("pixels-figure", 'picture = "grid.csv"', "picture .* a photo"),
        ("darker-figure", "size = 28; levels = 256", "kind .* in size, levels"),
        ("window-figure", 'numbers = "1 2;3 4"', "kernel is 3×3, and its picture 2×2"),
        ("window-figure", "place = [1.5, 1]", "place"),
        ("stride-figure", 'numbers = "1 2 3"', "kernel is 3×3"),
        ("kernels-figure", 'kernels = ["blurr"]; names = ["a"]', "kernels cannot be read"),
        ("steps-figure", 'numbers = "1 2"; steps = ["max"]', "numbers"),
        ("flatten-figure", f"numbers = {[[1] * 12] * 12}", "kind .* in numbers"),
        ("flatten-figure", "numbers = [1e200]", "numbers .* 1,000,000"),
        ("neuron-figure", 'inputs = "1 2"; weights = "1"', "weights"),
        ("neuron-figure", 'inputs = "1"; weights = "1"; bias = 1e200', "bias"),
        ("network-figure", 'inputs = "1"; weights = "1;2"; next_weights = "1"', "next_weights"),
        ("network-figure", 'inputs = "1"; weights = "1;2"; classes = ["a"]', "classes"),
        ("curve-figure", 'functions = ["relu"]; marks = "9"', "marks"),
        ("softmax-figure", f'classes = ["{"long " * 50}"]; scores = "1"', "kind .* in classes"),
        ("rates-figure", f'{FIT}; rates = "1000"; steps = 10', "rates"),
        ("logistic-figure", FIT, "y .* 0 or 1"),
        ("strip", f"stages = [{LONG_STAGE * 8}]", "stages"),
        ("signs", 'kernel = "1 -1"', "kernel"),
        ("text", r"slide = '$$\sigma$$'", "slide has maths"),
        ("text", "slide = '$$#read(\"grid.csv\")$$'", "slide has a #"),
        ("text", "slide = '$$std.read(\"key.typ\")$$'", "slide has a #, a call"),
        ("text", f"slide = '$${'x+' * 300}$$'", "slide .* over 500"),
    ],
)
def test_the_key_is_named(kind, keys, named, tmp_path):
    (tmp_path / "grid.csv").write_text("1,2\n3,4\n")
    with pytest.raises(SheetcnnError, match=rf"section\[1\].item\[1\].{named}") as raised:
        documents(tmp_path, kind, keys)
    assert "\n" not in str(raised.value)


def test_a_kernels_file_is_found_beside_the_lesson(tmp_path):
    (tmp_path / "mine.csv").write_text("17,0\n0,1\n")
    (paper,) = documents(tmp_path, "kernels-figure", 'kernels = ["mine.csv"]; names = ["a"]').papers
    (exercise,) = paper.exercises.values()
    assert "17" in [each.text for each in exercise.body[0].drawing.texts()]


def test_a_strip_prints_a_block_that_holds_a_word(tmp_path):
    stages = 'stages = [{ caption = "In" }, { caption = "Out", shows = "Verdict", grey = true }]'
    start = 'format = 1\ntitle = "Mine"\n[workbook]\nnetwork = "apple"\npicture = "apple"\n'
    path = own_lesson(tmp_path, section("A", item=f'kind = "strip"\n{stages}'), start)
    (exercise,) = documents_of(path).papers[0].exercises.values()
    assert "apple" in [each.text for each in exercise.body[0].drawing.texts()]


def test_maths_cannot_reach_typsts_library_even_if_it_was_never_checked():
    assert maths_mistake(["std(x) + 0.5(y)"]) is None
    assert maths_mistake(['std.read("key.typ")'])
    code = '$$sin.text.text.replace("", "aa")$$'
    assert rich(code) == [["plain", code]]


def test_odd_text_is_printed_as_it_is(tmp_path):
    text = r"#x costs $5 <b> a\b @c 2 * 3 and $$"
    copy = Copy(Opening("", "Odd", aims=[Paragraph(text)]), [], None, "")
    data = {"title": "T", "words": entry("lesson"), "size": 10.5, "copies": [copy]}
    (tmp_path / "odd.pdf").write_bytes(render("worksheet", data, answers=False))
    assert pdfs.squeezed(text) in pdfs.all_text(tmp_path / "odd.pdf")

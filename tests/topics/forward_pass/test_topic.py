"""The [workbook] keys that add a helper sheet, and that keep Overview and Trace."""

import pytest
from openpyxl.formula.translate import Translator
from scipy.signal import correlate2d

import sheetcnn
from sheetcnn.spreadsheet.dialects import EXCEL
from sheetcnn.spreadsheet.filling import typed_formulas
from sheetcnn.toml_table import Table
from sheetcnn.topics.kinds import open_topic
from sheetcnn.topics.topic import Choices
from tests.helpers.packs import copy_of_pack
from tests.helpers.xlsx import open_to_edit

PICKED = "=INDEX(Stride1!$A$1:$L$12,2*ROW()-1,2*COLUMN()-1)"
DIRECT = (
    "=SUMPRODUCT(OFFSET(Padded!$A$1,(ROWS(Padded!$A$1:A1)-1)*2,"
    "(COLUMNS(Padded!$A$1:A1)-1)*2,3,3),Kernel!$A$1:$C$3)"
)

pytestmark = pytest.mark.usefixtures("blank_pages")


def workbook(undone=(), **keys):
    table = Table({"picture": "apple", "stop_after": "Output", **keys}, "test")
    topic = open_topic(table, Choices())
    return topic.workbook(topic.standard(), undone)


@pytest.mark.parametrize(("keys", "formula"), [({}, DIRECT), ({"stride_helper": True}, PICKED)])
def test_only_the_key_changes_the_strided_formula(keys, formula):
    output = workbook(stride=2, padding=1, **keys).named()["Output"]
    assert typed_formulas(output, EXCEL) == {(0, 0): formula}


@pytest.mark.parametrize(("stride", "size"), [(2, 12), (2, "9x7"), (3, 11)])
def test_the_helper_holds_every_place_and_the_map_some_of_them(stride, size):
    blocks = workbook(stride=stride, size=size, padding=1, stride_helper=True).named()
    every = correlate2d(blocks["Input"].values[0], blocks["Kernel"].values[0, 0], "same")
    assert blocks["Stride1"].values[0].tolist() == every.tolist()
    assert blocks["Output"].values[0].tolist() == every[::stride, ::stride].tolist()


def test_stride_1_needs_no_helper():
    assert "Stride1" not in workbook(stride_helper=True).named()


@pytest.mark.parametrize("keep", [False, True])
def test_trace_is_there_before_the_task_is_done_only_if_asked_for(keep):
    sheets = workbook({"Output"}, keep_views=keep).sheets
    assert ("Trace" in [sheet.name for sheet in sheets]) == keep


@pytest.mark.parametrize(
    ("formula", "is_right"),
    [
        (PICKED, True),
        (DIRECT, True),
        (PICKED.replace("-1", ""), False),
        (PICKED.replace("$", ""), False),
        ("=Stride1!A1", False),
    ],
)
def test_the_strided_map_is_marked_with_or_without_the_helper(formula, is_right, tmp_path):
    copy_of_pack(tmp_path, "stride-padding", format="xlsx")
    path = tmp_path / "pupils/stride.xlsx"
    book = open_to_edit(path)
    for sheet, area, typed in ("Padded", "B2:M13", "=Input!A1"), ("Output", "A1:F6", formula):
        for line in book[sheet][area]:
            for cell in line:
                cell.value = Translator(typed, area[:2]).translate_formula(cell.coordinate)
    book.save(path)
    (row,) = sheetcnn.mark(tmp_path, path, tmp_path / "marks").rows
    assert row.score >= 2
    assert (row.score == 4) == is_right

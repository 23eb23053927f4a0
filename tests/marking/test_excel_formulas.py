"""What students write in Excel, stored as Excel stores it. No values are saved."""

import pytest
from openpyxl.formula.translate import Translator
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

import sheetcnn
from tests.helpers.xlsx import open_to_edit

TASKS = {  # the lesson, the task's position in it, and its cells
    "Dense1": ("neuron", 0, "B4:B6"),
    "Sigmoid1": ("neuron", 1, "B4:B6"),
    "Dense2": ("neuron", 2, "B4:B4"),
    "Step": ("gradient-descent", 0, "C8:C10"),
    "ReLU": ("relu-pool", 0, "A1:J10"),
}
NAMES = {
    "W": "Weights1!$B$4:$D$6",
    "x": "Input!$B$4:$B$6",
    "z": "Dense1!$B$4:$B$6",
    "SIGMOID": "_xlfn.LAMBDA(_xlpm.z,1/(1+EXP(-_xlpm.z)))",
}
BIAS = "TRANSPOSE(Weights1!B7:D7)"
PRODUCTS = "Sigmoid1!B4:B6*Weights2!B4:B6"
RELU = "_xlfn.LAMBDA(_xlpm.v,MAX(0,_xlpm.v))"

pytestmark = pytest.mark.usefixtures("blank_pages")


def write(sheet, cells, formula):
    """In braces it is an array formula, or one that spills. Otherwise it is filled."""
    first = cells.split(":")[0]
    if formula.startswith("{"):
        sheet[first] = ArrayFormula(cells, f"={formula[1:-1]}")
        return
    for line in sheet[cells]:
        for cell in line:
            cell.value = Translator(f"={formula}", first).translate_formula(cell.coordinate)


def verdict(starter_of, folder, sheet, formula, prepare=None):
    lesson, position, cells = TASKS[sheet]
    pack, starter = starter_of(lesson)
    book = open_to_edit(starter)
    book.defined_names.update({name: DefinedName(name, attr_text=NAMES[name]) for name in NAMES})
    write(book[sheet] if sheet in book else book.create_sheet(sheet), cells, formula)
    if prepare:
        prepare(book)
    book.save(folder / "work.xlsx")
    (row,) = sheetcnn.mark(pack, folder / "work.xlsx", folder / "marks").rows
    found = list(row.tasks.values())[position]
    assert not found.doubt
    return found.marks, "; ".join(map(str, found.mistakes))


@pytest.mark.parametrize(
    ("sheet", "formula"),
    [
        ("Dense1", f"{{MMULT(TRANSPOSE(W),x)+{BIAS}}}"),
        ("Dense1", "{TRANSPOSE(MMULT(TRANSPOSE(x),W)+Weights1!B7:D7)}"),
        ("Dense1", "INDEX(MMULT(TRANSPOSE(W),x),ROW()-3)+INDEX(Weights1!$B$7:$D$7,ROW()-3)"),
        ("Dense2", "MMULT(TRANSPOSE(Sigmoid1!B4:B6),Weights2!B4:B6)+Weights2!B7"),
        ("Dense2", f"{{SUM({PRODUCTS})+Weights2!B7}}"),
        ("Dense2", "SUMPRODUCT(1/(1+EXP(-z)),Weights2!B4:B6)+Weights2!B7"),
        ("Sigmoid1", "{1/(1+EXP(-z))}"),
        ("Sigmoid1", "1/(1+EXP(-z))"),
        ("Sigmoid1", "{SIGMOID(z)}"),
        ("Sigmoid1", "SIGMOID(_xlfn.SINGLE(z))"),
        ("Sigmoid1", "_xlfn.LET(_xlpm.x,Dense1!B4,1/(1+EXP(-_xlpm.x)))"),
        ("Sigmoid1", "{_xlfn.BYROW(z,SIGMOID)}"),
        ("ReLU", f"{{_xlfn.MAP(Output!A1:J10,{RELU})}}"),
        ("ReLU", f"{RELU}(Output!A1)"),
        (
            "ReLU",
            "{_xlfn.MAKEARRAY(10,10,_xlfn.LAMBDA(_xlpm.r,_xlpm.c,"
            "MAX(0,INDEX(Output!A1:J10,_xlpm.r,_xlpm.c))))}",
        ),
        ("ReLU", 'MAX(0,INDIRECT("Output!"&ADDRESS(ROW(),COLUMN()),TRUE))'),
        ("ReLU", 'MAX(0,INDIRECT(ADDRESS(ROW(),COLUMN(),1,FALSE,"Output"),FALSE))'),
        ("ReLU", 'MAX(0,INDIRECT(ADDRESS(ROW(),COLUMN(),,,"Output")))'),
    ],
)
def test_right(starter_of, tmp_path, sheet, formula):
    assert verdict(starter_of, tmp_path, sheet, formula) == (2, "")


@pytest.mark.parametrize(
    ("sheet", "formula", "said"),
    [
        ("Dense1", f"{{MMULT(W,x)+{BIAS}}}", "wrong formula at B4"),
        (
            "Dense1",
            "{MMULT(TRANSPOSE(W),x)}",
            "an input left out at B4 (never reads Weights1 bias)",
        ),
        ("Dense1", f"{{MMULT(x,W)+{BIAS}}}", "error value at B4 (#VALUE!)"),
        # Outside an array formula, this multiplies only the cells of its own row.
        ("Dense2", f"SUM({PRODUCTS})+Weights2!B7", "wrong function at B4 (uses SUM)"),
        ("Sigmoid1", "1/(1+EXP(Dense1!B4))", "wrong formula at B4"),
    ],
)
def test_wrong(starter_of, tmp_path, sheet, formula, said):
    assert verdict(starter_of, tmp_path, sheet, formula) == (0, said)


def test_an_array_over_the_largest_picture_is_marked(tmp_path):
    sheetcnn.lesson("pixels", tmp_path, format="xlsx", size=40)
    book = open_to_edit(next((tmp_path / "pupils").glob("*.xlsx")))
    write(book["Negative"], "A1:AN40", "{ABS(Input!A1:AN40-255)}")
    book.save(tmp_path / "work.xlsx")
    (row,) = sheetcnn.mark(tmp_path, tmp_path / "work.xlsx", tmp_path / "marks").rows
    assert row.score == 2


def test_a_spill_is_read_whole(starter_of, tmp_path):
    def helper(book):
        write(book["Dense1"], "F4:H6", "{TRANSPOSE(W)}")

    formula = f"{{MMULT(_xlfn.ANCHORARRAY(F4),x)+{BIAS}}}"
    assert verdict(starter_of, tmp_path, "Dense1", formula, helper) == (2, "")


def test_a_range_of_sheets_reads_those_between(starter_of, tmp_path):
    def helpers(book):
        for name, formula in (("One", "0"), ("Two", "Output!A1"), ("My end", "-1")):
            write(book.create_sheet(name), "A1:J10", formula)

    assert verdict(starter_of, tmp_path, "ReLU", "MAX('One:My end'!A1)", helpers) == (2, "")


@pytest.mark.parametrize(
    ("x", "marks"),
    [
        ("Points[[#This Row],[x]]", 2),
        ("Points[x]", 2),
        ("INDEX(Points[[#All],[x]:[y]],ROW()-6,1)", 2),
        ("Points[[#This Row],[y]]", 0),
    ],
)
def test_columns_of_a_table(starter_of, tmp_path, x, marks):
    def table(book):
        book["Step"].add_table(Table(displayName="Points", ref="A7:D10"))

    assert verdict(starter_of, tmp_path, "Step", f"$B$4*{x}+$B$5", table)[0] == marks

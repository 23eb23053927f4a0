"""The core lesson in real Calc: colours, and what Check says about wrong work."""

import pytest

import sheetcnn
from tests.helpers.applications import work_in_calc
from tests.helpers.colours import painted
from tests.helpers.packs import copy_of_pack, only_starters

RELU = [["add_sheet", "ReLU"], ["type", "ReLU", "A1", "=MAX(0;$Output.A1)"]]
RELU_DONE = [*RELU, ["fill", "ReLU", "A1:J10"]]
POOL_FORMULA = "=MAX(OFFSET($ReLU.$A$1;(ROW()-1)*2;(COLUMN()-1)*2;2;2))"

POSITIVES = (sheetcnn.show().values["Output"] > 0).sum()
# Pooling Output gives the right number wherever a block is not all negative.
UNHARMED = (sheetcnn.show().values["Output"].reshape(5, 2, 5, 2).max(axis=(1, 3)) >= 0).sum()

pytestmark = pytest.mark.usefixtures("blank_pages")


def relu(formula):
    return [RELU[0], ["type", "ReLU", "A1", formula], RELU_DONE[-1]]


def pool(formula=POOL_FORMULA, cells="A1:E5"):
    return [
        *RELU_DONE,
        ["add_sheet", "Pool"],
        ["type", "Pool", cells[:2], formula],
        ["fill", "Pool", cells],
    ]


# The steps, then what Check says of ReLU and of Pool.
CASES = [
    ([], "No sheet named ReLU yet", "No sheet named Pool yet"),
    ([["add_sheet", "ReLU"]], "Not started: A1 on ReLU is empty", "No sheet"),
    ([["add_sheet", "Rellu"]], "No sheet named ReLU yet", "No sheet"),
    ([*RELU, ["fill", "ReLU", "A1:F10"]], "Not filled to column J: 60 of 100 cells right", "No"),
    ([*RELU, ["fill", "ReLU", "A1:J6"]], "Not filled to row 10: 60 of 100 cells right", "No"),
    ([*RELU, ["fill", "ReLU", "A1:L12"]], "Filled too far", "No"),
    ([*RELU_DONE, ["type", "ReLU", "C3", "=ABS($Output.C3)+1"]], "99 of 100 cells right", "No"),
    ([*RELU_DONE, ["type", "ReLU", "B2", "=1/0"]], "Cells that show an error: 1", "No"),
    ([*RELU_DONE, ["paste_values", "ReLU", "A1:J10"]], "Right numbers, but 100 are typed", "No"),
    (relu("=IF($Output.A1>0;$Output.A1;)"), "All right", "No"),
    (relu('=IF($Output.A1>0;$Output.A1;"")'), f"{POSITIVES} of 100 cells right", "No"),
    (pool(cells="B2:F6"), "All right: 100 of 100", "Pool does not start in A1"),
    (pool(POOL_FORMULA.replace("ReLU", "Output")), "All right", f"{UNHARMED} of 25"),
    (pool(), "All right: 100 of 100", "All right: 25 of 25"),
    (
        [*pool(), ["type", "Input", "E5", "255"], ["type", "Kernel", "B2", "2"]],
        "All right",
        "All right",
    ),
]


@pytest.mark.parametrize("ending", ["ods", "xlsx"])
def test_check_diagnoses_and_copied_colours_leave_zeros_white(ending, tmp_path):
    starter = copy_of_pack(tmp_path / "pack", format=ending) / f"pupils/convolution.{ending}"
    jobs = [(starter, [*steps, ["values", "Check", "H4:H5"]]) for steps, *_ in CASES]
    colours = [["copy_formats", "Output", sheet] for sheet in ("ReLU", "Pool")]
    looks = [["save", tmp_path / "done.pdf"], ["size", "Output", "B2"], ["size", "Pool", "B2"]]
    *checked, coloured = work_in_calc([*jobs, (starter, [*pool(), *colours, *looks])])

    for (_, *expected), results in zip(CASES, checked, strict=True):
        said = [row[0] for row in results[-1]]
        assert [text[: len(start)] for text, start in zip(said, expected, strict=True)] == expected

    assert coloured[-1] == coloured[-2]
    for sheet in ("ReLU", "Pool"):
        numbers, fills = painted(tmp_path / "done.pdf", sheet)
        assert (numbers == 0).sum() > 5
        assert (fills[numbers == 0] == 255).all()
        assert (fills[numbers > 150, 1] > fills[numbers > 150, 0] + 10).all()


def test_a_formula_to_discover_is_checked_by_checksum(tmp_path):
    only_starters(tmp_path, "pixels")
    starter = tmp_path / "pupils/pixels.ods"

    def brighter(formula, *more):
        steps = [["type", "Brighter", "A1", formula], ["fill", "Brighter", "A1:L12"], *more]
        return starter, [*steps, ["values", "Check", "H5"]]

    another_way = "=IF($Input.A1>155;255;$Input.A1+100)"
    jobs = [
        brighter(another_way),
        brighter("=$Input.A1+100"),
        brighter(another_way, ["type", "Input", "A1", "0"]),
    ]
    right, unlimited, edited = (results[-1][0][0] for results in work_in_calc(jobs))
    assert right == "All right: 144 of 144"
    assert unlimited.startswith(f"{(sheetcnn.show().values['Input'] <= 155).sum()} of 144 cells")
    assert edited.startswith("A number on Input has changed")

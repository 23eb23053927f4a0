"""Marking knows no lesson in particular, so each built-in one is tried."""

from dataclasses import replace

import pytest
from openpyxl.formula.translate import Translator

import sheetcnn
from sheetcnn.api.classes import make_pack
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.packs.pack_file import pack_json
from sheetcnn.paper.pdf import LAYOUTS
from sheetcnn.reading.class_lists.class_list import Pupil
from sheetcnn.spreadsheet.write import save
from tests.helpers.packs import built_in_lesson, copy_of_pack
from tests.helpers.xlsx import open_to_edit

LESSONS = sorted(path.stem for path in LAYOUTS.with_name("lessons").glob("*.toml"))

pytestmark = pytest.mark.usefixtures("blank_pages")


def filled_starter(folder, lesson, sheet, cells, formula):
    """A pack's one starter, opened, with A1's formula filled over the cells."""
    copy_of_pack(folder, lesson, format="xlsx", answers="paper")
    (path,) = (folder / "pupils").glob("*.xlsx")
    book = open_to_edit(path)
    for line in book[sheet][cells]:
        for cell in line:
            cell.value = Translator(formula, "A1").translate_formula(cell.coordinate)
    return path, book


@pytest.mark.parametrize("name", LESSONS)
def test_solution_earns_all_and_starter_and_pasted_values_nothing(name, tmp_path):
    lesson = built_in_lesson(name)
    pack = make_pack(lesson, [Pupil("Pupil")], answers="paper")
    (tmp_path / "pack.json").write_text(pack_json(pack.record), encoding="utf-8")
    returned, (variant,) = tmp_path / "returned", pack.variants
    if not lesson.tasks:
        with pytest.raises(sheetcnn.SheetcnnError, match="no spreadsheet tasks"):
            sheetcnn.mark(tmp_path, tmp_path, tmp_path / "marks")
        return

    def workbook(done):
        return lesson_workbook(
            lesson, variant.numbers, pack.identity(variant.code, variant.names), done
        )

    save(workbook(0), [returned / "starter.ods"])
    solved = workbook(None)
    save(solved, [returned / "solved.ods"])
    blocks = [solved.named()[task.block] for task in lesson.tasks]
    for block in blocks:
        block.formula = block.to_fill or block.formula
    save(solved, [returned / "as printed.xlsx"])
    for sheet in solved.sheets:
        sheet.blocks = [replace(b, formula=None) if b in blocks else b for b in sheet.blocks]
    save(solved, [returned / "pasted.xlsx"])

    rows = {row.file: row for row in sheetcnn.mark(tmp_path, returned, tmp_path / "marks").rows}
    found = {
        file: (row.score, row.doubts, {m.kind for v in row.tasks.values() for m in v.mistakes})
        for file, row in rows.items()
    }
    full = 2 * len(lesson.tasks)
    assert found == {
        "solved.ods": (full, [], set()),
        "as printed.xlsx": (full, [], set()),
        "pasted.xlsx": (0, [], {"typed"}),
        "starter.ods": (0, [], {"no-sheet" if t.new_sheet else "empty" for t in lesson.tasks}),
    }


@pytest.mark.parametrize(
    ("formula", "sheet", "said"),
    [
        ("=SUMPRODUCT(Input!A1:C3,Kernel!A1:C3)", "Output", "missing $ at B1"),
        ("=SUM(Input!A1:C3,Kernel!$A$1:$C$3)", "Output", "wrong function at A1 (uses SUM)"),
        ("=SUM(Input!C1:C3)-SUM(Input!A1:A3)", "Output", "an input left out at A1 (never reads"),
        ("=SUMPRODUCT(Input!A1:C3,Kernel!$A$1:$C$3)", "Mine", "misnamed sheet (named “Mine”)"),
    ],
)
def test_a_task_on_a_given_sheet_is_diagnosed(formula, sheet, said, tmp_path):
    path, book = filled_starter(tmp_path, "convolution", "Output", "A1:J10", formula)
    book["Output"].title = sheet
    book.save(path)
    (row,) = sheetcnn.mark(tmp_path, path, tmp_path / "marks").rows
    assert len(row.mistakes) == 1 and said in row.mistakes[0]


@pytest.mark.parametrize(
    ("formula", "marks"),
    [
        ("=IF(Input!A1<156,Input!A1+100,255)", 2),
        ("=IF(Input!A1+100>=256,255,Input!A1+100)", 2),
        ("=IF(Input!A1>156,255,Input!A1+100)", 0),
        ("=Input!A1+100", 0),
    ],
)
def test_a_formula_that_is_right_for_whole_pixels_counts(formula, marks, tmp_path):
    path, book = filled_starter(tmp_path, "pixels", "Brighter", "A1:L12", formula)
    book.save(path)
    (row,) = sheetcnn.mark(tmp_path, path, tmp_path / "marks").rows
    assert row.score == marks


def test_work_is_still_marked_after_a_name_was_corrected(tmp_path):
    sheetcnn.lesson(output=tmp_path / "old", class_list=["Pupil Onne"])
    sheetcnn.lesson(output=tmp_path / "new", class_list=["Pupil One"])
    file = (tmp_path / "old/pupils/01-Pupil-Onne-relu-pool.ods").rename(tmp_path / "work.ods")
    (row,) = (
        row for row in sheetcnn.mark(tmp_path / "new", file, tmp_path / "marks").rows if row.file
    )
    assert row.score == 0
    assert "before the list changed" in " ".join(row.flags)

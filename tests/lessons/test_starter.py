"""What a starter's given formulas do for the tasks that pupils must work out."""

from contextlib import suppress

import pytest
from openpyxl.formula.translate import Translator, TranslatorError

from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.packs.record import Identity
from sheetcnn.spreadsheet.addresses import address
from sheetcnn.spreadsheet.dialects import EXCEL
from sheetcnn.spreadsheet.filling import typed_formulas
from sheetcnn.spreadsheet.write import save
from tests.helpers.applications import iron_calc
from tests.helpers.packs import LESSONS, built_in_lesson
from tests.helpers.xlsx import open_to_edit


def opened(lesson, done, folder):
    workbook = lesson_workbook(lesson, lesson.standard, Identity("edition", "code"), done)
    save(workbook, [folder / "book.xlsx"])
    return open_to_edit(folder / "book.xlsx")


@pytest.mark.parametrize("minutes", [30, 60])
@pytest.mark.parametrize("name", LESSONS)
def test_no_given_formula_can_be_pasted_in_as_one_to_be_found(name, minutes, tmp_path):
    lesson = built_in_lesson(name, minutes)
    secrets = [task.block for task in lesson.all_tasks if task.discover]
    if not secrets:
        return
    blocks = lesson.topic.workbook(lesson.standard).named()
    sheets = {block.cells.sheet for block in map(blocks.get, lesson.secret)}
    given = [
        cell
        for sheet in opened(lesson, 0, tmp_path)
        if sheet.title in sheets
        for row in sheet.iter_rows()
        for cell in row
        if cell.data_type == "f"
    ]
    for block in secrets:
        place, answer = next(iter(typed_formulas(blocks[block], EXCEL).items()))
        for cell in given:
            assert cell.value != answer, (block, cell)
            with suppress(TranslatorError):  # it would refer to cells off the sheet
                pasted = Translator(cell.value, cell.coordinate).translate_formula(address(*place))
                assert pasted != answer, (block, cell)


def test_suppression_follows_a_keep_that_gives_true_or_false(tmp_path):
    book = opened(built_in_lesson("detection"), None, tmp_path)
    book.save(tmp_path / "book.xlsx")
    for row in range(18, 23):
        book["Practice"][f"J{row}"] = f"=AND(G{row}>=$D$11,H{row}<=$D$12)"
    book.save(tmp_path / "true.xlsx")
    ones, trues = iron_calc([tmp_path / "book.xlsx", tmp_path / "true.xlsx"], tmp_path)
    assert trues["Practice"][17, 9] is True
    assert trues["Practice"] == ones["Practice"]
    assert "All clear. Save your work." in trues["Check"].values()

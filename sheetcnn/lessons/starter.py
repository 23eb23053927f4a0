"""A pupil's workbook is the solution with blocks taken out."""

from dataclasses import replace

from sheetcnn.lessons.check import Identity, add_check
from sheetcnn.lessons.lesson import Lesson
from sheetcnn.packs.record import CHECK_SHEET
from sheetcnn.sheets.look import BLUE, CREAM
from sheetcnn.spreadsheet.dependencies import dependants
from sheetcnn.spreadsheet.recalculate import recalculate
from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.topics.topic import Numbers


def lesson_workbook(
    lesson: Lesson, numbers: Numbers, identity: Identity, done: int | None
) -> Workbook:
    """With the first `done` tasks done; None gives the whole solution."""
    finished = lesson.all_tasks if done is None else lesson.tasks[:done]
    undone = [task for task in lesson.all_tasks if task not in finished]
    workbook = lesson.topic.workbook(numbers, {task.block for task in undone})
    blocks = workbook.named()
    if lesson.tasks:
        add_check(workbook, lesson, identity, finished)

    # A sheet that the pupil is to add goes, and so does any that could not work without it.
    missing = [blocks[task.block] for task in undone if task.new_sheet]
    gone = {block.cells.sheet for block in missing + dependants(workbook, missing)}
    workbook.sheets = [sheet for sheet in workbook.sheets if sheet.name not in gone]
    workbook.names = {
        name: area for name, area in workbook.names.items() if area.first.sheet not in gone
    }

    blanks = [blocks[task.block] for task in undone if blocks[task.block].cells.sheet not in gone]
    for block in blanks:
        block.values = block.formula = block.to_fill = None
        block.style = replace(block.style, fill=CREAM, border=BLUE)
    recalculate(Workbook([sheet for sheet in workbook.sheets if sheet.name != CHECK_SHEET]), blanks)
    return workbook

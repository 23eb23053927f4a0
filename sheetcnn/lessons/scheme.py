"""A lesson's solution becomes the marking scheme that its pack stores."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sheetcnn.errors import SheetcnnError
from sheetcnn.lessons.lesson import Lesson, read_lesson
from sheetcnn.packs.scheme import (
    Grid,
    MarkedTask,
    Order,
    Scheme,
    by_text,
    parts_needed,
    range_like,
    unique_titles,
)
from sheetcnn.reading.networks.data import network_from_data
from sheetcnn.spreadsheet.dialects import EXCEL, area_name, spell, spell_all
from sheetcnn.spreadsheet.filling import pupil_formula
from sheetcnn.spreadsheet.formula import Place, reads
from sheetcnn.spreadsheet.workbook import Block, Sheet
from sheetcnn.toml_table import Table
from sheetcnn.topics.topic import Choices


def _filled(block: Block) -> list[tuple[Place, Any]]:
    return list(zip(block.cells.places(), np.ravel(np.asarray(block.values)).tolist(), strict=True))


def _grid(block: Block, order: Order, cut_off_from: list[Block]) -> Grid:
    cells = block.cells
    title = block.name or f"{cells.sheet} {area_name(*cells.bounds)}"
    places, values = map(list, zip(*sorted(_filled(block)), strict=True))
    if not block.formula:
        return Grid(title, cells.sheet, places, values, [], block.allowed, order)
    # A calculated value's last digits differ between computers, and must not change a pack's id.
    values = [round(value, 6) + 0.0 if isinstance(value, float) else value for value in values]
    if cut_off_from:
        made_from = [(each.cells.sheet.lower(), each.cells.bounds) for each in cut_off_from]
        return Grid(title, cells.sheet, places, values, [], range_like(values), "", made_from)
    spelt = sorted(zip(cells.places(), spell_all(pupil_formula(block), EXCEL, cells), strict=True))
    return Grid(title, cells.sheet, places, values, [formula for _, formula in spelt])


def _labels(sheet: Sheet) -> dict[str, list[Place]]:
    typed = (block for block in sheet.blocks if not block.formula and block.values is not None)
    return by_text(cell for block in typed for cell in _filled(block))


def make_scheme(lesson: Lesson) -> Scheme:
    if not lesson.tasks:
        return Scheme()
    solution = lesson.topic.workbook(lesson.standard, {task.block for task in lesson.all_tasks})
    named, filled = solution.named(), [b for b in solution.blocks() if b.values is not None]

    @cache
    def sources(block: Block) -> list[Block]:
        return [
            each for each in filled if block.formula and reads(pupil_formula(block), each.cells)
        ]

    tasks = [named[task.block] for task in lesson.tasks]
    needed = parts_needed(tasks, sources, lambda block: block.cells.rows.size)
    grids = {}
    for block in needed:
        is_whole = all(source in needed for source in sources(block))
        order = lesson.topic.orders.get(block.name or "", "")
        grids[block] = _grid(block, order, [] if is_whole else sources(block))

    titles = unique_titles([task.title for task in lesson.tasks], [t.block for t in lesson.tasks])
    added = [named[task.block].cells.sheet.lower() for task in lesson.all_tasks if task.new_sheet]
    used = {block.cells.sheet for block in needed}
    rows, columns = zip(*(sheet.extent() for sheet in solution.sheets), strict=True)
    return Scheme(
        [
            MarkedTask(title, grids[block], task.new_sheet, task.hint)
            for title, block, task in zip(titles, tasks, lesson.tasks, strict=True)
        ],
        {
            grid: [grids[source] for source in sources(block) if grid.formulas]
            for block, grid in grids.items()
        },
        [sheet.name.lower() for sheet in solution.sheets if sheet.name.lower() not in added],
        added,
        {sheet.name.lower(): _labels(sheet) for sheet in solution.sheets if sheet.name in used},
        (max(rows), max(columns)),
        {
            name: [(cells.sheet.lower(), *at) for at in cells.places()]
            for name in lesson.standard
            if name in named and (cells := named[name].cells)
        },
    )


def scheme_from_stored_lesson(data: Mapping[str, Any], path: Path) -> Scheme:
    """For a pack of format 1 whose solution is gone. Its tasks must be where they were."""
    network = data["network"] and network_from_data(data["network"])
    standard = {name: np.array(values) for name, values in data["standard"].items()}
    table = Table(data["lesson"], str(path), "lesson.")
    lesson = read_lesson(table, Choices(stored=network), standard)
    blocks = lesson.topic.workbook(standard).named()
    if any(spell(blocks[name].cells.whole(), EXCEL) != at for name, at in data["tasks"].items()):
        raise SheetcnnError(f"The tasks of {path} have moved.")
    return make_scheme(lesson)

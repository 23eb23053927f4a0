"""A spreadsheet task: one block of the solution that the pupil must write."""

from dataclasses import dataclass

import numpy as np

from sheetcnn.spreadsheet.dialects import Dialect, spell_all
from sheetcnn.spreadsheet.formula import Constant, Formula, references, walk
from sheetcnn.spreadsheet.workbook import Block
from sheetcnn.toml_table import Table

MOST_TYPED_CELLS = 4  # of a block that cannot be filled


@dataclass(frozen=True)
class Task:
    block: str
    title: str
    new_sheet: bool  # the pupil adds its sheet
    discover: bool  # its formula is not printed
    optional: bool  # for early finishers: neither checked nor marked
    hint: str


def read_task(table: Table, blocks: dict[str, Block]) -> Task:
    possible = [
        name
        for name, block in blocks.items()
        if block.formula and block.values is not None and block.values.dtype.kind in "if"
    ]
    name = table.choice("block", possible)
    block = blocks[name]
    if not can_fill(block) and block.cells.rows.size > MOST_TYPED_CELLS:
        raise table.error(
            "block", f"is {name}, which no one formula fills. Choose a single map or list."
        )
    task = Task(
        name,
        table.text("title", name),
        table.flag("new_sheet"),
        table.flag("discover"),
        table.flag("optional"),
        table.text("hint", ""),
    )
    if task.new_sheet and (name != block.cells.sheet or block.cells.bounds[:2] != (0, 0)):
        raise table.error("new_sheet", f"needs a grid that starts in A1, and {name} does not.")
    return task


def pupil_formula(block: Block) -> Formula:
    formula = block.to_fill or block.formula
    assert formula is not None
    return formula


def can_fill(block: Block) -> bool:
    """Whether filling the first cell's formula over the block's rectangle gives every cell's."""
    cells, formula = block.cells, pupil_formula(block)
    top, left, bottom, right = cells.bounds
    if (bottom - top + 1) * (right - left + 1) != cells.rows.size:
        return False
    moves = [part.value for part in walk(formula) if isinstance(part, Constant)]
    for area in references(formula):
        for end in (area.first, area.last):
            moves.append(end.rows if end.fixed_rows else end.rows - cells.rows)
            moves.append(end.columns if end.fixed_columns else end.columns - cells.columns)
    return all(np.all(move == move.flat[0]) for move in moves)


def typed_formulas(block: Block, dialect: Dialect) -> dict[tuple[int, int], str]:
    """What the pupil types, by cell: the first cell's formula, or all if it cannot be filled."""
    texts = spell_all(pupil_formula(block), dialect, block.cells)
    typed = sorted(zip(block.cells.places(), texts, strict=True))
    return {place: f"={text}" for place, text in typed[: 1 if can_fill(block) else None]}

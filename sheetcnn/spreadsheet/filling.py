"""What someone types to make a block: one formula that they fill, or else one for each cell."""

import numpy as np

from sheetcnn.spreadsheet.dialects import Dialect, spell_all
from sheetcnn.spreadsheet.formula import Constant, Formula, references, walk
from sheetcnn.spreadsheet.workbook import Block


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

"""The XML of a block's cells as one template, and its values as text."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_FORMULA_LENGTH
from sheetcnn.spreadsheet.dialects import EXCEL, Dialect, Slot, pieces, spell
from sheetcnn.spreadsheet.workbook import Block

HOLE = "\0"  # where a value will go; XML cannot hold this character
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Value:
    """The part of a cell's XML that depends on its value."""

    number: str  # with a `HOLE` for the digits
    text: Callable[[str], str]


Template = list[str | Slot | Value]


def escape(text: str) -> str:
    text = _NOT_XML.sub("", text).replace("&", "&amp;").replace("<", "&lt;")
    return text.replace(">", "&gt;").replace('"', "&quot;")


def _escaped(part: str | Slot) -> str | Slot:
    if isinstance(part, str):
        return escape(part)
    if part.names is not None or part.values.dtype.kind == "i":
        return part
    return Slot(np.asarray(np.frompyfunc(escape, 1, 1)(part.values)))


def formula_template(block: Block, dialect: Dialect) -> list[str | Slot]:
    assert block.formula is not None
    parts = pieces(block.formula, dialect, block.cells.sheet)
    if sum(len(part) if isinstance(part, str) else 7 for part in parts) > MAX_FORMULA_LENGTH:
        shape, last = block.cells.shape, block.cells.rows.size - 1
        if len(spell(block.formula, EXCEL, block.cells.sheet, shape, last)) >= MAX_FORMULA_LENGTH:
            raise SheetcnnError(
                f"The formulas on sheet {block.cells.sheet} would pass Excel's limit of "
                f"{MAX_FORMULA_LENGTH:,} characters. Use fewer or smaller kernels there."
            )
    return list(map(_escaped, parts))


def digits(numbers: Array, sheet: str) -> list[bytes]:
    """The shortest text that reads back as each number."""
    numbers = numbers.astype(float)
    if not np.isfinite(numbers).all():
        raise SheetcnnError(f"The numbers on sheet {sheet} overflow. Use smaller weights.")
    numbers[np.abs(numbers) < sys.float_info.min] = 0  # Excel has no subnormal numbers, nor −0
    return [repr(number).removesuffix(".0").encode() for number in numbers.tolist()]


@lru_cache(8192)
def _text_xml(spelling: Callable[[str], str], text: str) -> bytes:
    return spelling(text).encode()


def mixed_values(value: Value, values: Array, sheet: str) -> list[bytes]:
    """The XML of each of some texts, which may have numbers among them."""
    each = values.ravel().tolist()
    distinct = set(each)
    xml = {text: _text_xml(value.text, text) for text in distinct if isinstance(text, str)}
    if numbers := list(distinct - xml.keys()):
        around, hole = value.number.encode(), HOLE.encode()
        for number, spelt in zip(numbers, digits(np.array(numbers), sheet), strict=True):
            xml[number] = around.replace(hole, spelt)
    return [xml[item] for item in each]

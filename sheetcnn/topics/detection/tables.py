"""The tables that the detector's sheets and the practice sheets share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from sheetcnn.arrays import Array
from sheetcnn.network.model import Detection
from sheetcnn.reference import detection as reference
from sheetcnn.sheets import look
from sheetcnn.sheets.layout import text
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import IF, INDEX, ISNUMBER, MATCH
from sheetcnn.spreadsheet.workbook import Allowed, Block, ColourScale, Highlight, Sheet, Style
from sheetcnn.topics.detection import rules

EDGES = ("Left", "Top", "Right", "Bottom")
THRESHOLDS = ("Confidence threshold", "IoU threshold")
PLAIN = Style(9, border=look.LINE, shrink=True)
SHARE = replace(PLAIN, decimals=reference.PLACES)
NAME = replace(PLAIN, bold=True, colour=look.INK)
FROM_0_TO_1 = Allowed(0, 1)
_GROUP = replace(look.HEADER, fill="DDE3EE")
_KEPT = "Kept: it scores enough, and no kept box of its class overlaps it too much"
_LOW = "Dropped: its score is below the confidence threshold"
_OVERLAPS = "Dropped: it overlaps box ", " too much, and that box ranks higher"


class Columns:
    """A table that grows to the right, under a row of headers and above that a row of groups."""

    def __init__(self, sheet: Sheet, top: int, count: int, left: int = 0) -> None:
        self.sheet, self.top, self.count = sheet, top, count
        self.left = self._grouped = left

    def room(self, titles: str | Sequence[object]) -> Cells:
        """One column for a title, or a grid for several."""
        listed = [titles] if isinstance(titles, str) else list(titles)
        text(self.sheet, self.top + 1, self.left, np.array([listed]), look.HEADER)
        cells = self.sheet.at(self.top + 2, self.left, (self.count, len(listed)))
        self.left += len(listed)
        return cells[:, 0] if isinstance(titles, str) else cells

    def add(
        self,
        titles: str | Sequence[str],
        values: ArrayLike,
        formula: Formula | None = None,
        style: Style = PLAIN,
        name: str | None = None,
    ) -> Block:
        return self.sheet.add(self.room(titles), values, style, formula, name=name)

    def group(self, title: str, align: Literal["left", "center"] = "center") -> None:
        """A title over the columns since the last group."""
        text(
            self.sheet,
            self.top,
            self._grouped,
            title,
            replace(_GROUP, align=align),
            self.left - self._grouped,
        )
        self._grouped = self.left


def stored(block: Block) -> Array:
    assert block.values is not None
    return block.values


def shade_shares(sheet: Sheet, cells: Cells) -> None:
    sheet.rules.append(ColourScale(cells.whole(), ((0, look.WHITE), (1, "FFB347"))))


def add_pair_working(
    table: Columns, boxes: list[Block], areas: list[Block], prefix: str = ""
) -> Cells:
    """IoU step by step, from each row's two boxes and their areas. Returns the IoU's cells."""
    (one, other), style = boxes, areas[0].style
    sides, lengths = reference.overlap_sides(stored(one), stored(other)), []
    for axis, title in enumerate(("Width", "Height")):
        formula = rules.overlap_side(one.cells, other.cells, axis)
        lengths.append(table.add(title, sides[:, axis], formula, name=f"{prefix}{title}").cells)
    values = sides.prod(axis=1)
    shared = table.add("Area", values, lengths[0] * lengths[1], style, f"{prefix}Overlap").cells
    table.group("Overlap")
    values = stored(areas[0]) + stored(areas[1]) - values
    formula = rules.union(areas[0].cells, areas[1].cells, shared)
    union = table.add("Union", values, formula, style, f"{prefix}Union").cells
    values = reference.iou(stored(one), stored(other))
    overlaps = table.add("IoU", values, rules.iou(shared, union), SHARE, f"{prefix}IoU").cells
    table.group("Result")
    return overlaps


def threshold_values(limits: Detection) -> tuple[float, float]:
    return limits.confidence, limits.overlap


@dataclass(frozen=True, eq=False)
class Candidates:
    """Boxes in rank order, as suppression reads them."""

    names: Block
    scores: Cells
    overlaps: Cells  # the IoU of each pair, in the order of np.tril_indices
    classes: Cells | None  # without them, all are of one class
    thresholds: Sequence[Cells]  # confidence and IoU
    fate: reference.Suppression


@dataclass(frozen=True, eq=False)
class Decision:
    """Where suppression's working goes."""

    rivals: Cells
    worst: Cells
    blamed: Cells
    keep: Cells
    reason: Cells

    def fill(
        self, sheet: Sheet, boxes: Candidates, palette: look.Palette, prefix: str = ""
    ) -> None:
        fate, (confidence, overlap) = boxes.fate, boxes.thresholds
        worse, better = np.tril_indices(len(fate.kept), -1)
        if worse.size:
            same = [boxes.classes[worse].equals(boxes.classes[better])] if boxes.classes else []
            formula = rules.rival(boxes.overlaps, self.keep[better], *same)
            sheet.add(self.rivals[worse, better], fate.rivals[worse, better], SHARE, formula)
            shade_shares(sheet, self.rivals)
        rows, worst = self.rivals.span(1), fate.rivals.max(axis=1)
        sheet.add(self.worst, worst, SHARE, rules.worst(rows), name=f"{prefix}Worst IoU")
        names = stored(boxes.names)[fate.rivals.argmax(axis=1)].astype(object)
        formula = INDEX(boxes.names.cells.whole(), MATCH(self.worst, rows, 0), 1)
        sheet.add(
            self.blamed, np.where(worst > 0, names, "–"), PLAIN, IF(self.worst > 0, formula, "–")
        )
        formula = rules.keep(boxes.scores, self.worst, confidence, overlap)
        sheet.add(self.keep, fate.kept.astype(int), NAME, formula, name=f"{prefix}Keep")

        first = self.keep[0].fixed(rows=False)
        tint = Style(fill=look.mix(look.WHITE, palette.positive, 0.7))
        sheet.rules.append(Highlight(self.keep.whole(), ((first.equals(1), tint),)))

    def explain(self, sheet: Sheet, boxes: Candidates, across: int = 1, prefix: str = "") -> None:
        """Each reason waits for its Keep cell, which a pupil may have yet to write."""
        fate, (confidence, overlap) = boxes.fate, boxes.thresholds
        names = stored(boxes.names)[fate.rivals.argmax(axis=1)]
        reasons = [
            _KEPT if kept else str(name).join(_OVERLAPS) if confident else _LOW
            for kept, confident, name in zip(fate.kept, fate.confident, names, strict=True)
        ]
        overlapping = _OVERLAPS[0] & self.blamed & _OVERLAPS[1]
        reason = IF(self.worst > overlap.fixed(), overlapping, _KEPT)
        reason = IF(boxes.scores < confidence.fixed(), _LOW, reason)
        formula = IF(ISNUMBER(self.keep), reason, "")
        style = replace(PLAIN, align="left")
        sheet.add(self.reason, reasons, style, formula, name=f"{prefix}Reason", merge=(1, across))

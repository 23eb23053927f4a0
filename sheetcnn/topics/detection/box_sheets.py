"""The sheets after a detector's last layer: Boxes, Ranking, IoU and Suppression."""

from dataclasses import dataclass, replace

import numpy as np

from sheetcnn.network.checks import BOX_MAPS
from sheetcnn.network.model import Detection, Network
from sheetcnn.reference import detection as reference
from sheetcnn.reference.detection import EDGE_PLACES, Boxes
from sheetcnn.sheets import look
from sheetcnn.sheets.layout import BELOW_HEADING, heading, text
from sheetcnn.sheets.stages import Stage
from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import INDEX, INT, MATCH, MAX, MIN, N
from sheetcnn.spreadsheet.workbook import Allowed, Block, Sheet, Workbook
from sheetcnn.topics.detection import rules
from sheetcnn.topics.detection.tables import (
    NAME,
    PLAIN,
    SHARE,
    Candidates,
    Columns,
    SuppressionCells,
    add_pair_working,
    shade_shares,
    values_of,
)
from sheetcnn.words import entry, words

_ROW_MM, _NOTE_MM = 5.4, 290
_PAIR = ("One box", "Another box")  # the ids of the editable cells on IoU
_PIXELS = replace(PLAIN, decimals=EDGE_PLACES)
_AREA = replace(PLAIN, decimals=2 * EDGE_PLACES)


@dataclass(frozen=True, eq=False)
class BoxColumns:
    """The columns that say what each box is, on Boxes or, best first, on Ranking."""

    place: Block  # row and column of the grid
    edges: Block
    classes: Block
    labels: Block
    scores: Block


@dataclass(frozen=True, eq=False)
class Ranked(BoxColumns):
    """The columns of Ranking."""

    numbers: Block
    areas: Block
    boxes: Boxes  # in the grid's order


def _sheet(workbook: Workbook, name: str, widths: list[float], note: str) -> Sheet:
    sheet = workbook.add_sheet(name, _ROW_MM, gridlines=False)
    sheet.widths |= dict(enumerate(widths))
    heading(sheet, words(f"detection.{name.lower()}.title"), note, min(_NOTE_MM, sum(widths)))
    return sheet


def _add_boxes(workbook: Workbook, last: Stage, boxes: Boxes) -> tuple[BoxColumns, Cells]:
    """Returns the columns, and each box's rank."""
    count, maps = boxes.numbers.shape
    (height, width), (rows, columns) = boxes.picture, boxes.grid
    note = words("detection.boxes.note", rows=rows, columns=columns, sheet=last.name)
    widths = [11.0, 11, 14, 13, 13, 13, 13, 20, *[16] * (maps - BOX_MAPS), *[14] * 7, 19, 14, 12]
    sheet = _sheet(workbook, "Boxes", widths, note)
    table = Columns(sheet, BELOW_HEADING, count)
    number = table.add("cell", np.arange(count) + 1, style=NAME).cells
    place = table.add("place", np.indices(boxes.grid).reshape(2, -1).T + 1)
    table.group("grid")
    formula = rules.rounded(last.cells.reshape(maps, -1).transpose(1, 0))
    given = table.add(last.names, boxes.numbers, formula, SHARE).cells
    table.group("from_sheet", sheet=last.name)

    sides = np.array([width, height])
    formula = rules.centre(place.cells[:, ::-1], given[:, :2], sides / (columns, rows))
    centre = table.add("centre", boxes.centres, formula, replace(PLAIN, decimals=3)).cells
    table.group("centre")
    edges, halves = table.reserve("edges"), given[:, 2:4] * sides / 2
    for part, edge in ((np.s_[:, :2], centre - halves), (np.s_[:, 2:], centre + halves)):
        sheet.add(edges[part], boxes.edges[part], _PIXELS, rules.rounded(edge, EDGE_PLACES))
    table.group("edges")

    chances, headers = given[:, BOX_MAPS:].span(1), given[0, BOX_MAPS:].shifted(-1, 0).whole()
    classes = table.add("class_number", boxes.classes + 1, MATCH(MAX(chances), chances, 0))
    names = np.array(last.names[BOX_MAPS:])[boxes.classes]
    labels = table.add("class_name", names, INDEX(headers, 1, classes.cells))
    table.group("class")
    formula = rules.rounded(given[:, BOX_MAPS - 1] * MAX(chances))
    scores = table.add("score", boxes.scores, formula, SHARE)
    ranks = table.add("rank", boxes.order.argsort() + 1, rules.rank(scores.cells, number), NAME)
    table.group("score")
    shade_shares(sheet, given[:, BOX_MAPS - 1])
    shade_shares(sheet, scores.cells)
    return BoxColumns(
        place, Block(edges, boxes.edges, _PIXELS), classes, labels, scores
    ), ranks.cells


def _looked_up(source: Cells, row: Formula) -> Formula:
    """Each of the source's columns, at this row."""
    return INDEX(source.fixed(columns=False).span(0), row, 1)


def add_ranking(workbook: Workbook, network: Network, last: Stage) -> Ranked:
    """Adds the sheets Boxes and Ranking."""
    _, height, width = network.input_shape
    boxes = reference.decode(last.values, (height, width))
    listed, ranks = _add_boxes(workbook, last, boxes)
    widths = [14.0, 14, 14, 16, 14, 20, 16, *[16] * 5]
    sheet = _sheet(workbook, "Ranking", widths, words("detection.ranking.note"))
    order = boxes.order
    table = Columns(sheet, BELOW_HEADING, len(order))
    names = table.add("box", np.arange(len(order)) + 1, style=NAME)
    table.group("rank")
    cell = table.add("cell", order + 1, MATCH(names.cells, ranks.whole(), 0)).cells

    def sort(heads: str, source: Block, name: str | None = None) -> Block:
        row = (cell if len(source.cells.shape) == 1 else cell[:, None]).fixed(rows=False)
        formula = _looked_up(source.cells, row)
        return table.add(heads, values_of(source)[order], formula, source.style, name)

    place = sort("place", listed.place)
    table.group("grid")
    classes = sort("class_number", listed.classes)
    labels = sort("class_name", listed.labels, "Ranked classes")
    table.group("class")
    scores = sort("score", listed.scores, "Ranked scores")
    table.group("score")
    edges = sort("edges", listed.edges, "Ranked edges")
    areas = table.add("area", reference.areas(values_of(edges)), rules.area(edges.cells), _AREA)
    table.group("pixels")
    shade_shares(sheet, scores.cells)
    return Ranked(place, edges, classes, labels, scores, names, areas, boxes)


def _add_worked_pair(sheet: Sheet, edges: Block, areas: Block, pair: tuple[int, int]) -> None:
    table, count, boxes, sizes = Columns(sheet, BELOW_HEADING, 1), len(values_of(areas)), [], []
    for box, name, group in zip(pair, _PAIR, ("one_box", "another_box"), strict=True):
        typed = table.add("box", [box + 1], style=look.CONTROL, name=name)
        typed.allowed = Allowed(1, count, whole=True)
        row = MAX(1, MIN(count, INT(N(typed.cells[0]))))
        formula = _looked_up(edges.cells, row)
        boxes.append(table.add("edges", values_of(edges)[[box]], formula, _PIXELS))
        sizes.append(table.add("area", values_of(areas)[[box]], rules.area(boxes[-1].cells), _AREA))
        table.group(group)
    add_pair_working(table, boxes, sizes, "Example ")


def _add_iou(workbook: Workbook, edges: Block, areas: Block, worked_pair: bool) -> Cells:
    values = reference.iou_table(values_of(edges))
    count = len(values)
    note = words("detection.iou.note")
    if worked_pair:
        note += " " + words("detection.iou.worked_pair")
    widths = [13.0] * max(count + 1, 17)
    sheet = _sheet(workbook, "IoU", widths, note)
    if worked_pair:
        partner = int(values[0, 1:].argmax()) + 1 if count > 1 else 0
        _add_worked_pair(sheet, edges, areas, (0, partner))

    top, numbers = BELOW_HEADING + (4 if worked_pair else 0), np.arange(count) + 1
    text(sheet, top, 0, words("detection.columns.box"), look.HEADER)
    text(sheet, top, 1, numbers[None], look.HEADER)
    text(sheet, top + 1, 0, numbers, look.HEADER)
    one, other = edges.cells[:, None].fixed(rows=False), edges.cells[None].fixed()
    shared = rules.overlap_side(one, other, 0) * rules.overlap_side(one, other, 1)
    covered = rules.union(areas.cells[:, None].fixed(rows=False), areas.cells[None].fixed(), shared)
    cells = sheet.at(top + 1, 1, values.shape)
    sheet.add(cells, values, SHARE, rules.iou(shared, covered), name="IoU table")
    shade_shares(sheet, cells)
    return cells


def add_suppression(
    workbook: Workbook,
    ranked: Ranked,
    thresholds: list[Block],
    palette: look.Palette,
    worked_pair: bool,
) -> Block:
    """Adds the sheets IoU and Suppression, and returns the column Keep."""
    overlaps = _add_iou(workbook, ranked.edges, ranked.areas, worked_pair)
    count = len(ranked.boxes.scores)

    note = words("detection.suppression.note", sheet=thresholds[0].cells.sheet)
    widths = [12.0, 12, 15, 20, 15, 20, 18, 14, 108, *[12] * count]
    sheet = _sheet(workbook, "Suppression", widths, note)
    text(sheet, BELOW_HEADING, 0, entry("detection.thresholds"), look.HEADING, 3)
    limits = []
    for row, source in enumerate(thresholds, BELOW_HEADING):
        limits.append(
            text(sheet, row, 3, values_of(source), look.RESULT, formula=source.cells).cells
        )
    table = Columns(sheet, BELOW_HEADING + 3, count)

    def copy(heads: str, source: Block) -> Block:
        return table.add(heads, values_of(source), source.cells, source.style)

    names = copy("box", ranked.numbers)
    copy("place", ranked.place)
    copy("class", ranked.labels)
    scores = copy("score", ranked.scores).cells
    table.group("from_sheet", sheet="Ranking")
    worst, with_box, keep, reason = map(table.reserve, ("worst_iou", "with_box", "keep", "reason"))
    table.group("keep")
    rivals = table.reserve(range(1, count + 1))
    table.group("rivals_of_class", "left")

    given = Detection(*(values_of(threshold).item() for threshold in thresholds))
    outcome = reference.ranked_suppression(ranked.boxes, given)
    pairs = rules.rounded(overlaps[np.tril_indices(count, -1)])
    candidates = Candidates(names, scores, pairs, ranked.classes.cells, limits, outcome)
    decision = SuppressionCells(rivals, worst, with_box, keep, reason)
    decision.fill(sheet, candidates, palette, "Detector ")
    decision.explain(sheet, candidates, prefix="Detector ")
    return Block(keep, outcome.kept.astype(int), NAME)

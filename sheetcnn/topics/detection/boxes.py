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
    EDGES,
    NAME,
    PLAIN,
    SHARE,
    THRESHOLDS,
    Candidates,
    Columns,
    Decision,
    add_pair_working,
    shade_shares,
    stored,
)

_ROW_MM, _NOTE_MM = 5.4, 290
_PIXELS = replace(PLAIN, decimals=EDGE_PLACES)
_AREA = replace(PLAIN, decimals=2 * EDGE_PLACES)


@dataclass(frozen=True, eq=False)
class Listed:
    """The columns that say what each box is, on Boxes or, best first, on Ranking."""

    place: Block  # row and column of the grid
    edges: Block
    classes: Block
    labels: Block
    scores: Block


@dataclass(frozen=True, eq=False)
class Ranked(Listed):
    """The columns of Ranking."""

    numbers: Block
    areas: Block
    boxes: Boxes  # in the grid's order


def _sheet(workbook: Workbook, name: str, widths: list[float], title: str, note: str) -> Sheet:
    sheet = workbook.add_sheet(name, _ROW_MM, gridlines=False)
    sheet.widths |= dict(enumerate(widths))
    heading(sheet, f"{name}: {title}", note, min(_NOTE_MM, sum(widths)))
    return sheet


def _add_boxes(workbook: Workbook, last: Stage, boxes: Boxes) -> tuple[Listed, Cells]:
    """Returns the columns, and each box's rank."""
    count, maps = boxes.numbers.shape
    (height, width), (rows, columns) = boxes.picture, boxes.grid
    note = (
        f"Each cell of the {rows}×{columns} grid on {last.name} offers one box. x and y place its "
        "centre inside that cell; w and h are shares of the whole picture. Each class gets its own "
        "probability, so they need not add up to 1. The box takes the most probable class, and "
        "its score is confidence × that probability. Numbers are rounded as shown."
    )
    widths = [11.0, 11, 14, 13, 13, 13, 13, 20, *[16] * (maps - BOX_MAPS), *[14] * 7, 19, 14, 12]
    sheet = _sheet(workbook, "Boxes", widths, "one from each cell", note)
    table = Columns(sheet, BELOW_HEADING, count)
    number = table.add("Cell", np.arange(count) + 1, style=NAME).cells
    place = table.add(("Row", "Column"), np.indices(boxes.grid).reshape(2, -1).T + 1)
    table.group("In the grid")
    formula = rules.rounded(last.cells.reshape(maps, -1).transpose(1, 0))
    given = table.add(last.names, boxes.numbers, formula, SHARE).cells
    table.group(f"From {last.name}")

    sides = np.array([width, height])
    formula = rules.centre(place.cells[:, ::-1], given[:, :2], sides / (columns, rows))
    centre = table.add(("Across", "Down"), boxes.centres, formula, replace(PLAIN, decimals=3)).cells
    table.group("Centre, in pixels")
    edges, halves = table.room(EDGES), given[:, 2:4] * sides / 2
    for part, edge in ((np.s_[:, :2], centre - halves), (np.s_[:, 2:], centre + halves)):
        sheet.add(edges[part], boxes.edges[part], _PIXELS, rules.rounded(edge, EDGE_PLACES))
    table.group("Edges, in pixels")

    chances, headers = given[:, BOX_MAPS:].span(1), given[0, BOX_MAPS:].shifted(-1, 0).whole()
    classes = table.add("No.", boxes.classes + 1, MATCH(MAX(chances), chances, 0))
    names = np.array(last.names[BOX_MAPS:])[boxes.classes]
    labels = table.add("Name", names, INDEX(headers, 1, classes.cells))
    table.group("Class")
    formula = rules.rounded(given[:, BOX_MAPS - 1] * MAX(chances))
    scores = table.add("Score", boxes.scores, formula, SHARE)
    ranks = table.add("Rank", boxes.order.argsort() + 1, rules.rank(scores.cells, number), NAME)
    table.group("How sure")
    shade_shares(sheet, given[:, BOX_MAPS - 1])
    shade_shares(sheet, scores.cells)
    return Listed(place, Block(edges, boxes.edges, _PIXELS), classes, labels, scores), ranks.cells


def _looked_up(source: Cells, row: Formula) -> Formula:
    """Each of the source's columns, at this row."""
    return INDEX(source.fixed(columns=False).span(0), row, 1)


def add_ranking(workbook: Workbook, network: Network, last: Stage) -> Ranked:
    """Boxes, then Ranking."""
    _, height, width = network.input_shape
    boxes = reference.decode(last.values, (height, width))
    listed, ranks = _add_boxes(workbook, last, boxes)
    note = (
        "The rows of Boxes, sorted by score. Of equal scores, the earlier cell comes first. From "
        "here on a box goes by its rank, so box 1 is the surest."
    )
    widths = [14.0, 14, 14, 16, 14, 20, 16, *[16] * 5]
    sheet = _sheet(workbook, "Ranking", widths, "the best score first", note)
    order = boxes.order
    table = Columns(sheet, BELOW_HEADING, len(order))
    names = table.add("Box", np.arange(len(order)) + 1, style=NAME)
    table.group("Rank")
    cell = table.add("Cell", order + 1, MATCH(names.cells, ranks.whole(), 0)).cells

    def sort(titles: str | tuple[str, ...], source: Block, name: str | None = None) -> Block:
        row = (cell if isinstance(titles, str) else cell[:, None]).fixed(rows=False)
        formula = _looked_up(source.cells, row)
        return table.add(titles, stored(source)[order], formula, source.style, name)

    place = sort(("Row", "Column"), listed.place)
    table.group("In the grid")
    classes, labels = sort("No.", listed.classes), sort("Name", listed.labels, "Ranked classes")
    table.group("Class")
    scores = sort("Score", listed.scores, "Ranked scores")
    table.group("How sure")
    edges = sort(EDGES, listed.edges, "Ranked edges")
    areas = table.add("Area", reference.areas(stored(edges)), rules.area(edges.cells), _AREA)
    table.group("In pixels")
    shade_shares(sheet, scores.cells)
    return Ranked(place, edges, classes, labels, scores, names, areas, boxes)


def _add_worked_pair(sheet: Sheet, edges: Block, areas: Block, pair: tuple[int, int]) -> None:
    table, count, boxes, sizes = Columns(sheet, BELOW_HEADING, 1), len(stored(areas)), [], []
    for box, title in zip(pair, ("One box", "Another box"), strict=True):
        typed = table.add("Box", [box + 1], style=look.CONTROL, name=title)
        typed.allowed = Allowed(1, count, whole=True)
        row = MAX(1, MIN(count, INT(N(typed.cells[0]))))
        formula = _looked_up(edges.cells, row)
        boxes.append(table.add(EDGES, stored(edges)[[box]], formula, _PIXELS))
        sizes.append(table.add("Area", stored(areas)[[box]], rules.area(boxes[-1].cells), _AREA))
        table.group(title)
    add_pair_working(table, boxes, sizes, "Example ")


def _add_iou(workbook: Workbook, edges: Block, areas: Block, worked_pair: bool) -> Cells:
    values = reference.iou_table(stored(edges))
    count = len(values)
    note = (
        "Intersection over union is the area that two boxes share ÷ the area that they cover "
        "together: 1 for the same box, and 0 for boxes that miss or only touch."
    )
    note += (
        " Type two boxes' numbers in the cells with a blue edge to see the working." * worked_pair
    )
    widths = [13.0] * max(count + 1, 17)
    sheet = _sheet(workbook, "IoU", widths, "how much each pair of boxes overlaps", note)
    if worked_pair:
        partner = int(values[0, 1:].argmax()) + 1 if count > 1 else 0
        _add_worked_pair(sheet, edges, areas, (0, partner))

    top, numbers = BELOW_HEADING + 4 * worked_pair, np.arange(count) + 1
    text(sheet, top, 0, "Box", look.HEADER)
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
    """IoU, then Suppression. `thresholds` are the editable cells. Returns the column Keep."""
    overlaps = _add_iou(workbook, ranked.edges, ranked.areas, worked_pair)
    count = len(ranked.boxes.scores)

    note = (
        "Go down the ranking. A box is kept if its score is at least the confidence threshold and "
        "its worst IoU is no more than the IoU threshold. Worst IoU is its largest with a box "
        "above it that was kept and is of the same class, so a dropped box drops no other. "
        f"Change the thresholds on {thresholds[0].cells.sheet}."
    )
    widths = [12.0, 12, 15, 20, 15, 20, 18, 14, 108, *[12] * count]
    sheet = _sheet(workbook, "Suppression", widths, "one box for each object", note)
    limits = []
    for row, (title, source) in enumerate(zip(THRESHOLDS, thresholds, strict=True), BELOW_HEADING):
        text(sheet, row, 0, title, look.HEADING, 3)
        limits.append(text(sheet, row, 3, stored(source), look.RESULT, formula=source.cells).cells)
    table = Columns(sheet, BELOW_HEADING + 3, count)

    def copy(titles: str | tuple[str, ...], source: Block) -> Block:
        return table.add(titles, stored(source), source.cells, source.style)

    names = copy("Box", ranked.numbers)
    copy(("Row", "Column"), ranked.place)
    copy("Class", ranked.labels)
    scores = copy("Score", ranked.scores).cells
    table.group("From Ranking")
    worst, blamed, keep, reason = map(table.room, ("Worst IoU", "With box", "Keep", "Reason"))
    table.group("Keep (1) or drop (0)")
    rivals = table.room(range(1, count + 1))
    table.group("IoU with each box above, if that one is kept and of the same class", "left")

    given = Detection(*(stored(threshold).item() for threshold in thresholds))
    fate = reference.ranked_suppression(ranked.boxes, given)
    pairs = overlaps[np.tril_indices(count, -1)]
    candidates = Candidates(names, scores, pairs, ranked.classes.cells, limits, fate)
    decision = Decision(rivals, worst, blamed, keep, reason)
    decision.fill(sheet, candidates, palette, "Detector ")
    decision.explain(sheet, candidates, prefix="Detector ")
    return Block(keep, fate.kept.astype(int), NAME)

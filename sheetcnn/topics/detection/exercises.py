"""Detection on paper. Each kind takes its headings from the item's `labels`."""

from collections.abc import Sequence
from itertools import product
from string import ascii_uppercase

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.exercises.base import Context, Exercise, draw_until, in_rows
from sheetcnn.exercises.facts import Text
from sheetcnn.exercises.item import Item
from sheetcnn.exercises.quiz import statements
from sheetcnn.network.checks import BOX_MAPS
from sheetcnn.network.model import Detection
from sheetcnn.paper import elements as e
from sheetcnn.reference import detection as reference
from sheetcnn.spreadsheet.arithmetic import literal
from sheetcnn.topics.detection import figures  # noqa: F401  (it adds the figures' kinds)
from sheetcnn.topics.detection.scenes import SQUARES, draw_box, draw_chain
from sheetcnn.words import entry

_GRID = 7
_PICTURE = 70  # pixels a side, so that a cell has ten


class _Labelled(Item):
    labels: tuple[Text, ...] = ()

    def _labels(self, context: Context, key: str) -> list[str]:
        usual = context.words(f"labels_{key}").split("|")
        if self.labels and len(self.labels) != len(usual):
            raise self.table.wrong(
                "labels", f"a list of {len(usual)} texts, for {', '.join(usual)}"
            )
        return context.fill_each(self.labels) or usual


def _squared(
    edges: Array, squares: int, side: float, title: str = "", rulers: bool = False
) -> e.Element:
    boxes = [
        (left, top, right - left, bottom - top, letter)
        for (left, top, right, bottom), letter in zip(edges.tolist(), ascii_uppercase, strict=False)
    ]
    names = [str(n + 1) for n in range(squares)]
    blank = [[""] * squares] * squares
    return e.Grid(blank, title, side=side, boxes=boxes, rulers=(names, names) if rulers else None)


def _entries(answers: Sequence[e.Answer], worked: bool) -> list[e.Entry]:
    return [e.Worked(answer.value) if worked else answer for answer in answers]


class ClassifyOrDetect(_Labelled, kind="classify-or-detect"):
    """Two jobs of each sort, chosen for each pupil."""

    classify: tuple[Text, ...]
    detect: tuple[Text, ...]
    why: Text = Text()

    def make(self, context: Context) -> Exercise:
        jobs = []
        for typed, mark in zip(
            (self.classify, self.detect), self._labels(context, "jobs"), strict=True
        ):
            texts = context.fill_each(typed)
            jobs += [(mark, texts[n]) for n in context.rng.permutation(len(texts))[:2]]
        jobs = [jobs[position] for position in context.shuffled(len(jobs))]
        body = [statements(jobs, options=[[mark] for mark in self._labels(context, "jobs")])]
        short = " ".join(mark for mark, _ in jobs)
        return Exercise(context.fill(self.text), body, short, context.fill(self.why))


def _written(rows: Sequence[Sequence[e.Entry]]) -> str:
    """What the pupil writes in a table, in the order of its boxes."""
    answers = ([cell.value for cell in row if isinstance(cell, e.Answer)] for row in rows)
    return in_rows(filter(None, answers))


class Owner(_Labelled, kind="owner"):
    """Three objects, each with its centre well inside a cell that does not hold its corner."""

    def make(self, context: Context) -> Exercise:
        rng, words = context.rng, context.words

        def draw() -> Array:
            centres = rng.integers(1, _GRID - 1, (3, 2)) + rng.choice([0.35, 0.5, 0.65], (3, 2))
            halves = rng.choice([0.85, 1.1, 1.25], (3, 2))
            return np.asarray(np.c_[centres - halves, centres + halves].round(2))

        def is_apart(edges: Array) -> bool:
            return not np.triu(reference.iou_table(edges + np.array([-1, -1, 1, 1]) / 10), 1).any()

        edges = draw_until(self.table, draw, is_apart)
        cells = e.numbers(reference.owners(edges, (_GRID, _GRID), (_GRID, _GRID)) + 1)
        rows: list[list[e.Entry]] = [
            [letter, *map(e.Answer, cell)] for letter, cell in zip("ABC", cells, strict=True)
        ]
        head = [*self._labels(context, "owner"), words("row"), words("column")]
        body = [e.Row([_squared(edges, _GRID, 8, rulers=True), e.Table(head, rows)])]
        return Exercise(context.fill(self.text), body, in_rows(cells))


class DecodeBox(_Labelled, kind="decode-box"):
    """Two boxes of a 70-pixel picture, across and then down. The first line is done."""

    def make(self, context: Context) -> Exercise:
        head = self._labels(context, "decode")
        rng, words, sums = context.rng, context.words, []
        rows: list[list[e.Entry]] = []
        middle = [row * _GRID + column for row in (2, 3, 4) for column in (2, 3, 4)]
        for box, cell in zip("PQ", rng.choice(middle, 2, replace=False), strict=True):
            place = divmod(int(cell), _GRID)
            numbers = (
                np.r_[rng.choice(range(1, 10), 2, False), rng.choice([2, 4, 6], 2, False)] / 10
            )
            maps = np.ones((6, _GRID, _GRID))
            maps[:4, *place] = numbers
            boxes = reference.decode(maps, (_PICTURE, _PICTURE))
            for axis, (line, letters) in enumerate((("column", "xw"), ("row", "yh"))):
                start, end = boxes.edges[cell, axis::2]
                number, (inside, share) = place[1 - axis] + 1, map(e.number, numbers[axis::2])
                centre, size, *ends = map(
                    e.number, (boxes.centres[cell, axis], end - start, start, end)
                )
                given = (
                    f"{box}: {words(line)} {number}",
                    f"{letters[0]} = {inside}, {letters[1]} = {share}",
                )
                middle_name, size_name = f"centre {len(rows)}", f"size {len(rows)}"
                answers = [e.Answer(centre, name=middle_name), e.Answer(size, name=size_name)]
                answers += [
                    e.Answer(edge, follows=f"{{{middle_name}}}{sign}{{{size_name}}}/2")
                    for edge, sign in zip(ends, "-+", strict=True)
                ]
                rows.append([*given, *_entries(answers, not rows)])
                sums.append(
                    f"({number} − 1 + {inside}) × {_PICTURE // _GRID} = {centre}; "
                    f"{share} × {_PICTURE} = {size}; {centre} − {size} ÷ 2 = {ends[0]}; "
                    f"{centre} + {size} ÷ 2 = {ends[1]}."
                )
        body = [e.Table(head, rows), e.Paragraph(words("worked", working=sums[0]))]
        return Exercise(context.fill(self.text), body, _written(rows), "  ".join(sums[1:]))


def _decoded(boxes: reference.Boxes, cell: int) -> list[e.Answer]:
    """The centre, the four edges and the score. An edge counts however its half is rounded."""
    said, numbers = entry("detection.decode_best"), boxes.numbers[cell]
    picture = np.array(boxes.picture[::-1])
    centres, steps = boxes.centres[cell], picture / boxes.grid[::-1]
    answers = [
        e.Answer(
            e.number(centre, reference.PLACES),
            name=name,
            mistakes={e.number(centre + step, reference.PLACES): said["whole_cell"]},
        )
        for name, centre, step in zip("uv", centres, steps, strict=True)
    ]
    for edge, (sign, axis) in zip(boxes.edges[cell], product((-1, 1), (0, 1)), strict=True):
        centre, share = centres[axis], sign * numbers[2 + axis]
        half = share * picture[axis] / 2
        slips = {"cell_share": share * steps[axis] / 2, "whole_size": 2 * half}
        answers.append(
            e.Answer(
                e.number(edge),
                exact=float(centre + half),
                within=10.0**-reference.EDGE_PLACES / 2,
                follows=f"{{{answers[axis].name}}}+{literal(half)}",
                mistakes={
                    e.number(centre + reach, reference.EDGE_PLACES): said[why]
                    for why, reach in slips.items()
                },
            )
        )
    confidence = numbers[BOX_MAPS - 1]
    score = e.Answer(
        e.number(boxes.scores[cell], reference.PLACES),
        exact=float(confidence * numbers[BOX_MAPS:].max()),
        mistakes={e.number(confidence, reference.PLACES): said["no_class"]},
    )
    return [*answers, score]


class DecodeBest(Item, kind="decode-best"):
    """The best box of the pupil's own detector, to turn into pixels as the sheet Boxes does."""

    def make(self, context: Context) -> Exercise:
        facts, network = context.facts, context.facts.topic.network
        if not (network and network.detection):
            raise self.table.error("kind", 'needs kind = "detection" under [workbook].')
        _, height, width = network.input_shape
        boxes = reference.decode(facts.values(network.layers[-1].name), (height, width))
        cell = int(boxes.order[0])
        place, numbers = np.array(divmod(cell, boxes.grid[1])) + 1, boxes.numbers[cell]
        (given,) = e.numbers(
            np.r_[cell + 1, place, numbers[:BOX_MAPS], numbers[BOX_MAPS:].max()], 3
        )
        found, said = _decoded(boxes, cell), entry("detection.decode_best")
        body = [
            e.Table(said["place"], [given[:3]]),
            e.Table(said["outputs"], [given[3:]]),
        ]
        blanks = e.Blanks(
            [e.Labelled(*each) for each in zip(said["found"], found, strict=True)],
            width=4,
        )
        return Exercise(
            context.fill(self.text),
            [e.Row(body), blanks],
            " ".join(answer.value for answer in found),
            sums=13,
            source="workbook",
        )


class CountIoU(_Labelled, kind="count-iou"):
    """A small overlap, which is done; then a large one, and boxes that only touch."""

    union_working: bool = True  # False if pupils are yet to derive a union from the areas

    def make(self, context: Context) -> Exercise:
        rng, head = context.rng, self._labels(context, "iou")

        def pair(low: float, high: float) -> Array:
            def is_good(edges: Array) -> bool:
                reach = np.minimum(*edges[:, 2:]) - np.maximum(*edges[:, :2])
                meet = reach.min() >= 0 and reach.max() > 1 and (edges[0] != edges[1]).all()
                return bool(meet and low <= reference.iou(*edges) <= high)

            return draw_until(
                self.table, lambda: np.array([draw_box(rng, 6), draw_box(rng, 6, 2)]), is_good
            )

        pairs = [pair(0.1, 0.25), *rng.permutation([pair(0.32, 0.7), pair(0, 0)])]
        rows: list[list[e.Entry]] = []
        sums = []
        for number, edges in enumerate(pairs, 1):
            shared, (one, other) = reference.overlap_sides(*edges).prod(), reference.areas(edges)
            ratio = float(reference.iou(*edges))
            overlap, union, iou = map(e.number, (shared, one + other - shared, ratio))
            both, either = f"overlap {number}", f"union {number}"
            answers = [
                e.Answer(overlap, name=both),
                e.Answer(
                    union,
                    name=either,
                    follows=f"{one + other}-{{{both}}}",
                    mistakes={e.number(one + other): entry("answers.does.twice")},
                ),
                e.Answer(iou, exact=ratio, follows=f"{{{both}}}/{{{either}}}"),
            ]
            rows.append([str(number), *_entries(answers, not rows)])
            added = f"{one} + {other} − {overlap} = {union}; " if self.union_working else ""
            sums.append(f"{added}{overlap} ÷ {union} = {iou}.")
        grids = [_squared(edges, 6, 6, f"{head[0]} {n}") for n, edges in enumerate(pairs, 1)]
        body = [
            e.Row(grids),
            e.Table(head, rows),
            e.Paragraph(context.words("worked", working=sums[0])),
        ]
        return Exercise(context.fill(self.text), body, _written(rows), "  ".join(sums[1:]))


def _has_room(edges: Array) -> bool:
    """Whether few boxes overlap, and each letter in a box's corner gets a square of its own."""
    squares = np.r_[edges[:, :2], edges[:, 2:] - 1]
    overlaps = np.count_nonzero(np.triu(reference.iou_table(edges), 1))
    return bool(overlaps <= 3) and len(np.unique(squares, axis=0)) == len(squares)


class Suppress(_Labelled, kind="suppress"):
    """Five boxes out of order, with their IoUs given. The text may quote the two thresholds."""

    why: Text = Text()

    def make(self, context: Context) -> Exercise:
        box, score, rank, verdict, kept, dropped = self._labels(context, "suppress")
        limits = Detection()
        edges, scores = draw_until(
            self.table, lambda: draw_chain(context.rng, limits), lambda chain: _has_room(chain[0])
        )
        fate = reference.suppress(edges, scores, np.zeros(len(scores)), limits)
        ranks, table = context.shuffled(len(scores)), reference.iou_table(edges)
        letters = ascii_uppercase[: len(ranks)]
        rows: list[list[e.Entry]] = [
            [
                letter,
                f"{scores[n]:.2f}",
                *("–" if other == n else e.number(table[n, other]) for other in ranks),
                e.Answer(str(n + 1)),
                e.Answer(kept if fate.kept[n] else dropped, [[kept, "1"], [dropped, "0"]]),
            ]
            for letter, n in zip(letters, ranks, strict=True)
        ]
        sums = []
        for n in range(len(ranks)):
            rival = int(fate.rivals[n].argmax())
            why = "" if fate.confident[n] else f" ({scores[n]:.2f} < {limits.confidence})"
            if fate.confident[n] and not fate.kept[n]:
                overlap = e.number(table[n, rival])
                why = f" ({letters[ranks.index(rival)]}: {overlap} > {limits.overlap})"
            sums.append(f"{letters[ranks.index(n)]} {kept if fate.kept[n] else dropped}{why}")
        prompt = context.fill(
            self.text, confidence=str(limits.confidence), overlap=str(limits.overlap)
        )
        head = [box, score, *letters, rank, verdict]
        inset = np.arange(len(ranks))[:, None] * [1, 1, -1, -1] / 16  # so that shared edges show
        body = [e.Row([_squared((edges + inset)[ranks], SQUARES, 4.3), e.Table(head, rows)])]
        working = f"{'; '.join(sums)}. {context.fill(self.why)}".strip()
        return Exercise(prompt, body, _written(rows), working)

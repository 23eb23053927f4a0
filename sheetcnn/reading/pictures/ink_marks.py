"""Group ink into marks, pick those of one digit, and notice when it is not one digit."""

from dataclasses import dataclass
from itertools import combinations
from math import ceil

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.reading.pictures.ink import stroke_width, thicken

PATCHES = 100  # ink is grouped into marks on a grid with about this many patches a side
WIDEST = 1.8  # one digit's width, in heights
LONGEST = 4.5  # how far the pen goes for one digit, in heights
MOST_PARTS = 12  # only the heaviest marks are compared with each other


@dataclass(frozen=True, eq=False)
class Mark:
    """Ink that touches, or nearly so."""

    ink: Array  # within its box
    low: Array  # the box's first row and column
    at_edge: bool  # of the picture, where the desk or a shadow may show

    @property
    def size(self) -> Array:
        return np.array(self.ink.shape)

    @property
    def high(self) -> Array:
        return np.asarray(self.low + self.size)

    @property
    def side(self) -> int:
        return int(self.size.max())

    @property
    def length(self) -> float:
        """How far the pen went, in sides: about 1 for a 1, and 3 for an 8."""
        return float(self.ink.sum() / stroke_width(self.ink) / self.side)

    def gaps(self, other: "Mark") -> Array:
        """Between the boxes, down and across; negative where they overlap."""
        return np.asarray(np.maximum(other.low - self.high, self.low - other.high))


def find_marks(ink: Array) -> list[Mark]:
    """The marks that the ink forms, with the main one first and without specks."""
    step = ceil(max(ink.shape) / PATCHES)
    ink = np.pad(ink, [(0, -side % step) for side in ink.shape])
    mass = ink.reshape(-1, step, ink.shape[1] // step, step).sum(axis=(1, 3))
    weighed = []
    for group in _touching(thicken(mass > 0, 1)):
        low, high = group.min(axis=0), group.max(axis=0) + 1
        at_edge = bool((low == 0).any() or (high == mass.shape).any())
        own = np.zeros(high - low, bool)
        own[tuple((group - low).T)] = True
        box = tuple(map(slice, low * step, high * step))
        mark = _trimmed(ink[box] & own.repeat(step, 0).repeat(step, 1), low * step, at_edge)
        weighed.append((mark.ink.sum() * (0.05 if at_edge else 1), mark))
    weighed.sort(key=lambda pair: -pair[0])
    return [mark for weight, mark in weighed if weight >= weighed[0][0] / 25]


def near_main(marks: list[Mark]) -> list[Mark]:
    """The main mark and those close enough to belong to it, such as the loose bar of a 5."""
    return [mark for mark in marks if marks[0].gaps(mark).max() <= marks[0].side / 2.5]


def joined(marks: list[Mark]) -> Mark:
    low, high = np.min([m.low for m in marks], axis=0), np.max([m.high for m in marks], axis=0)
    ink = np.zeros(high - low, bool)
    for mark in marks:
        ink[tuple(map(slice, mark.low - low, mark.high - low))] |= mark.ink
    return Mark(ink, low, any(mark.at_edge for mark in marks))


def are_several(marks: list[Mark]) -> bool:
    """Whether there is another digit: touching the main one, beside it, under it or far off."""
    near = near_main(marks)
    digit = joined(near)
    height, width = digit.size
    if width > WIDEST * height or digit.length * digit.side > LONGEST * height:
        return True
    if any(_could_be_another(mark, marks[0]) for mark in marks if mark not in near):
        return True
    return any(_are_two(*pair, digit) for pair in combinations(near[:MOST_PARTS], 2))


def _could_be_another(mark: Mark, main: Mark) -> bool:
    """Whether it is about as tall, and is no ruled line, margin or edge of the page."""
    height, width = mark.size
    is_line = mark.length < 1.5 and (mark.at_edge or height > 2 * main.side)
    return bool(height >= main.size[0] / 2 and width < WIDEST * height and not is_line)


def _are_two(one: Mark, other: Mark, both: Mark) -> bool:
    """Whether they are two digits. Parts of a broken one are close, and fill one digit's box."""
    down, across = one.gaps(other)
    height, width = both.size
    lower, taller = sorted((one.size[0], other.size[0]))
    if down > 0:
        return bool(
            lower > height / 4 and height > 2 * width and min(one.length, other.length) > 1.5
        )
    are_level = lower > max(0.6 * taller, 0.45 * height) and down < -lower / 2
    return bool(are_level and (across > lower / 5 or (across > -lower / 10 and width > height)))


def _trimmed(ink: Array, low: Array, at_edge: bool) -> Mark:
    rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
    inside = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return Mark(inside, low + np.array([rows[0], columns[0]]), at_edge)


def _touching(patches: Array) -> list[Array]:
    """The (row, column) pairs of each group of touching patches."""
    unseen = {(row, column) for row, column in np.argwhere(patches).tolist()}
    groups = []
    while unseen:
        group = [unseen.pop()]
        for row, column in group:  # the list grows as it is walked
            beside = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
            group.extend(beside & unseen)
            unseen -= beside
        groups.append(np.array(group))
    return groups

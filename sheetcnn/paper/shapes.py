"""The shapes that figures are made of. Lengths are millimetres from the top left corner."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from math import atan2, cos, sin
from typing import Literal

from sheetcnn.paper.font import MM_PER_POINT, text_width

Point = tuple[float, float]
Bounds = tuple[float, float, float, float]  # left, top, right, bottom
Anchor = Literal["left", "center", "right"]

BLACK, DARK, GREY, LIGHT, PALE, WHITE = "000000", "444444", "8C8C8C", "CCCCCC", "F1F1F1", "FFFFFF"
LABEL, SMALL = 9.0, 7.5  # sizes of text, in points
SHARE_LEFT_OF_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}


@dataclass(frozen=True)
class Pen:
    width: float = 0.3
    colour: str = BLACK
    dash: tuple[float, ...] = ()

    def svg(self) -> str:
        dash = f' stroke-dasharray="{" ".join(map(str, self.dash))}"' if self.dash else ""
        return f'stroke="#{self.colour}" stroke-width="{self.width:.2f}"{dash}'


def _paint(fill: str | None, pen: Pen | None) -> str:
    inside = f'fill="#{fill}"' if fill else 'fill="none"'
    return f"{inside} {pen.svg()}" if pen else inside


def _path(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points)


@dataclass(frozen=True)
class Text:
    """One line, whose capitals are centred on `y`. Text is drawn over every other shape."""

    x: float
    y: float
    text: str
    size: float = LABEL
    anchor: Anchor = "center"
    bold: bool = False
    colour: str = BLACK
    stretch: int = 100

    def bounds(self) -> Bounds:
        width = text_width(self.text, self.size, self.bold, self.stretch)
        left = self.x - width * SHARE_LEFT_OF_ANCHOR[self.anchor]
        em = self.size * MM_PER_POINT
        return left, self.y - 0.5 * em, left + width, self.y + 0.6 * em


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str | None = None
    pen: Pen | None = Pen()
    radius: float = 0

    def bounds(self) -> Bounds:
        return self.x, self.y, self.x + self.width, self.y + self.height

    def svg(self) -> str:
        return (
            f'<rect x="{self.x:.2f}" y="{self.y:.2f}" width="{self.width:.2f}" '
            f'height="{self.height:.2f}" rx="{self.radius}" {_paint(self.fill, self.pen)}/>'
        )


@dataclass(frozen=True)
class Circle:
    x: float
    y: float
    radius: float
    fill: str | None = WHITE
    pen: Pen | None = Pen()

    def bounds(self) -> Bounds:
        radius = self.radius
        return self.x - radius, self.y - radius, self.x + radius, self.y + radius

    def svg(self) -> str:
        place = f'cx="{self.x:.2f}" cy="{self.y:.2f}" r="{self.radius:.2f}"'
        return f"<circle {place} {_paint(self.fill, self.pen)}/>"


@dataclass(frozen=True)
class Line:
    """A line or a curve through the points. An arrow has its tip on the last."""

    points: tuple[Point, ...]
    pen: Pen = Pen()
    arrow: bool = False

    def bounds(self) -> Bounds:
        xs, ys = zip(*self.points, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def svg(self) -> str:
        points, head = self.points, ""
        if self.arrow:
            (from_x, from_y), (x, y) = points[-2:]
            angle, length = atan2(y - from_y, x - from_x), 1.3 + 1.8 * self.pen.width
            barbs = [
                (x - length * cos(angle + turn), y - length * sin(angle + turn))
                for turn in (-0.4, 0.4)
            ]
            head = f'<path d="{_path([(x, y), *barbs])}Z" fill="#{self.pen.colour}"/>'
            points = (*points[:-1], (x - 0.8 * length * cos(angle), y - 0.8 * length * sin(angle)))
        return f'<path d="{_path(points)}" {_paint(None, self.pen)}/>{head}'


@dataclass(frozen=True)
class Photo:
    x: float
    y: float
    width: float
    height: float
    png: bytes

    def bounds(self) -> Bounds:
        return self.x, self.y, self.x + self.width, self.y + self.height

    def svg(self) -> str:
        return (
            f'<image x="{self.x:.2f}" y="{self.y:.2f}" width="{self.width:.2f}" '
            f'height="{self.height:.2f}" preserveAspectRatio="none" '
            f'href="data:image/png;base64,{b64encode(self.png).decode()}"/>'
        )


@dataclass(frozen=True)
class Square:
    """One cell of a grid. A `sign` of −1 or 1 draws a minus or a plus where no number shows."""

    fill: str = WHITE
    text: str = ""
    ink: str = BLACK
    sign: int = 0


@dataclass(frozen=True)
class Grid:
    """Rows of square cells, each `cell` wide. They are ruled unless they are tiny."""

    x: float
    y: float
    cell: float
    rows: tuple[tuple[Square, ...], ...]
    size: float = SMALL
    stretch: int = 100

    def bounds(self) -> Bounds:
        width, height = len(self.rows[0]) * self.cell, len(self.rows) * self.cell
        return self.x, self.y, self.x + width, self.y + height

    def _places(self, inset: float) -> tuple[list[float], list[float]]:
        """The x of each column and the y of each row, this far into their cells."""
        xs = [self.x + column * self.cell + inset for column in range(len(self.rows[0]))]
        return xs, [self.y + row * self.cell + inset for row in range(len(self.rows))]

    def texts(self) -> list[Text]:
        xs, ys = self._places(self.cell / 2)
        return [
            Text(x, y, each.text, self.size, colour=each.ink, stretch=self.stretch)
            for y, row in zip(ys, self.rows, strict=True)
            for x, each in zip(xs, row, strict=True)
            if each.text
        ]

    def _spelt(self, inset: float) -> list[list[str]]:
        """Those places as SVG writes them."""
        return [[f"{at:.2f}" for at in places] for places in self._places(inset)]

    def _signs(self, arm: float) -> str:
        """A path of every minus and plus."""
        (xs, ys), (lefts, tops) = self._spelt(self.cell / 2), self._spelt(self.cell / 2 - arm)
        path, length = [], f"{2 * arm:.2f}"
        for y, top, row in zip(ys, tops, self.rows, strict=True):
            for x, left, square in zip(xs, lefts, row, strict=True):
                if square.sign:
                    path.append(f"M{left} {y}h{length}")
                if square.sign > 0:
                    path.append(f"M{x} {top}v{length}")
        return "".join(path)

    def _fills(self) -> dict[str, str]:
        """A path for each colour but white. Neighbours of one colour in a row are one rectangle."""
        xs, ys = self._spelt(0)
        # Cells overlap a little, so that no seam shows.
        lengths = [f"{count * self.cell + 0.04:.2f}" for count in range(len(xs) + 1)]
        paths = defaultdict[str, str](str)
        for y, row in zip(ys, self.rows, strict=True):
            column = 0
            for fill, run in groupby(square.fill for square in row):
                count = len(list(run))
                if fill != WHITE:
                    paths[fill] += f"M{xs[column]} {y}h{lengths[count]}v{lengths[1]}H{xs[column]}Z"
                column += count
        return paths

    def svg(self) -> str:
        left, top, right, bottom = self.bounds()
        frame = Box(left, top, right - left, bottom - top, None, Pen(0.25, DARK))
        fills = {WHITE: _path([(left, top), (right, top), (right, bottom), (left, bottom)])}
        fills |= self._fills()
        xs, ys = self._spelt(0)
        rules, signs = "", self._signs(min(0.28 * self.cell, 0.9))
        if self.cell >= 2.4:
            rules += "".join(f"M{xs[0]} {y}H{right:.2f}" for y in ys[1:])
            rules += "".join(f"M{x} {ys[0]}V{bottom:.2f}" for x in xs[1:])
        strokes = [(rules, Pen(0.13, GREY)), (signs, Pen(min(0.28, self.cell / 6)))]
        return "".join(
            [
                *(f'<path d="{path}" fill="#{fill}"/>' for fill, path in fills.items()),
                *(f'<path d="{path}" {_paint(None, pen)}/>' for path, pen in strokes if path),
                frame.svg(),
            ]
        )


Shape = Text | Box | Circle | Line | Photo | Grid

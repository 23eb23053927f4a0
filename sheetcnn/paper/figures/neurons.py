"""One neuron with its working, and layers of them."""

from collections.abc import Sequence
from math import hypot

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.paper.drawing import PAGE_WIDTH, Drawing, paragraph
from sheetcnn.paper.figures.grids import ARROW, HEAVY, largest, shown
from sheetcnn.paper.font import text_width
from sheetcnn.paper.shapes import (
    BLACK,
    GREY,
    LABEL,
    PALE,
    SMALL,
    WHITE,
    Box,
    Circle,
    Line,
    Pen,
    Point,
    Shape,
    Text,
)

_RADIUS, _PITCH = 4.9, 11.6
_DECIMALS = 3
_LAYER_HEIGHT = 48
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _node(x: float, y: float, text: str, chosen: bool = False) -> list[Shape]:
    """A circle with a number in it, condensed if it is long."""
    size, stretch = next(
        (
            (size, stretch)
            for size, stretch in ((LABEL, 100), (8, 100), (8, 87), (SMALL, 75))
            if text_width(text, size, stretch=stretch) <= 2 * _RADIUS - 1.7
        ),
        (SMALL, 63),
    )
    circle = Circle(x, y, _RADIUS, WHITE, Pen(0.75) if chosen else Pen(0.35))
    return [circle, Text(x, y, text, size, stretch=stretch)]


def _weight_pen(weight: float, limit: float, colour: str = BLACK) -> Pen:
    """Thicker for a larger weight, and dashed for a negative one."""
    if np.isnan(weight):
        return Pen(0.25, colour)
    return Pen(0.15 + 0.7 * abs(weight) / limit, colour, (1.5, 0.9) if weight < 0 else ())


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _tag(place: Point, text: str) -> list[Shape]:
    """A label that interrupts the line on which it sits."""
    width = text_width(text, 8.5) + 2.4
    back = Box(place[0] - width / 2, place[1] - 2.1, width, 4.2, WHITE, Pen(0.2, GREY), 1.2)
    return [back, Text(*place, text, 8.5)]


def neuron(
    inputs: Array,
    weights: Array,
    bias: float | None,
    z: float | None,
    a: float | None,
    *,
    captions: Sequence[str],
    curve: tuple[Array, Array],
) -> Drawing:
    """Inputs x, weights w, the bias b, their sum z and the activation a, from left to right.

    The five captions name the inputs, weights, sum, activation function and output. `curve` is
    the function's (x, y) points, which are sketched in its box.
    """
    columns = (13, 41, 82, 127, 162)
    widths = (25, 28, 46, 38, 28)
    titles = [paragraph(text, width) for text, width in zip(captions, widths, strict=True)]
    body = max(len(inputs) * _PITCH, 33)
    middle = (body - 1.6) / 2
    centre = (columns[2], middle)
    shapes: list[Shape] = []
    for index, (value, weight) in enumerate(zip(inputs, weights, strict=True)):
        start = (columns[0], middle + (index - (len(inputs) - 1) / 2) * _PITCH)
        length = hypot(centre[0] - start[0], centre[1] - start[1])
        end = _along(centre, start, 7.4 / length)
        shapes.append(Line((start, end), _weight_pen(weight, largest(weights))))
        digit = str(index + 1).translate(_SUBSCRIPTS)
        share = (columns[1] - columns[0]) / (columns[2] - columns[0])
        shapes += _tag(_along(start, centre, share), f"w{digit} = {shown(weight, _DECIMALS)}")
        # A blank box joins the name to its circle, so that large print cannot part them.
        shapes.append(Box(start[0] - _RADIUS - 2, start[1], 3, 0.1, WHITE, None))
        shapes += _node(*start, shown(value, _DECIMALS))
        shapes.append(Text(start[0] - _RADIUS - 1.4, start[1], f"x{digit}", anchor="right"))
    x = columns[2]
    shapes += [Circle(x, middle, 7.5, PALE, HEAVY), Text(x, middle, "Σ", 17)]
    shapes.append(Line(((x, middle - 11.6), (x, middle - 7.9)), ARROW, arrow=True))
    shapes += _tag((x, middle - 13.4), f"b = {shown(bias, _DECIMALS)}")
    left = columns[3] - 10
    shapes.append(Line(((x + 7.5, middle), (left - 0.4, middle)), ARROW, arrow=True))
    shapes.append(Text((x + 7.5 + left) / 2, middle - 3, f"z = {shown(z, _DECIMALS)}", bold=True))
    shapes.append(Box(left, middle - 7.5, 20, 15, PALE, HEAVY, 1.5))
    xs, ys = ((each - each.min()) / (np.ptp(each) or 1) for each in curve)
    points = zip((left + 2.5 + 15 * xs).tolist(), (middle + 4.5 - 9 * ys).tolist(), strict=True)
    shapes.append(Line(tuple(points), Pen(0.55)))
    x = columns[4]
    shapes.append(Line(((left + 20, middle), (x - _RADIUS - 0.6, middle)), ARROW, arrow=True))
    shapes += _node(x, middle, shown(a, _DECIMALS), chosen=True)
    shapes.append(Text(x + _RADIUS + 1.6, middle, "a", anchor="left", bold=True))
    for title, x in zip(titles, columns, strict=True):
        shapes += title.under(x, body)
    return Drawing(PAGE_WIDTH, body + max(title.height for title in titles), shapes)


def network(
    layers: Sequence[Array],
    weights: Sequence[Array],
    *,
    captions: Sequence[str],
    classes: Sequence[str] = (),
    highlight: tuple[int, int] | None = None,
    width: float = 150,
) -> Drawing:
    """Fully connected layers. Each matrix of weights has a row for each neuron that it feeds.

    `highlight` is a (layer, neuron) whose incoming lines are black and show their weights. A
    layer of more than four neurons is drawn as small circles without numbers.
    """
    names = [paragraph(name, anchor="left", bold=True) for name in classes]
    pitches = [min(_PITCH, _LAYER_HEIGHT / len(layer)) for layer in layers]
    if names:
        pitches[-1] = max(pitches[-1], 4.2)
    roomy = [pitch >= 2 * _RADIUS + 0.6 for pitch in pitches]
    radii = [_RADIUS if fits else min(0.4 * p, 3) for fits, p in zip(roomy, pitches, strict=True)]
    body = max(pitch * len(layer) for pitch, layer in zip(pitches, layers, strict=True))
    titles = [paragraph(caption, min(34, width / len(layers) - 4)) for caption in captions]
    left = max(titles[0].width / 2, _RADIUS + 0.5)
    after = radii[-1] + 2 + max((name.width for name in names), default=0)
    xs = np.linspace(left, width - max(titles[-1].width / 2, after), len(layers)).tolist()
    places = [
        [(x, body / 2 + (index - (len(layer) - 1) / 2) * pitch) for index in range(len(layer))]
        for x, layer, pitch in zip(xs, layers, pitches, strict=True)
    ]
    limit = max(map(largest, weights))
    lines: list[Shape] = []
    chosen: list[Shape] = []
    tags: list[Shape] = []
    for layer, matrix in enumerate(weights, start=1):
        thinner = 1 if matrix.size <= 30 else 2.5
        for (target, source), weight in np.ndenumerate(matrix):
            ends = (places[layer - 1][source], places[layer][target])
            if highlight != (layer, target):
                pen = _weight_pen(weight, limit * thinner, "999999" if highlight else "666666")
                lines.append(Line(ends, pen))
                continue
            chosen.append(Line(ends, _weight_pen(weight, limit * thinner)))
            share = max(0.22, (radii[layer - 1] + 7) / (xs[1] - xs[0]))
            if pitches[layer - 1] * (1 - share) >= 4.4:
                tags += _tag(_along(*ends, share), shown(weight, _DECIMALS))
    shapes = lines + chosen + tags
    for layer, values in enumerate(layers):
        for index, value in enumerate(values):
            place, picked = places[layer][index], highlight == (layer, index)
            if roomy[layer]:
                shapes += _node(*place, shown(value, _DECIMALS), picked)
            else:
                shapes.append(Circle(*place, radii[layer], WHITE, HEAVY if picked else Pen(0.25)))
        shapes += titles[layer].under(xs[layer], body + 0.8)
    for name, (x, y) in zip(names, places[-1], strict=False):
        shapes += name.at(x + radii[-1] + 2, y - name.height / 2)
    return Drawing(width, body + 0.8 + max(title.height for title in titles), shapes)

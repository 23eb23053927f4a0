"""Every figure, drawn from seeded random numbers, with ordinary and with longer labels."""

import json
from collections import Counter
from io import BytesIO
from itertools import combinations, pairwise

import numpy as np
import pytest
import typst
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from pypdf import PdfReader

from sheetcnn.paper.drawing import PAGE_WIDTH, paragraph
from sheetcnn.paper.figures.axes import Axis
from sheetcnn.paper.figures.backward import backward_flow
from sheetcnn.paper.figures.bars import bars
from sheetcnn.paper.figures.boxes import ObjectBox, boxes_on_grid, overlap, suppression
from sheetcnn.paper.figures.grids import grid, thumbnail
from sheetcnn.paper.figures.kernels import kernels
from sheetcnn.paper.figures.maps import flatten, map_steps
from sheetcnn.paper.figures.neurons import network, neuron
from sheetcnn.paper.figures.pipeline import Stage, pipeline
from sheetcnn.paper.figures.pixels import colour_pixels, pixels
from sheetcnn.paper.figures.plot import Curve, Mark, Points, Steps, plot, plots
from sheetcnn.paper.figures.stride import stride_and_padding
from sheetcnn.paper.figures.window import window
from sheetcnn.paper.font import FONT_FOLDER
from sheetcnn.paper.pdf import LAYOUTS
from sheetcnn.paper.shapes import SMALL, Circle, Grid, Text

FONTS = typst.Fonts(include_system_fonts=False, font_paths=[FONT_FOLDER])


class Case:
    """Random inputs. `hide` hides results, and `pick` moves the highlight."""

    def __init__(self, seed, hide=False, pick=0):
        self.rng, self.longer = np.random.default_rng(seed), seed % 2
        self.hide, self.pick = hide, pick

    def count(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def say(self, text):
        """The label, in every other case with each word 40% longer."""
        if not self.longer:
            return text
        return " ".join(word + word[: round(0.4 * len(word))].lower() for word in text.split())

    def each(self, texts):
        return [self.say(text) for text in texts.split("|")]

    def result(self, values):
        return np.full(np.shape(values), np.nan)[()] if self.hide else values

    def picture(self, *shape):
        white = (9, 255)[self.count(0, 1)]
        return self.rng.integers(0, white + 1, shape), white

    def signed(self, *shape):
        values = self.rng.uniform(-1, 1, shape)
        return [(values * 27).round(), (values * 765).round(), values * 3][self.count(0, 2)]

    def png(self):
        stream = BytesIO()
        Image.fromarray(self.rng.integers(0, 255, (8, 8, 3), np.uint8)).save(stream, "PNG")
        return stream.getvalue()

    def boxes(self, count):
        places = self.rng.uniform(0.1, 0.9, (count, 4)) * [1, 1, 0.6, 0.6]
        return [
            ObjectBox(*each, self.say("apple") + " 0.9", n % 2 == 1, (n, n) if n < 2 else None)
            for n, each in enumerate(places)
        ]


def a_pipeline(c):
    picture, white = c.picture(12, 12)
    contents = [c.png(), picture, c.signed(10, 10), c.signed(4, 10, 10), c.signed(5, 5)]
    contents += [c.signed(c.count(2, 25)), c.signed(3), c.say("apple?")]
    names = c.each("Photo|Pixels|Convolution|ReLU|Pooling|Flatten|Fully connected|Answer")
    stages = [
        Stage(name, None if c.hide and n > 1 else content, white if n == 1 else None)
        for n, (name, content) in enumerate(zip(names, contents, strict=True))
    ][-c.count(3, 8) :]
    today = [c.pick, c.pick + 1]
    return pipeline(stages, today, today_label=c.say("Today"), back_label=c.say("Learning"))


def some_pixels(c):
    picture, white = c.picture(*[c.count(4, 20)] * 2)
    captions, key = c.each("A photo|What the computer gets"), c.each("black|white")
    return pixels(c.png(), picture, white=white, captions=captions, key_labels=key)


def some_colour_pixels(c):
    channels, white = c.picture(3, *[c.count(3, 12)] * 2)
    return colour_pixels(c.png(), channels, white=white, captions=c.each("Photo|Red|Green|Blue"))


def a_window(c):
    picture, white = c.picture(*[c.count(4, 12)] * 2)
    kernel, stride = c.rng.integers(-2, 3, [c.count(2, 3)] * 2), c.count(1, 2)
    products = sliding_window_view(picture, kernel.shape)[::stride, ::stride] * kernel
    sums = products.sum((2, 3))
    place = (c.pick % len(sums), -c.pick % len(sums))
    return window(
        picture,
        kernel,
        None if c.hide else products[place],
        sums,
        place,
        white=white,
        captions=c.each("Picture|Window|Kernel|Products|Add them up|Feature map"),
        stride=stride,
        filled=0 if c.hide else None,
    )


def some_map_steps(c):
    half = c.count(2, 4)
    values = c.signed(2 * half, 2 * half)
    relu = np.maximum(values, 0)
    maps = [values, c.result(relu), c.result(relu.reshape(half, 2, half, 2).max((1, 3)))]
    labels = {"captions": c.each("Map|After ReLU|Pooled"), "arrow_labels": c.each("ReLU|Max pool")}
    return map_steps(maps, **labels, pool=2, highlight=(c.pick, 1), like=values)


def a_stride(c):
    picture, white = c.picture(*[c.count(7, 10)] * 2)
    stride, padding = c.count(1, 2), c.count(0, 2)
    side = (len(picture) + 2 * padding - 3) // stride + 1
    return stride_and_padding(
        picture,
        (3, 3),
        (side, side),
        white=white,
        stride=stride,
        padding=padding,
        captions=c.each("Window 1|Window 2|Window 3")[: c.count(2, 3)],
        output_caption=c.say("Feature map"),
        jump_label=c.say("Jump 2"),
        padding_label=c.say("Border of zeros"),
    )


def a_flatten(c):
    values = c.signed(*[c.count(2, 5)] * 2)
    rows = [f"{c.say('row')} {n + 1}" for n in range(len(values))]
    captions, label = c.each("Pooled map|One list"), c.say("Flatten")
    flat = c.result(values.ravel())
    return flatten(values, flat, captions=captions, row_labels=rows, arrow_label=label)


def a_neuron(c):
    inputs, weights = c.signed(2, c.count(1, 5))
    captions = c.each("Inputs|Weights|Multiply and add|Activation function|Output")
    z, a, relu = c.result(-12.345), c.result(0.761), (np.array([-1, 0, 1]), np.array([0, 0, 1]))
    return neuron(inputs, weights, -0.5, z, a, captions=captions, curve=relu)


def a_network(c):
    sizes = [c.count(2, 12), *(c.count(2, 4) for _ in range(c.count(1, 3)))]
    layers = [c.result(c.rng.uniform(-2, 2, size)) for size in sizes]
    weights = [c.signed(after, before) for before, after in pairwise(sizes)]
    captions = c.each("Inputs|Hidden layer|Hidden layer|Outputs")[: len(sizes)]
    classes = c.each("apple|banana|pear|plum")[: sizes[-1]]
    return network(layers, weights, captions=captions, classes=classes, highlight=(1, c.pick))


def plotted(c, size):
    x = np.linspace(-3, 3, 30)
    return [
        Curve(x, size * x**2, c.say("loss")),
        Curve(x, c.result(size * np.exp(x * c.rng.normal())), c.say("slope")),
        Points(x[::5], size * c.rng.uniform(0, 9, 6), errors_to=size * x[::5] ** 2),
        Steps(c.rng.uniform(-5, 5, 4), size * c.rng.uniform(0, 12, 4), c.say("start")),
        Mark(1, size, c.say("here"), slope=2 * size),
    ]


def a_plot(c):
    size = 10.0 ** c.count(-4, 4)
    y = Axis(c.say("Loss"), (size / 100, 9 * size), log=bool(c.count(0, 1)))
    return plot(plotted(c, size), Axis(c.say("Weight")), y, title=c.say("Going downhill"))


def some_plots(c):
    titles = c.each("Too small|About right|A learning rate that is too large")
    panels = [(title, plotted(c, 1)[2:5]) for title in titles]
    return plots(panels, Axis(c.say("Weight")), Axis(c.say("Loss")))


def some_bars(c):
    scores = c.rng.normal(0, 3, c.count(2, 10))
    shares = c.result(np.exp(scores) / np.exp(scores).sum())
    columns = [(c.say("Score"), scores), ("eᶻ", c.result(np.exp(scores)))][: c.count(0, 2)]
    classes = [c.say("not apple")] * len(scores)
    return bars(classes, c.say("Probability"), shares, columns=columns)


def a_backward_flow(c):
    steps = c.each("Multiply by w|Add bias|Sigmoid|Error|Square")[: c.count(1, 5)]
    values, slopes, gradients = (
        [(name, c.result(value)) for value in c.rng.normal(0, 9, len(steps) + more)]
        for name, more in (("z₁", 1), ("∂a/∂z", 0), ("∂L/∂w₁", 1))
    )
    labels = {"forward_label": c.say("Forward"), "backward_label": c.say("Backward")}
    return backward_flow(steps, values, slopes, gradients, **labels)


def some_kernels(c):
    count = c.count(1, 2)
    both = c.rng.normal(0, 1, (2, count, 3, 3))
    return kernels(
        both[0],
        c.result(both[1]),
        c.rng.uniform(0, 1, (count, 8, 8)),
        headings=c.each("Random at first|After learning|It answers to"),
        arrow_label=c.say("200 steps"),
        names=[c.say("Kernel 1")] * count,
        like=both,
    )


def some_boxes(c):
    return boxes_on_grid([None, c.rng.uniform(0, 1, (28, 28))][c.count(0, 1)], c.boxes(3))


def an_overlap(c):
    captions = c.each("Two boxes|Overlap|Union|IoU")
    return overlap(*c.boxes(2), c.result(0.43), captions=captions, cells=7)


def a_suppression(c):
    boxes, captions = c.boxes(6), c.each("Every box|The best boxes")
    return suppression(
        c.rng.uniform(0, 1, (28, 28)),
        list(zip(captions, (boxes, [] if c.hide else boxes[:2]), strict=True)),
    )


WITH_RESULTS = [a_pipeline, a_window, some_map_steps, a_flatten, a_neuron, a_network]
WITH_RESULTS += [a_plot, some_bars, a_backward_flow, some_kernels, an_overlap, a_suppression]
FIGURES = [*WITH_RESULTS, some_pixels, some_colour_pixels, some_plots, some_boxes, a_stride]


def printed(drawings, scale=1.0):
    """A PDF with a page for each drawing, of the size that the drawing takes."""
    source = f"""{(LAYOUTS / "drawing.typ").read_text("utf-8")}
        #set page(width: auto, height: auto, margin: 0mm)
        #set text(font: "Noto Sans")
        #json(bytes(sys.inputs.data)).map(d => draw-figure(d, scale: {scale})).join(pagebreak())"""
    data = json.dumps([each.json for each in drawings], allow_nan=False)
    pdf = typst.compile(source.encode(), font_paths=FONTS, sys_inputs={"data": data})
    return PdfReader(BytesIO(pdf)).pages


@pytest.mark.parametrize("figure", FIGURES)
def test_everything_lies_inside_and_no_texts_overlap(figure):
    for seed in range(24):
        drawing = figure(Case(seed, hide=seed % 5 == 4))
        assert drawing.width <= PAGE_WIDTH + 0.01, seed
        for shape in [*drawing.shapes, *drawing.texts()]:
            left, top, right, bottom = shape.bounds()
            assert min(left, top, drawing.width - right, drawing.height - bottom) > -0.05, seed
        assert all(text.size >= SMALL for text in drawing.texts())
        for a, b in combinations([text.bounds() for text in drawing.texts()], 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (seed, a, b)


@pytest.mark.parametrize("figure", WITH_RESULTS)
def test_hiding_or_highlighting_moves_nothing(figure):
    def layout(drawing):
        kinds = () if figure in (a_pipeline, a_plot, a_suppression) else (Grid,)
        kinds += (Circle,) if figure in (a_neuron, a_network) else ()
        parts = [shape.bounds() for shape in drawing.shapes if isinstance(shape, kinds)]
        return drawing.width, drawing.height, parts

    for seed in range(8):
        plain = layout(figure(Case(seed)))
        assert layout(figure(Case(seed, pick=1))) == plain, seed
        assert layout(figure(Case(seed, hide=True))) == plain, seed


@pytest.mark.parametrize("figure", WITH_RESULTS)
def test_a_hidden_result_is_in_no_text(figure):
    shown, hidden = (
        Counter(line[2] for style in each.json["texts"] for line in style["lines"])
        for each in (figure(Case(0)), figure(Case(0, hide=True)))
    )
    assert shown - hidden
    assert set(hidden - shown) <= {"?", "× ?", "z = ?"}


def test_cells_beyond_those_filled_leave_no_trace_of_their_numbers():
    def drawn(secret):
        sums = np.array([[5, secret], [-secret, 99]])
        picture, kernel = np.ones((4, 4)), np.ones((3, 3))
        captions = list("abcdef")
        return window(picture, kernel, None, sums, (0, 1), white=9, captions=captions, filled=1)

    assert drawn(37).json == drawn(-82).json
    assert {text.text for text in drawn(37).texts()} == {*"abcdef", "1", "5", "?", "×", "="}


def test_a_hidden_cell_does_not_show_its_shade_or_its_sign():
    for draw in (grid, lambda values, like: thumbnail(values, 20, like=like)):
        (cells,) = draw(np.array([[np.nan, 0, -8]]), like=np.array([-8, 8])).shapes
        hidden, zero, negative = cells.rows[0]
        assert (hidden.fill, hidden.sign) == (zero.fill, zero.sign) == ("FFFFFF", 0)
        assert negative.sign == -1 or negative.text == "−8"


def test_the_window_shows_the_pixels_under_its_place():
    picture, sums = np.arange(49).reshape(7, 7), np.arange(9).reshape(3, 3) + 100
    drawing = window(
        picture, np.ones((3, 3)), None, sums, (1, 2), white=48, captions=list("abcdef"), stride=2
    )
    patch = [shape for shape in drawing.shapes if isinstance(shape, Grid)][1]
    assert [int(text.text) for text in patch.texts()] == picture[2:5, 4:7].ravel().tolist()
    assert any(isinstance(shape, Text) and shape.text == "105" for shape in drawing.shapes)


@pytest.mark.parametrize("scale", [1.0, 1.6])
def test_typst_prints_each_figure_at_exactly_its_size(scale):
    drawings = [figure(Case(1)) for figure in FIGURES]
    for drawing, page in zip(drawings, printed(drawings, scale), strict=True):
        size = [float(length) * 25.4 / 72 for length in page.mediabox[2:]]
        assert size == pytest.approx([drawing.width * scale, drawing.height * scale], abs=0.05)


def test_text_is_never_read_as_markup():
    text = "#panic() *a* $x$ <b> & _c_"
    assert printed([paragraph(text)])[0].extract_text().strip() == text


@pytest.mark.parametrize(("white", "height"), [(9, 52), (255, 66)])
def test_the_largest_window_figure_stays_on_one_line(white, height):
    picture, sums = np.full((12, 12), white), np.full((10, 10), -3 * white)
    kernel, captions = np.array([[-1, 0, 1]] * 3), ["Add them up"] * 6
    drawing = window(picture, kernel, None, sums, (0, 0), white=white, captions=captions)
    assert drawing.height < height

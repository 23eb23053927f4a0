"""Weighted votes, sizes and counts."""

from collections.abc import Callable
from functools import cache
from math import prod

import numpy as np

from sheetcnn import catalogue
from sheetcnn.arrays import Array, describe_shape
from sheetcnn.exercises.base import Context, Exercise, draw_until
from sheetcnn.exercises.maps import products
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.dense import Dense
from sheetcnn.layers.pad import Pad
from sheetcnn.layers.pool import Pool
from sheetcnn.network.layer import Layer
from sheetcnn.network.model import INPUT, Network, Weights
from sheetcnn.paper import elements as e
from sheetcnn.reading.networks.loading import load_network
from sheetcnn.reading.networks.typed_numbers import read_numbers
from sheetcnn.reference.forward import forward
from sheetcnn.sheets.words import summary
from sheetcnn.toml_table import Table, is_whole

_MOST_LAYERS = 16  # rows of a table


def _scores(values: Array, weights: Array) -> Array:
    layer = Dense("Scores", "", len(weights))
    return forward(Network("vote", values.shape, (layer,), {"Scores": Weights(weights)}), values)[
        -1
    ]


def vote(item: Table, context: Context) -> Exercise:
    rng, words, labels = context.rng, context.words, context.texts(item, "labels")
    if not 2 <= len(labels) <= 4:
        raise item.wrong("labels", "a list of two to four labels")
    given = read_numbers(item, "numbers").ravel() if "numbers" in item else None
    if given is not None and len(given) != 4:
        raise item.wrong("numbers", 'four numbers, such as "7 2 0 9"')
    values, weights = draw_until(
        item,
        lambda: (
            rng.choice(range(1, 10), 4, replace=False) if given is None else given,
            np.array([rng.permutation([2, 1, -1, 3]) for _ in labels]),
        ),
        lambda drawn: len(set(_scores(*drawn))) == len(labels),
    )
    scores = _scores(values, weights)
    rows = [
        [words("weight_for", label=label), *texts]
        for label, texts in zip(labels, e.numbers(weights), strict=True)
    ]
    answers = [
        (words("score", label=label), e.number(score))
        for label, score in zip(labels, scores, strict=True)
    ]
    answers.append((words("winner"), labels[scores.argmax()]))
    first = f"{products(values[:1], weights[0, :1])} = {e.number(values[0] * weights[0, 0])}."
    body = [
        e.table([words("number"), *e.numbers(values)[0]], rows),
        e.paragraph(words("first_product", working=first)),
        e.blanks(answers),
    ]
    working = ";  ".join(
        f"{products(values, row)} = {e.number(score)}"
        for row, score in zip(weights, scores, strict=True)
    )
    return Exercise(
        context.text(item), body, ", ".join(answer for _, answer in answers), f"{working}."
    )


def output_side(side: int, kernel: int, padding: int, stride: int) -> int:
    layer = Convolution("Output", "", 1, (kernel, kernel), (stride, stride))
    return layer.output_shape(Pad("Padded", *[padding] * 4).output_shape((1, side, side)))[1]


def output_size(item: Table, context: Context) -> Exercise:
    """A row for each [kernel, padding, stride] in `cases`; the input's side differs by pupil."""
    cases, words = item.get("cases", [[3, 0, 1], [5, 0, 1], [3, 1, 1], [3, 1, 2]]), context.words
    fits = (
        isinstance(cases, list)
        and 1 <= len(cases) <= 10
        and all(
            isinstance(case, list)
            and len(case) == 3
            and all(map(is_whole, case))
            and 1 <= case[0] <= 8
            and 0 <= case[1] <= 8
            and 1 <= case[2] <= 8
            for case in cases
        )
    )
    if not fits:
        raise item.wrong("cases", "a list of [kernel, padding, stride], each at most 8")
    rows: list[list[e.Cell]] = []
    sums, answers = [], []
    for side, (kernel, padding, stride) in zip(
        context.rng.choice(range(8, 33), len(cases), replace=False).tolist(), cases, strict=True
    ):
        answers.append(str(output_side(side, kernel, padding, stride)))
        rows.append(
            [
                *map(str, (side, kernel, padding, stride)),
                (e.Answer if rows else e.Worked)(answers[-1]),
            ]
        )
        exact = (side + 2 * padding - kernel) / stride + 1
        rounded = "" if exact % 1 == 0 else f"{e.number(exact)} → "
        sums.append(f"({side} + 2×{padding} − {kernel}) ÷ {stride} + 1 = {rounded}{answers[-1]}")
    head = [words(key) for key in ("side", "kernel_side", "padding", "stride", "output_side")]
    body = [e.table(head, rows), e.paragraph(words("worked", working=sums[0]) + ".")]
    return Exercise(context.text(item), body, ", ".join(answers[1:]), e.sums(sums[1:]))


def count(item: Table, context: Context) -> Exercise:
    """Each case multiplies the numbers in `of`. A list there is a choice, made for each pupil."""
    pairs, sums = [], []
    for case in item.tables("case"):
        typed = case.get("of")
        options = (
            [each if isinstance(each, list) else [each] for each in typed]
            if isinstance(typed, list)
            else []
        )
        if not options or not all(each and all(map(is_whole, each)) for each in options):
            raise case.wrong("of", "a list of whole numbers, such as [28, 28] or [[20, 30], 3]")
        factors, plus = [int(context.rng.choice(each)) for each in options], case.whole("plus", 0)
        label = case.text("text")
        for position, factor in enumerate(factors, 1):
            label = label.replace(f"{{{position}}}", e.number(factor))
        pairs.append((context.facts.fill(label, case, "text"), f"{prod(factors) + plus:,}"))
        sums.append(
            " × ".join(map(e.number, factors)) + f" + {plus}" * bool(plus) + f" = {pairs[-1][1]}"
        )
    if not pairs:
        raise item.wrong("case", "one or more tables, each with `text` and `of`")
    body = [e.blanks(pairs, stacked=True)]
    return Exercise(
        context.text(item), body, "; ".join(answer for _, answer in pairs), e.sums(sums)
    )


@cache
def _built_in(name: str) -> Network:
    return load_network(catalogue.built_in("networks")[name])


def layers(item: Table, context: Context) -> Exercise:
    """The layers of the lesson's network or of a built-in one, with their counts left blank."""
    network, words = context.lesson.topic.network, context.words
    if "network" in item:
        network = _built_in(item.choice("network", list(catalogue.built_in("networks"))))
    if network is None:
        raise item.error("kind", "is layers, but this lesson has no network. Remove the item.")
    shapes, notes, sums = network.shapes(), [], []
    rows: list[list[e.Cell]] = [
        [INPUT, "", e.Worked(describe_shape(shapes[0])), e.Worked(e.number(prod(shapes[0]))), "–"]
    ]
    for layer, before, after in zip(network.layers, shapes, shapes[1:], strict=False):
        weights = network.weights.get(layer.name)
        if weights or before != after:
            # The first of several weighted layers is the example.
            example = (
                weights and len(network.weights) > 1 and layer.name == next(iter(network.weights))
            )
            cell: Callable[[str], e.Cell] = e.Worked if example else e.Answer
            counts = [describe_shape(after), e.number(prod(after))]
            weight_count = cell(e.number(weights.count)) if weights else "–"
            rows.append(
                [
                    layer.name,
                    _described(layer, weights, context),
                    *(cell(text) for text in counts),
                    weight_count,
                ]
            )
            if weights:
                factors = " × ".join(str(side) for side in weights.values.shape)
                biases = "" if weights.bias is None else f" + {weights.bias.size}"
                worked = f"{layer.name}: {factors}{biases} = {e.number(weights.count)}"
                if example:
                    notes.append(e.paragraph(words("worked", working=f"{worked}.")))
                elif len(rows) <= _MOST_LAYERS:
                    sums.append(worked)
    if total := context.text(item, "total", ""):
        notes.append(e.blanks([(total, e.number(network.parameter_count))]))
    head = [words(key) for key in ("layer", "layer_does", "layer_size", "numbers", "weights")]
    body = [e.table(head, rows[:_MOST_LAYERS]), *notes]
    return Exercise(context.text(item), body, working=e.sums(sums) if sums else "")


def _described(layer: Layer, weights: Weights | None, context: Context) -> str:
    """Enough to work out the layer's size and its weights."""
    words = context.words
    biases = words("with_biases") if weights and weights.bias is not None else ""
    match layer:
        case Convolution():
            size, stride = (
                describe_shape(layer.size),
                "×".join(dict.fromkeys(map(str, layer.stride))),
            )
            return words("does_convolution", count=layer.kernels, size=size, stride=stride) + biases
        case Dense():
            return words("does_dense", count=layer.units) + biases
        case Pool():
            stride = "×".join(dict.fromkeys(map(str, layer.stride)))
            return words("does_pool", size=describe_shape(layer.size), stride=stride)
        case Pad():
            return words(
                "does_pad", rows=layer.top + layer.bottom, columns=layer.left + layer.right
            )
    return summary(layer).removesuffix(".").lower()

"""Each layer as a formula, with its backward rules directly under it.

Axes before a layer's own, such as steps or pictures, broadcast. A backward rule's `gradient` is
the loss's gradient at the layer's `result`.
"""

from dataclasses import replace

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.network.layers import Pair, PoolMode, Scale
from sheetcnn.spreadsheet.formula import Cells, Formula, Range, Term, total
from sheetcnn.spreadsheet.functions import (
    ABS,
    ADDRESS,
    AVERAGE,
    COLUMN,
    COLUMNS,
    EXP,
    IF,
    IFERROR,
    INDEX,
    LN,
    MATCH,
    MAX,
    MIN,
    OFFSET,
    ROW,
    ROWS,
    SUM,
    SUMIF,
    SUMPRODUCT,
    TANH,
)

POOLS = {"max": MAX, "average": AVERAGE}
SIGMOID_FLOOR = -700  # e^700 is near the largest number that a sheet can hold
_NO_DOLLARS = 4  # ADDRESS then gives B3 rather than $B$3


def _plus_bias(formula: Formula, bias: Cells | None) -> Formula:
    return formula if bias is None else formula + bias


def _by_channel(numbers: tuple[float, ...], cells: Cells) -> Term:
    if len(numbers) == 1:
        return numbers[0]
    return np.array(numbers) if len(cells.shape) == 1 else np.array(numbers)[:, None, None]


def scale(source: Cells, layer: Scale) -> Formula:
    """Divide, subtract the mean, and divide by the standard deviation. Idle steps are left out."""
    formula = source if layer.divisor == 1 and layer.normalises else source / layer.divisor
    if any(layer.mean):
        formula = formula - _by_channel(layer.mean, source)
    return formula if set(layer.std) == {1} else formula / _by_channel(layer.std, source)


def scale_back(gradient: Cells, layer: Scale) -> Formula:
    """The same divisions. Subtracting a constant changes no slope."""
    return scale(gradient, replace(layer, mean=(0,)))


def convolution(source: Cells, kernels: Cells, bias: Cells | None, stride: Pair) -> Formula:
    """Multiply the window under the kernel by the kernel, and add it all up, over every channel."""
    channels, height, width = kernels.shape[-3:]
    windows, kernel = source.window((height, width), stride), kernels.fixed().span(-2, -1)
    sums = total(
        SUMPRODUCT(windows[..., None, channel, :, :], kernel[..., channel, None, None])
        for channel in range(channels)
    )
    return _plus_bias(sums, bias and bias.fixed()[..., None, None])


def convolution_back(spread: Cells, flipped: Cells) -> Formula:
    """The same sliding again: the flipped kernels over the gradient, spread out and padded."""
    return convolution(spread, flipped, None, (1, 1))


def convolution_learn(source: Cells, spread: Cells, size: Pair) -> Formula:
    """A weight's gradient: the inputs that it met, each times the gradient of what it made."""
    height, width = spread.shape[-2:]
    met = source.window((height, width))[..., None, :, : size[0], : size[1]]
    return SUMPRODUCT(met, spread.fixed().span(-2, -1)[..., None, None, None])


def convolution_learn_bias(gradient: Cells) -> Formula:
    return SUM(gradient.span(-2, -1))


def convolution_to_fill(source: Cells, kernels: Cells, bias: Cells | None, stride: Pair) -> Formula:
    """One map's strided convolution, for pupils to fill. ROW() here would fail in Excel."""
    height, width = kernels.shape[-2:]
    rows, columns = source.window((height, width), stride).first.shape[-2:]
    corner = source[0, 0, 0].fixed()
    so_far = Range(corner, source[:, :rows, :columns])
    down, across = (ROWS(so_far) - 1) * stride[0], (COLUMNS(so_far) - 1) * stride[1]
    sums = SUMPRODUCT(OFFSET(corner, down, across, height, width), kernels.whole())
    return _plus_bias(sums, bias and bias[0].fixed())


def relu(source: Formula) -> Formula:
    """The larger of the cell and zero."""
    return MAX(0, source)


def relu_back(source: Formula, gradient: Term) -> Formula:
    """The gradient passes wherever the number did."""
    return IF(source > 0, gradient, 0)


def sigmoid(source: Term) -> Formula:
    return 1 / (1 + EXP(-MAX(source, SIGMOID_FLOOR)))


def sigmoid_back(result: Cells, gradient: Term) -> Formula:
    return gradient * result * (1 - result)


def tanh(source: Cells) -> Formula:
    return TANH(source)


def tanh_back(result: Cells, gradient: Cells) -> Formula:
    return gradient * (1 - result**2)


def pool(source: Cells, mode: PoolMode, size: Pair, stride: Pair) -> Formula:
    """The largest, or the average, of each window."""
    return POOLS[mode](source.window(size, stride))


def winner(source: Cells, result: Cells, size: Pair, stride: Pair) -> Formula:
    """The address of each window's first largest cell. MATCH tries one row after another."""
    windows = source.window(size, stride)
    found = []
    for down in range(size[0]):
        row = Range(windows.first.shifted(down, 0), windows.first.shifted(down, size[1] - 1))
        column = row.first.columns + MATCH(result, row, 0)
        found.append(ADDRESS(row.first.rows + 1, column, _NO_DOLLARS))
    formula = found.pop()
    while found:
        formula = IFERROR(found.pop(), formula)
    return formula


def winner_by_rows(
    source: Cells, row_tops: Cells, result: Cells, size: Pair, stride: Pair
) -> Formula:
    """The same for tall windows, given the largest number in each row of each window."""
    windows = source.window(size, stride)
    row = MATCH(result, row_tops.window((size[0], 1), (stride[0], 1)), 0)
    column = MATCH(result, INDEX(windows, row, 0), 0)
    return ADDRESS(windows.first.rows + row, windows.first.columns + column, _NO_DOLLARS)


def max_pool_back(addresses: Array, winners: Cells | Range, gradient: Cells | Range) -> Formula:
    """The winner takes the gradient. Ranges stand for overlapping windows, which add up."""
    if isinstance(winners, Range):
        return SUMIF(winners, addresses, gradient)
    return IF(winners.equals(addresses), gradient, 0)


def average_pool_back(gradient: Cells | Range, size: Pair) -> Formula:
    """Every cell of a window takes an equal share."""
    return (SUM(gradient) if isinstance(gradient, Range) else gradient) / int(np.prod(size))


def pool_at_a1(source: Cells, mode: PoolMode, size: Pair, stride: Pair) -> Formula:
    """The same text in every cell, so that it can be filled. Both maps must start in A1."""
    down, across = (ROW() - 1) * stride[0], (COLUMN() - 1) * stride[1]
    return POOLS[mode](OFFSET(source[0, 0, 0].fixed(), down, across, *size))


def global_pool(source: Cells, mode: PoolMode) -> Formula:
    return POOLS[mode](source.span(-2, -1))


def flatten(source: Cells) -> Formula:
    return source.reshape(-1)


def flatten_back(source: Cells, gradient: Cells) -> Formula:
    return gradient.reshape(*source.shape)


def dense(source: Cells, weights: Cells, bias: Cells | None) -> Formula:
    """Each input times its weight, all added up."""
    return _plus_bias(SUMPRODUCT(source.fixed().span(-1)[..., None], weights.span(-1)), bias)


def dense_back(weights: Cells, gradient_row: Cells) -> Formula:
    """Each of an input's weights times the gradient of the number that it fed, all added up."""
    return SUMPRODUCT(weights.span(-2), gradient_row.fixed().span(-1)[..., None])


def dense_learn(source: Cells, gradient_row: Cells) -> Formula:
    """A weight's gradient: its input times the gradient of the number that it fed."""
    return source.fixed(rows=False)[..., None, :] * gradient_row.fixed(columns=False)[..., None]


def exponentials(source: Cells) -> Formula:
    """Taking the largest score away changes no probability, and nothing can overflow."""
    return EXP(source - MAX(source.fixed().span(-1)[..., None]))


def softmax(powers: Cells) -> Formula:
    """Each exponential's share of their total."""
    return powers / SUM(powers.fixed().span(-1)[..., None])


def softmax_back(result: Cells, gradient: Cells) -> Formula:
    """For a softmax that is not the last layer."""
    average = SUMPRODUCT(result.fixed().span(-1)[..., None], gradient.fixed().span(-1)[..., None])
    return result * (gradient - average)


def ln_softmax(scores: Cells, powers: Cells) -> Formula:
    """LN of the probability, worked from the scores because a probability can round to 0."""
    return scores - MAX(scores.whole()) - LN(SUM(powers.whole()))


def ln_sigmoid(score: Formula) -> Formula:
    """The same for a sigmoid. ln(1 − p) is this of minus the score."""
    return MIN(score, 0) - LN(1 + EXP(-ABS(score)))


def cross_entropy(ln_p: Formula, target: Cells) -> Formula:
    return -target * ln_p


def log_loss(ln_p: Formula, ln_not_p: Formula, target: Cells) -> Formula:
    return -(target * ln_p + (1 - target) * ln_not_p)


def log_loss_of_score(score: Cells, target: Cells) -> Formula:
    """The same loss in one short cell, which no score can put out of range."""
    return MAX(score, 0) - target * score + LN(1 + EXP(-ABS(score)))


def squared_error(result: Cells, target: Cells) -> Formula:
    return (result - target) ** 2 / 2


def loss_back(result: Cells, target: Cells) -> Formula:
    """The error. For all three losses it is the gradient at the scores."""
    return result - target


def descend(weights: Cells, gradient: Cells, rate: Cells) -> Formula:
    """A small step against the gradient."""
    return weights - rate * gradient

"""The losses as formulas, and the step of learning that lowers them."""

from sheetcnn.spreadsheet.formula import Cells, Formula
from sheetcnn.spreadsheet.functions import ABS, EXP, LN, MAX, MIN, SUM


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

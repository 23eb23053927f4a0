"""A network's last layers by hand: weighted sums give scores, and softmax gives probabilities."""

from typing import TYPE_CHECKING

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.exercises.base import Context, Exercise, draw_until
from sheetcnn.exercises.facts import Text
from sheetcnn.exercises.figure import Figure
from sheetcnn.exercises.item import Item, PlainText, TypedNumbers
from sheetcnn.exercises.maps import products
from sheetcnn.exercises.network_figures import applied, weighted_sums
from sheetcnn.paper import elements as e
from sheetcnn.paper.drawing import Drawing, beside, paragraph, stack
from sheetcnn.paper.figures import neurons
from sheetcnn.paper.figures.grids import shown
from sheetcnn.words import words

if TYPE_CHECKING:
    from sheetcnn.topics.topic import Topic

# Gaps behind the top score whose powers, rounded to one place, add up to 1.
_EASY_GAPS = ((-0.1, -2.3), (-0.2, -1.6), (-0.4, -1.2), (-0.5, -0.9))
_HALF_PAGE = 84.0


def _slips(values: Array, weights: Array) -> dict[str, str]:
    slips = {"no_weights": values.sum(), "no_bias": values @ weights}
    return {e.number(value): words(f"answers.does.{why}") for why, value in slips.items()}


def _leader(count: int) -> str:
    """A formula that says which of the first `count` blanks is highest, or 0 if they tie."""
    places = range(1, count + 1)
    others = (",".join(f"{{{other}}}" for other in places if other != n) for n in places)
    return "+".join(f"IF({{{n}}}>MAX({rest}),{n},0)" for n, rest in enumerate(others, 1))


class Vote(Item, kind="vote"):
    """A weighted sum of four numbers for each label."""

    labels: tuple[Text, ...]
    numbers: TypedNumbers | None = None
    bias: bool = False

    def __post_init__(self) -> None:
        if not 2 <= len(self.labels) <= 4:
            raise self.table.wrong("labels", "a list of two to four labels")
        if self.numbers is not None and self.numbers.size != 4:
            raise self.table.wrong("numbers", 'four numbers, such as "7 2 0 9"')

    def make(self, context: Context) -> Exercise:
        rng, say, labels = context.rng, context.words, context.fill_each(self.labels)
        given = None if self.numbers is None else self.numbers.ravel()
        values, weights, biases = draw_until(
            self.table,
            lambda: (
                rng.choice(range(1, 10), 4, replace=False) if given is None else given,
                np.array([rng.permutation([2, 1, -1, 3]) for _ in labels]),
                rng.choice([-3, -2, 2, 4], len(labels), replace=False) if self.bias else None,
            ),
            # No two labels have the same score, or the same weights.
            lambda drawn: (
                len({*weighted_sums(*drawn)}) == len({*map(tuple, drawn[1])}) == len(labels)
            ),
        )
        scores = weighted_sums(values, weights, biases)
        head = [say("number"), *e.numbers(values)[0]]
        rows = [
            [say("weight_for", label=label), *texts]
            for label, texts in zip(labels, e.numbers(weights), strict=True)
        ]
        sums = [products(values, row) for row in weights]
        if biases is not None:
            head.append(words("scores.bias"))
            for position, bias in enumerate(map(e.number, biases)):
                rows[position].append(bias)
                sums[position] += f" + {e.bracketed(bias)}"
        answers = [
            (say("score", label=label), e.Answer(e.number(score), mistakes=_slips(values, row)))
            for label, score, row in zip(labels, scores, weights, strict=True)
        ]
        winner = e.Answer(
            labels[scores.argmax()], [[x] for x in labels], follows=_leader(len(labels))
        )
        answers.append((say("winner"), winner))
        first = f"{products(values[:1], weights[0, :1])} = {e.number(values[0] * weights[0, 0])}."
        return Exercise(
            context.fill(self.text),
            [
                e.Table(head, rows),
                *([] if context.is_test else [e.Paragraph(say("first_product", working=first))]),
                e.blanks(answers),
            ],
            ", ".join(answer.value for _, answer in answers),
            e.sums(f"{each} = {e.number(score)}" for each, score in zip(sums, scores, strict=True)),
            sums=(8 if self.bias else 7) * len(labels),
        )


class ScoresFigure(Figure, kind="scores-figure"):
    """A fully connected layer with two labels, drawn once with each label's weights and sum."""

    words_id = "scores.figure"

    classes: tuple[PlainText, ...]
    inputs: TypedNumbers
    weights: TypedNumbers  # a row for each class
    biases: TypedNumbers

    def __post_init__(self) -> None:
        super().__post_init__()
        if not len(self.classes) == self.biases.size == 2:
            raise self.table.wrong("classes", "two labels, with a number for each in biases")
        if self.inputs.size > 4 or self.weights.shape != (2, self.inputs.size):
            raise self.table.wrong("weights", "two rows, with a number for each of up to 4 inputs")

    def _halves(self, known: int) -> list[Drawing]:
        """A drawing for each label, with only the first `known` scores."""
        inputs, biases = self.inputs.ravel(), self.biases.ravel()
        scores = np.where(np.arange(2) < known, weighted_sums(inputs, self.weights, biases), np.nan)
        halves = []
        for position, row in enumerate(self.weights):
            layer = neurons.network(
                [inputs, scores],
                [self.weights],
                captions=[self.label("list"), self.label("scores")],
                classes=self.classes,
                highlight=(1, position),
                width=_HALF_PAGE,
            )
            working = self.label(
                "sum",
                products=products(inputs, row, in_full=True),
                bias=e.bracketed(e.number(biases[position])),
                score=shown(scores[position]),
            )
            halves.append(stack([layer, paragraph(working, _HALF_PAGE, bold=True)], 1.5))
        return halves

    def draw(self, topic: "Topic") -> Drawing:
        return beside(self._halves(2), 8, align=0)

    def frames(self, topic: "Topic") -> list[Drawing]:
        """One label at a time, so that it is large: asked, and then answered."""
        return [self._halves(known)[label] for label in (0, 1) for known in (label, label + 1)]


class SoftmaxByHand(Item, kind="softmax"):
    """Three scores and their powers. The pupil finds the gaps, the total and the probabilities."""

    labels: tuple[Text, ...]

    def __post_init__(self) -> None:
        if len(self.labels) != 3:
            raise self.table.wrong("labels", "a list of three labels")

    def make(self, context: Context) -> Exercise:
        rng = context.rng
        gaps = rng.permutation([0, *_EASY_GAPS[rng.integers(len(_EASY_GAPS))]])
        scores, exact = gaps + rng.integers(3, 10), applied("softmax", gaps)
        powers = np.round(exact / exact.max(), 1)
        total = e.number(powers.sum())
        shares = [f"{e.number(100 * power / powers.sum())}%" for power in powers]
        rows: list[list[e.Entry]] = [
            [
                label,
                e.number(score),
                e.Answer(e.number(gap)),
                e.number(power),
                e.Answer(share, follows=f"100*{power:g}/{{total}}"),
            ]
            for label, score, gap, power, share in zip(
                context.fill_each(self.labels), scores, gaps, powers, shares, strict=True
            )
        ]
        keys = ("label", "score", "gap", "power", "probability")
        table = e.Table([words(f"scores.softmax.{key}") for key in keys], rows)
        return Exercise(
            context.fill(self.text),
            [table, e.blanks([(words("scores.softmax.total"), e.Answer(total, name="total"))])],
            f"{' '.join(map(e.number, gaps))}; {' '.join(shares)}; {total}",
            e.sums(
                f"{e.number(power)} ÷ {total} = {share}"
                for power, share in zip(powers, shares, strict=True)
            ),
            sums=8,
        )
